"""The time to rate 1,000 entrants over 100,000 games.

Tables are drawn at random and decided by hidden strengths. The time, on one core, covers adding
the games to the scoreboard and making the whole summary: ratings, intervals, standings and cross
table. The correlation with the hidden strengths shows that the ratings are real.

Targets: 5 seconds for two seats, and 3 for four.
"""

import random
import time
from statistics import correlation

from measuring import judge, pin_to_one_core
from simulated import World, board_of

from bomber.contest.plan import RoundRobin
from bomber.contest.schedules.fixtures import set_of
from bomber.contest.stats.summary import summarize

ENTRANTS, GAMES, TARGET_SECONDS = 1000, 100_000, {2: 5, 4: 3}


def main() -> None:
    pin_to_one_core()
    dice = random.Random(1)
    world = World([dice.gauss(0, 175) for _ in range(ENTRANTS)], dice)
    for seats, target in TARGET_SECONDS.items():
        firsts = range(1, GAMES, seats)
        sets = (set_of(tuple(dice.sample(range(ENTRANTS), seats)), n, 1, n) for n in firsts)
        games = [world.play(fixture) for fixtures in sets for fixture in fixtures]
        start = time.perf_counter()
        board = board_of(world, RoundRobin(2 * seats), seats)
        for game in games:
            board.add(game)
        summary = summarize(board)
        seconds = time.perf_counter() - start
        fit = correlation(
            [row.rating or 0 for row in summary.standings],
            [world.elos[row.number] for row in summary.standings],
        )
        what = f"{seats} seats, {summary.rating_model}, correlation {fit:.3f}; seconds"
        judge(what, seconds, at_most=target)


if __name__ == "__main__":
    main()
