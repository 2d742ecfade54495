"""Two workers against one, on games that think.

The built-in search plays itself at u3t with a fixed count of nodes, so both runs do the same
work, and that is checked. They alternate on the same two cores, with a store; the time is the
whole command's, and each figure is the median.

Target: two workers are 1.8 times as fast as one.
"""

import argparse
import sys
from statistics import median

from arena_runs import match
from measuring import judge

TARGET = 1.8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--nodes", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    seconds: dict[int, list[float]] = {1: [], 2: []}
    lengths = set()
    for _ in range(options.repeats):
        for workers, found in seconds.items():
            arguments = "search", "search", "--nodes", options.nodes, "--move-ms", 0, "--out", "out"
            cost, results = match(*arguments, "--workers", workers, games=options.games, cores=2)
            found.append(cost.seconds)
            lengths.add(tuple(result["turns"] for result in results))
    if len(lengths) > 1:
        sys.exit("the runs played different games")
    one, two = map(median, seconds.values())
    print(f"one worker {one:.2f} s, two workers {two:.2f} s")
    judge("ratio", one / two, at_least=TARGET)


if __name__ == "__main__":
    main()
