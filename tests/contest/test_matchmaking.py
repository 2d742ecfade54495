import random
from collections import Counter

import pytest
from msgspec.structs import replace
from simulated import World, board_of, play_league, play_table, roster_of

from bomber.contest.plan import League
from bomber.contest.schedules.matchmaking import Matchmaker


def newcomers_rivals(by_score):
    elos = [*range(0, 800, 50), 625]
    board = board_of(world := World(elos, random.Random(2), by_score), League(2), 2)
    board.roster = roster_of(16)
    play_league(board, world, 8000)
    board.roster = roster_of(17)
    matchmaker, rivals = Matchmaker(board, 1), []
    for number in range(200):
        play_table(board, world, matchmaker, table := matchmaker.choose())
        rivals += [elos[table[1]]] * (table[0] == 16)
        if number % 50 == 0:
            matchmaker.refit()
    assert len(rivals) > 190
    return board, rivals


def test_a_newcomer_gets_the_games_against_near_rivals_and_its_true_rating():
    board, rivals = newcomers_rivals(by_score=False)
    assert sum(abs(elo - 625) < 150 for elo in rivals) > 0.85 * len(rivals)
    newcomer = board.fit().ratings()[16]
    assert abs(newcomer.value - 625) < newcomer.error95 < 70


def test_by_score_a_newcomer_meets_the_whole_field():
    _, rivals = newcomers_rivals(by_score=True)
    assert len(set(rivals)) == 16
    assert sum(rivals) / len(rivals) == pytest.approx(375, abs=50)


def test_one_who_loses_every_game_does_not_take_up_the_league():
    board = board_of(world := World([*range(9), -9000], random.Random(2)), League(2), 2)
    play_league(board, world, 2000)
    games = [sum(tally.outcomes) for tally in board.tallies]
    assert games[9] < 4 * min(games)


def test_a_pairing_that_repeats_itself_gives_way_to_those_that_do_not():
    class Repeating(World):
        def play(self, fixture):
            game = super().play(fixture)
            return replace(game, digest=fixture.entrants[0]) if 0 not in fixture.entrants else game

    board = board_of(world := Repeating([0] * 5, random.Random(2)), League(2), 2)
    play_league(board, world, 1000)
    games = Counter({rival: met.games for rival, met in board.records[1].items()})
    assert games[0] > 4 * (games.total() - games[0])
