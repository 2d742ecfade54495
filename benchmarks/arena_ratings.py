"""The time to rate 1,000 entrants over 100,000 games.

Tables are drawn at random and decided by hidden strengths. The time, on one core, covers adding
the games to the scoreboard and making the whole summary: ratings, intervals, standings and cross
table. The correlation with the hidden strengths shows that the ratings are real.

Targets: 5 seconds for two seats, and 3 for four.
"""

import math
import random
import time
from statistics import correlation

from measuring import judge, pin_to_one_core

from bomber.contest.plan import Fixture, GameRecord, Plan, RoundRobin
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import summarize
from bomber.games.u3t.game import U3tGame
from bomber.match.result import PlayerResult, Result
from bomber.match.spec import BotSpec

ENTRANTS, GAMES, TARGET_SECONDS = 1000, 100_000, {2: 5, 4: 3}


def draw_game(number: int, seats: int, strengths: list[float], dice: random.Random) -> GameRecord:
    table = tuple(dice.sample(range(ENTRANTS), seats))
    form = [strengths[entrant] - math.log(dice.expovariate(1)) for entrant in table]
    ranks = [1 + sum(other > own for other in form) for own in form]
    players = tuple(PlayerResult(seat, "", rank, "ok", 0) for seat, rank in enumerate(ranks, 1))
    return GameRecord(Fixture(number, 1, 0, table), Result(ranks.index(1) + 1, 1, "", 0, players))


def main() -> None:
    pin_to_one_core()
    dice = random.Random(1)
    strengths = [dice.gauss(0, 1) for _ in range(ENTRANTS)]
    bots = tuple(BotSpec(str(entrant), "builtin", ("random",)) for entrant in range(ENTRANTS))
    for seats, target in TARGET_SECONDS.items():
        games = [draw_game(number, seats, strengths, dice) for number in range(1, GAMES + 1)]
        start = time.perf_counter()
        board = Scoreboard(Plan(U3tGame(), bots, RoundRobin(seats), seats))
        for game in games:
            board.add(game)
        summary = summarize(board)
        seconds = time.perf_counter() - start
        fit = correlation(
            [row.rating or 0 for row in summary.standings],
            [strengths[int(row.name)] for row in summary.standings],
        )
        what = f"{seats} seats, {summary.rating_model}, correlation {fit:.3f}; seconds"
        judge(what, seconds, at_most=target)


if __name__ == "__main__":
    main()
