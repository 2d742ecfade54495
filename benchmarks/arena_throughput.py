"""Games a second through the whole of `bomber match`.

Two built-in random bots play u3t on one core. The time is the whole command's: start-up, the
games, a commit to the store and a line of JSON for each, and the summary. It runs with a replay
file for each game, which is the default, and without, alternately; each figure is the median.

Target: 2,000 games a second, store included.
"""

import argparse
from statistics import median

from arena_runs import match
from measuring import judge

TARGET = 2000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    rates: dict[str, list[float]] = {"plain": [], "none": []}
    for _ in range(options.repeats):
        for replays, found in rates.items():
            arguments = "random", "random", "--out", "out", "--replays", replays
            cost, _ = match(*arguments, games=options.games)
            found.append(options.games / cost.seconds)
    for replays, found in rates.items():
        judge(f"--replays {replays}: games a second", median(found), at_least=TARGET)


if __name__ == "__main__":
    main()
