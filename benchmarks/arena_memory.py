"""Peak memory of `bomber match` at 10,000 and at 100,000 games.

Two built-in random bots play u3t into a store, with two workers. The figure is the peak resident
size of the largest process.

Target: flat, taken as less than 5% more for ten times the games.
"""

import argparse

from arena_runs import measure
from measuring import BOMBER, judge


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000, help="of the shorter match")
    options = parser.parse_args()
    command = BOMBER, "match", "u3t", "random", "random", "--out", "out", "--games"
    peaks = []
    for games in options.games, 10 * options.games:
        peaks.append(measure([*command, games], cores=2).peak_mb)
        print(f"{games:,} games: {peaks[-1]:.1f} MB")
    judge("ratio", peaks[1] / peaks[0], at_most=1.05)


if __name__ == "__main__":
    main()
