"""Games for one seat, and one bot among copies of another."""

import math
import random

import pytest
from contest.contests import decided, plan_of, simulate, summary_of
from msgspec.structs import replace

from bomber import run_series
from bomber.contest.plan import (
    Final,
    Fixture,
    GameRecord,
    Gauntlet,
    Knockout,
    League,
    RoundRobin,
    Series,
    Sprt,
    Swiss,
)
from bomber.contest.roster import Roster, Version
from bomber.contest.schedules.fixtures import batches, planned_games
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import summarize
from bomber.games.external.engine.game import EngineGame
from bomber.match.result import PlayerResult, Result
from harness import bomber, json_lines, unix_only

# The map decides far more of the score than the bot does.
ALONE = """\
from bomber import GameState

class Alone(GameState):
    seats = 1
    def __init__(self, seats, random):
        self.luck, self.skill = random.randrange(1000), None
        self.factor = 1 + random.random()
    def acting(self):
        return [0] if self.skill is None else []
    def view(self, seat):
        return "CHOOSE"
    def legal_moves(self, seat):
        return range(10)
    def play(self, actions):
        self.skill = actions[0]
    def scores(self):
        return [self.luck + self.skill * self.factor]
"""


def says(number):
    answer = rf'printf "START action\n{number}\nSTOP action\n"'
    return f"""frames:sh -c 'while read l; do [ "$l" = "STOP turn" ] && {answer}; done'"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.py").write_text(ALONE)
    return tmp_path / "game.py"


def lone_plan(format, entrants):
    plan = plan_of(format, entrants, seats=1)
    return replace(plan, game=EngineGame(("true",)), ranked_by="score")


def played_alone(plan, score_of):
    """`score_of` takes an entrant and a seed. None is a game that was cut."""
    board = Scoreboard(plan)
    for batch in batches(board):
        for fixture in batch:
            score = score_of(*fixture.entrants, fixture.seed)
            player = PlayerResult(1, "bot", 1, "ok", 0, moves=1, score=score)
            winner = None if score is None else 1
            board.add(GameRecord(fixture, Result(winner, 1, "test", fixture.seed, (player,))))
            if board.test_has_ended:
                return board
    return board


@unix_only
def test_versions_are_compared_seed_by_seed(game):
    done = bomber("match", game, says(7), says(5), "--games", 24, "--workers", 1, "--json")
    *results, summary = json_lines(done.stdout)
    assert [each["seed"] for each in results[::2]] == [each["seed"] for each in results[1::2]]
    leads = [
        a["players"][0]["score"] - b["players"][0]["score"]
        for a, b in zip(results[::2], results[1::2], strict=True)
    ]
    assert summary["score_lead"] == pytest.approx(sum(leads) / 12)
    assert summary["score_lead_error95"] < 1 < 50 < summary["standings"][0]["score_error95"]
    assert (summary["wins"], summary["draws"], summary["losses"]) == (12, 0, 0)


def test_one_bot_gets_its_mean_score_and_no_wins(game):
    done = bomber("match", game, "random", "--games", 10, "--workers", 1)
    assert (done.returncode, "+/-" in done.stdout, "Won" in done.stdout) == (0, True, False)


@unix_only
def test_a_league_for_one_ranks_by_the_same_seeds(game, tmp_path):
    league = tmp_path / "league"
    assert bomber("league", "init", league, game, "--no-sandbox", "--seed", 1).returncode == 0
    for name, number in ("weak", 1), ("best", 9), ("fair", 5):
        assert bomber("league", "add", league, name, says(number), "--no-check").returncode == 0
    assert bomber("league", "run", league, "--games", 36, "--workers", 1).returncode == 0
    summary = json_lines(bomber("league", "show", league, "--json").stdout)[-1]
    best, fair, weak = summary["standings"]
    assert (best["name"], fair["name"], weak["name"]) == ("best", "fair", "weak")
    assert 8 < best["rating"] < 16
    met = summary["crosstable"]["best"].values()
    assert sum(each["wins"] for each in met) == best["games"]


def test_a_tournament_for_one_needs_no_seats_key(game, tmp_path):
    entrants = "".join(f'[[entrants]]\nname = "{name}"\nbot = "random"\n' for name in "abc")
    (tmp_path / "t.toml").write_text(f'game = "game.py"\ngames = 4\n{entrants}')
    assert [row["games"] for row in summary_of("tournament", tmp_path / "t.toml")["standings"]] == [
        4
    ] * 3


@pytest.mark.parametrize(
    "format",
    [
        Series(40),
        RoundRobin(9),
        Gauntlet(9, (0,)),
        Swiss(9, 3),
        Knockout(9, 1),
        Final(9, (0,), (1,) * 4, ""),
    ],
)
def test_every_format_sees_through_the_luck_of_the_seed(format):
    dice = random.Random(1)
    plan = lone_plan(format, 4)
    board = played_alone(plan, lambda entrant, seed: seed % 1000 + 5 * entrant + dice.random())
    assert board.played == planned_games(plan)
    order = [row.number for row in summarize(board).standings]
    assert order[0] == 3 if isinstance(format, Knockout) else order == [3, 2, 1, 0]


def test_stalling_until_a_game_is_cut_does_not_pay():
    def score_of(entrant, seed):
        return None if entrant == 0 and seed % 100 < 50 else seed % 100 - 200

    summary = summarize(played_alone(lone_plan(Series(100), 2), score_of))
    assert summary.score_lead < 0
    assert summary.wins == 0 < summary.losses


@unix_only
def test_crashing_before_the_first_move_does_not_skip_a_seed(game):
    summary = run_series(str(game), ["frames:false", "random"], games=4, workers=1)
    assert (summary["failed"], summary["losses"]) == (0, 2)


def test_a_seed_that_only_some_have_played_does_not_rank_them():
    scores = iter([1, 2, 3, 1000])
    summary = summarize(played_alone(lone_plan(Series(4), 3), lambda *_: next(scores)))
    assert [row.mean_score for row in summary.standings] == [3, 2, 1]


@pytest.mark.parametrize(("crashes", "anchor"), [(0.2, None), (1, None), (1, 0), (1, 2)])
def test_one_that_crashes_leaves_the_order_of_the_others_in_a_league_for_one(crashes, anchor):
    plan = lone_plan(League(1), 5)
    versions = [
        Version(bot.name, 1, "playing", None, bot, may_anchor=number == anchor)
        for number, bot in enumerate(plan.entrants)
    ]
    dice, board = random.Random(4), Scoreboard(plan, Roster(versions))
    for first in range(1, 600, 2):
        luck = dice.uniform(0, 1000)
        for number, entrant in enumerate(dice.sample(range(5), 2), first):
            score = luck + 2 * entrant + dice.gauss(0, 1)
            player = PlayerResult(1, "bot", 1, "ok", 0, moves=1, score=score)
            if entrant == 2 and dice.random() < crashes:
                player = replace(player, status="crashed", score=None)
            result = Result(1, 1, "test", 0, (player,))
            board.add(GameRecord(Fixture(number, first, 0, (entrant,)), result))
    *others, last = summarize(board).standings
    assert [row.number for row in others] == [4, 3, 1, 0]
    assert others[0].rating - others[-1].rating == pytest.approx(8, abs=0.5)
    truth = (1 - crashes) * 504 + crashes * board.totals.scores.worst
    assert abs(last.mean_score - truth) < last.score_error95 < 100
    assert all(row.score_error95 < 100 for row in others)
    if anchor is not None:
        assert 20 < (others[0] if anchor == 2 else last).error95 < 100


def test_intervals_of_one_bot_hold_its_true_mean():
    dice, held = random.Random(2), 0
    for _ in range(200):
        board = played_alone(lone_plan(Series(12), 1), lambda *_: dice.gauss(50, 9))
        [row] = summarize(board).standings
        held += abs(row.mean_score - 50) <= row.score_error95
    assert 182 <= held <= 198


def test_intervals_of_a_swiss_for_one_hold_the_true_leads():
    dice, held = random.Random(4), 0
    for _ in range(10):
        skills = [dice.gauss(0, 1) for _ in range(30)]
        plan = lone_plan(Swiss(10, 5), 30)
        board = played_alone(plan, lambda entrant, _, of=skills: dice.gauss(of[entrant], 2))
        for row in summarize(board).standings:
            held += abs(row.rating - skills[row.number] + sum(skills) / 30) <= row.error95
    assert held >= 270


def test_a_new_bot_takes_each_seat_among_copies_of_the_old():
    plan = plan_of(Series(8), 2, seats=4)
    _, fixtures = simulate(plan, lambda entrant: 0)
    assert [each.entrants.index(0) for each in fixtures] == [0, 3, 2, 1] * 2
    assert {each.entrants.count(1) for each in fixtures} == {3}
    assert [len({each.seed for each in part}) for part in (fixtures[:4], fixtures)] == [1, 2]


@pytest.mark.parametrize("bots", [2, 4])
def test_an_equal_bot_among_three_passes_no_more_often_than_promised(bots):
    dice, passed = random.Random(bots), 0
    for _ in range(40):
        board = Scoreboard(plan_of(Series(10**6, Sprt(0, 150)), bots, seats=4))
        for fixture in next(batches(board)):
            board.add(decided(fixture, [dice.random() for _ in range(4)]))
            if board.test_has_ended:
                break
        passed += summarize(board).verdict == "H1"
    assert passed <= 5


def test_the_lead_among_many_is_the_elo_over_one_rival():
    dice, board = random.Random(3), Scoreboard(plan_of(Series(2000), 2, seats=4))
    for fixture in next(batches(board)):
        # With Gumbel noise, a lead of ln 3 comes ahead three times in four.
        luck = [-math.log(dice.expovariate(1)) for _ in range(4)]
        luck[fixture.entrants.index(0)] += math.log(3)
        board.add(decided(fixture, luck))
    summary = summarize(board)
    assert abs(summary.elo - 191) < summary.error95 < 20


def test_a_better_bot_among_three_is_accepted():
    done = bomber(
        "match",
        "bomberman",
        "simple",
        "random",
        "--seats",
        4,
        "--size",
        "9x9",
        "--sprt",
        "0,200",
        "--workers",
        1,
    )
    assert "simple against 3 of random" in done.stdout
    assert "H1 accepted" in done.stdout


def test_what_a_number_of_seats_rules_out_is_refused(game):
    for text, bots, options, why in [
        (str(game), ["random"], {"sprt": (0, 5)}, "give a second one"),
        (str(game), ["random"], {"ranked_by": "wins"}, "no winner"),
        (str(game), ["random", "nobody"], {}, "has no bot 'nobody'"),
        ("u3t", ["random"], {}, "takes 2 bots, not 1"),
        ("u3t", ["random"] * 2, {"seats": 3}, "takes 2 bots"),
    ]:
        with pytest.raises(ValueError, match=why):
            run_series(text, bots, **options)
