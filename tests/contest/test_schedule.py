import random
from collections import Counter
from itertools import combinations

import pytest
from contest.contests import plan_of, simulate

from bomber.contest.plan import Gauntlet, Knockout, RoundRobin, Series, Swiss
from bomber.contest.schedules.fixtures import planned_games
from bomber.contest.stats.summary import summarize


def seeded_order(entrant):
    return -entrant


def names(board):
    return [standing.name for standing in summarize(board).standings]


def tables_by_round(fixtures):
    return {(fixture.round, frozenset(fixture.entrants)) for fixture in fixtures}


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("entrants", [5, 8, 13])
def test_every_format_plays_rotated_sets_and_finds_the_best(seats, entrants):
    formats = RoundRobin(seats), Gauntlet(seats, (0,)), Swiss(seats, 4), Knockout(2 * seats, 0)
    for format in formats:
        plan = plan_of(format, entrants, seats)
        board, fixtures = simulate(plan, seeded_order)
        assert [fixture.number for fixture in fixtures] == list(range(1, planned_games(plan) + 1))
        for start in range(0, len(fixtures), seats):
            games = fixtures[start : start + seats]
            assert len({game.seed for game in games}) == 1
            for seat in range(seats):
                assert {game.entrants[seat] for game in games} == set(games[0].entrants)
        assert len({fixture.seed for fixture in fixtures}) == len(fixtures) // seats
        assert names(board)[0] == "bot0"


def test_a_match_plays_exactly_its_games_even_with_a_short_last_set():
    _, fixtures = simulate(plan_of(Series(4), 3, 3), seeded_order)
    assert [each.entrants for each in fixtures] == [(0, 1, 2), (1, 2, 0), (2, 0, 1), (0, 1, 2)]


def test_round_robin_seats_every_group_equally_often():
    board, fixtures = simulate(plan_of(RoundRobin(6), 5, 3), seeded_order)
    met = Counter(tuple(sorted(fixture.entrants)) for fixture in fixtures)
    assert met == dict.fromkeys(combinations(range(5), 3), 6)
    assert [row.points for row in summarize(board).standings] == [36, 27, 18, 9, 0]


def test_gauntlet_has_one_challenger_at_each_table():
    _, fixtures = simulate(plan_of(Gauntlet(2, (1, 3)), 5), seeded_order)
    expected = {frozenset((one, other)) for one in (1, 3) for other in (0, 2, 4)}
    assert {table for _, table in tables_by_round(fixtures)} == expected


@pytest.mark.parametrize(("entrants", "rounds"), [(8, 4), (9, 5), (16, 8), (101, 9)])
def test_swiss_repeats_no_pairing_and_no_bye(entrants, rounds):
    for seed in range(5):
        dice = random.Random(seed)
        plan = plan_of(Swiss(2, rounds), entrants)
        board, fixtures = simulate(plan, lambda _, dice=dice: dice.randrange(3))
        assert set(Counter(frozenset(each.entrants) for each in fixtures).values()) == {2}
        assert max(tally.byes for tally in board.tallies) == entrants % 2
        assert sum(map(board.points, range(entrants))) == 2 * rounds * ((entrants + 1) // 2)


def test_swiss_pairs_winners_with_winners():
    _, fixtures = simulate(plan_of(Swiss(2, 2), 4), lambda entrant: [0, 1, 1, 0][entrant])
    assert [each.entrants for each in fixtures[::2]] == [(0, 1), (2, 3), (1, 2), (0, 3)]


def test_knockout_gives_byes_to_the_best_seeds_and_pairs_best_with_worst():
    board, fixtures = simulate(plan_of(Knockout(2, 3), 6), seeded_order)
    played = [(each.round, each.entrants) for each in fixtures[::2]]
    assert played == [(1, (2, 5)), (1, (3, 4)), (2, (0, 3)), (2, (1, 2)), (3, (0, 1))]
    assert names(board)[:2] == ["bot0", "bot1"]


def test_knockout_is_won_by_the_best_from_any_seed():
    for seats in 2, 3, 4:
        for entrants in range(seats, 20):
            board, _ = simulate(plan_of(Knockout(seats, 1), entrants, seats), lambda each: each)
            assert names(board)[0] == f"bot{entrants - 1}"


def test_a_tied_knockout_table_plays_tiebreaks_and_then_the_better_seed_goes_through():
    board, fixtures = simulate(plan_of(Knockout(2, 3), 2), lambda _: 0)
    assert len(fixtures) == 2 + 3 * 2
    assert [(row.rank, row.name) for row in summarize(board).standings] == [
        (1, "bot0"),
        (2, "bot1"),
    ]


def test_entrants_that_nothing_separates_share_a_rank():
    board, _ = simulate(plan_of(RoundRobin(2), 4), lambda entrant: [0, 1, 1, 2][entrant])
    assert [row.rank for row in summarize(board).standings] == [1, 2, 2, 4]
