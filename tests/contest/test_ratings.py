import math
import random

import pytest
from calibration import Cell, SprtCase, false_verdicts, measure
from contest.contests import decided, plan_of
from msgspec.structs import replace
from simulated import World, board_of, play_league, play_schedule

from bomber._core import StrengthFit
from bomber.contest.plan import Gauntlet, Knockout, League, RoundRobin, Series, Sprt
from bomber.contest.schedules.fixtures import batches, set_of
from bomber.contest.stats import strengths
from bomber.contest.stats.elo import ELO_PER_LOGIT
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.sprt import ratio_by_score
from bomber.contest.stats.summary import rows_of, summarize


def world_of(count, by_score=False, spread=200, seed=1):
    dice = random.Random(seed)
    return World([dice.gauss(0, spread) for _ in range(count)], dice, by_score)


def all_games(board, world):
    return [world.play(fixture) for batch in batches(board) for fixture in batch]


def with_games(plan, games):
    board = Scoreboard(plan)
    for game in games:
        board.add(game)
    return board


@pytest.mark.parametrize(
    "cell",
    [
        Cell(),
        Cell(kind="draws"),
        Cell("swiss", seats=4),
        Cell(ranked_by="score"),
        Cell("swiss", ranked_by="score", kind="not zero-sum"),
    ],
    ids=str,
)
def test_intervals_hold_the_truth_and_gaps_are_not_stretched(cell):
    found = measure(cell, 600)
    # Wider than the targets by the noise of so few intervals.
    assert all(share is None or 0.915 < share < 0.985 for share in found[1:4]), found
    assert 0.88 < found.slope < 1.12


@pytest.mark.parametrize("holds", ["H0", "H1"])
def test_sprt_by_score_errs_no_more_than_promised(holds):
    assert false_verdicts(SprtCase("score", "", holds, elo=150), 150) <= 0.05


def test_with_many_games_bradley_terry_agrees_with_choix():
    import choix  # slow, so only the process that needs it imports it

    board = board_of(world := world_of(8), RoundRobin(300), 2)
    games = all_games(board, world)
    wins = [game.fixture.entrants[:: 1 if game.result.winner == 1 else -1] for game in games]
    expected = choix.opt_pairwise(8, wins) * ELO_PER_LOGIT
    assert with_games(board.plan, games).fit().values() == pytest.approx(expected, rel=0.01, abs=1)


@pytest.mark.parametrize("by_score", [False, True])
def test_sampled_intervals_agree_with_exact_ones(monkeypatch, by_score):
    board = board_of(world := world_of(300, by_score, 400), League(2), 2)
    play_league(board, world, 3000)
    exact = board.fit().ratings()
    monkeypatch.setattr(strengths, "EXACT_VARIANCES_UP_TO", 0)
    for found, expected in zip(board.fit().ratings(), exact, strict=True):
        assert found == pytest.approx(expected, rel=0.2)
    assert sum(r.field_error95 for r in board.fit().ratings()) == pytest.approx(
        sum(r.field_error95 for r in exact), rel=0.02
    )


@pytest.mark.parametrize(
    ("format", "seats", "count"),
    [(League(2), 2, 10), (League(4), 4, 6), (Knockout(2, 3), 2, 16), (RoundRobin(60), 2, 4)],
)
@pytest.mark.parametrize("by_score", [False, True])
def test_the_fit_settles_after_one_sided_games(format, seats, count, by_score):
    for seed, spread in enumerate([600] * 6 + [2000, 1e5]):
        board = board_of(world := world_of(count, by_score, spread, seed), format, seats)
        play_league(board, world, 60) if isinstance(format, League) else play_schedule(board, world)
        assert board.fit().strengths.has_settled


def test_a_bot_that_always_crashes_is_rated_on_all_its_losses():
    board = board_of(
        world := World([0] * 8 + [-600, 0], random.Random(1), kind="dead"), Gauntlet(200, (0,)), 2
    )
    games = [
        replace(g, digest=0) if 9 in g.fixture.entrants else g for g in all_games(board, world)
    ]
    assert [row.number for row in summarize(with_games(board.plan, games)).standings][-2:] == [8, 9]


def test_a_few_small_wins_do_not_pass_a_test_if_a_large_loss_may_come():
    test = Sprt(0, 30)
    assert ratio_by_score(test, 30, 1, 0, 2, widest=2) > 2.94
    assert ratio_by_score(test, 30, 1, 0, 2, widest=300) == 0
    assert ratio_by_score(test, 600, 1, 0, 2, widest=300) > 2.94


def test_a_chain_of_perfect_scores_gives_finite_ratings_in_order():
    tables = [(n, n + 1) for n in range(29)] * 50
    sets = (set_of(table, 2 * n + 1, 1, 0) for n, table in enumerate(tables))
    games = [decided(f, [-each for each in f.entrants]) for fixtures in sets for f in fixtures]
    found = with_games(plan_of(RoundRobin(4), 30), games).fit().ratings()
    values = [rating.value for rating in found]
    assert values == sorted(values, reverse=True)
    assert values[0] == pytest.approx(-values[-1], rel=1e-3)
    assert all(math.isfinite(figure) for rating in found for figure in rating)


@pytest.mark.parametrize("by_score", [False, True])
def test_the_order_of_the_games_does_not_matter(by_score):
    board = board_of(world := world_of(7, by_score), Gauntlet(8, (0, 1)), 4)
    games = all_games(board, world)
    first, second = (
        with_games(board.plan, world.dice.sample(games, len(games))).fit().ratings() for _ in "ab"
    )
    for one, other in zip(first, second, strict=True):
        assert one == pytest.approx(other, abs=1e-6)


@pytest.mark.parametrize("by_score", [False, True])
@pytest.mark.parametrize("seats", [2, 4])
def test_sets_that_all_go_the_same_way_count_as_one_until_one_differs(seats, by_score):
    board = board_of(world := world_of(5, by_score), RoundRobin(seats), seats)
    once, plan = all_games(board, world), replace(board.plan, format=RoundRobin(99 * seats))

    def again(games, times):
        return [
            replace(game, fixture=replace(game.fixture, number=number))
            for number, game in enumerate(games * times, 1)
        ]

    repeated = with_games(plan, again(once, 20))
    assert repeated.fit().ratings() == with_games(plan, once).fit().ratings()
    assert summarize(repeated).repeats == 19 * len(once)

    games = again(once, 21)
    last_differ = games[: -len(once)] + [
        replace(g, digest=g.digest // 2) for g in games[-len(once) :]
    ]
    unknown = with_games(plan, [replace(game, digest=None) for game in games])
    varied = summarize(with_games(plan, last_differ))
    assert [row.rating for row in varied.standings] == pytest.approx(
        [row.rating for row in summarize(unknown).standings], abs=1e-4
    )
    assert varied.repeats == 0


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_the_unit_of_the_scores_does_not_matter(scale, shift):
    board = board_of(world := world_of(9, True), Gauntlet(10, (0, 1, 2)), 2)
    games = all_games(board, world)

    def scaled(game):
        players = tuple(replace(p, score=p.score * scale + shift) for p in game.result.players)
        return replace(game, result=replace(game.result, players=players))

    usual, other = (rows_of(with_games(board.plan, each)) for each in (games, map(scaled, games)))
    for row, found in zip(usual, other, strict=True):
        assert found.rank == row.rank
        assert (found.mean_score - shift) / scale == pytest.approx(row.mean_score, abs=1e-3)
        assert found.score_error95 / scale == pytest.approx(row.score_error95, rel=1e-2)


def test_the_luck_of_a_deal_cancels_within_its_set():
    board = board_of(world := world_of(2, True), Series(400), 2)
    play_schedule(board, world)
    # A game's lead has a deviation of 5.7, of which 1.8 is not the deal's.
    assert summarize(board).score_lead_error95 == pytest.approx(1.96 * 1.8 / 20, rel=0.2)


@pytest.mark.parametrize("seed", range(40))
def test_no_results_make_a_figure_that_is_not_finite(seed):
    dice = random.Random(seed)
    seats, by_score = dice.choice([2, 2, 3, 5]), seed % 2
    board = board_of(world_of(seats + dice.randrange(4), by_score), League(seats), seats)
    values = dice.choice([[0], [0, 1], [5, None], [-1e300, 1e300], [1e-200, 0], [None]])
    for first in range(1, dice.choice([2, 5, 60]) * seats, seats):
        table = tuple(dice.sample(range(len(board.tallies)), seats))
        for fixture in set_of(table, first, first, 0)[: dice.choice([1, seats, seats])]:
            game = decided(fixture, dice.choice([fixture.entrants, [0] * seats]))
            players = tuple(
                replace(p, score=dice.choice(values), status=dice.choice(["ok"] * 5 + ["crashed"]))
                for p in game.result.players
            )
            board.add(replace(game, result=replace(game.result, players=players)))
    for row in rows_of(board):
        figures = row.rating, row.error95, row.field_error95, row.mean_score, row.score_error95
        assert all(figure is None or math.isfinite(figure) for figure in figures), row


@pytest.mark.parametrize("meeting", [(1, 0, 1, 0), (0, 2, 1, 0), (-1, 1, 1, 0), (0, 1)])
def test_the_core_refuses_a_meeting_of_no_two_entrants(meeting):
    with pytest.raises(ValueError, match=r"two entrants|values"):
        StrengthFit(2, [meeting])
