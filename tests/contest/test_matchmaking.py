import random
from collections import Counter

from bomber.contest.plan import Fixture, GameRecord, League, Plan
from bomber.contest.roster import Roster, Version
from bomber.contest.schedules.matchmaking import Matchmaker
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.games.u3t.game import U3tGame
from bomber.match.result import PlayerResult, Result
from bomber.match.spec import BotSpec

BOT = BotSpec("", "builtin", ("random",))


def play(board, elos, games):
    """Hidden strengths decide the games. Returns the tables."""
    board.roster = Roster([Version(str(elo), 1, "playing", 0, BOT) for elo in elos])
    matchmaker, dice, tables = Matchmaker(board, 1), random.Random(2), []
    for number in range(games):
        tables.append(table := matchmaker.choose())
        chance = 1 / (1 + 10 ** ((elos[table[1]] - elos[table[0]]) / 400))
        ranks = (1, 2) if dice.random() < chance else (2, 1)
        players = tuple(PlayerResult(seat, "", rank, "ok", 0) for seat, rank in enumerate(ranks, 1))
        result = Result(ranks.index(1) + 1, 1, "", 0, players)
        game = GameRecord(Fixture(number, 1, 0, table), result)
        matchmaker.expect(table)
        board.add(game)
        matchmaker.learn(game)
        if number % 100 == 0:
            matchmaker.refit()
    return tables


def test_a_newcomer_gets_the_games_against_near_rivals_and_its_true_rating():
    elos = list(range(0, 800, 50))
    board = Scoreboard(Plan(U3tGame(), (BOT,) * 17, League(2), 2))
    play(board, elos, 8000)
    tables = play(board, [*elos, 625], 400)
    rivals = [elos[rival] for own, rival in tables if own == 16]
    assert len(rivals) > 380
    assert sum(abs(elo - 625) < 150 for elo in rivals) > 0.85 * len(rivals)
    newcomer = board.ratings()[16]
    assert abs(newcomer.value - 625) < newcomer.error95 < 70


def test_one_who_loses_every_game_does_not_take_up_the_league():
    board = Scoreboard(Plan(U3tGame(), (BOT,) * 10, League(2), 2))
    tables = play(board, [*range(9), -9000], 2000)
    games = Counter(entrant for table in tables for entrant in table)
    assert games[9] < 4 * min(games.values())
