"""Games a second through the whole of `bomber match`.

Two built-in random bots play u3t on one core. The time is the whole command's: start-up, the
games, a commit to the store and a line of JSON for each, and the summary. It runs with a replay
file for each game, which is the default, and without, alternately; each figure is the median.

Targets: 2,000 games a second, store included; with replays, 1.5 times as many as release 84fca98,
whose `bomber` command is given as --other.
"""

import argparse
from functools import partial

from arena_runs import match
from measuring import BOMBER, judge, median_rounds


def games_a_second(bomber: str, replays: str, games: int) -> float:
    arguments = "random", "random", "--out", "out", "--replays", replays
    return games / match(*arguments, games=games, bomber=bomber)[0].seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other", metavar="COMMAND")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    runs = {replays: partial(games_a_second, BOMBER, replays) for replays in ("plain", "none")}
    if options.other:
        runs["other"] = partial(games_a_second, options.other, "plain")
    rates = median_rounds(runs, options.repeats, options.games)
    for replays in "plain", "none":
        judge(f"--replays {replays}: games a second", rates[replays], at_least=2000)
    if other := rates.get("other"):
        judge(f"with replays, over the other's {other:,.0f}", rates["plain"] / other, at_least=1.5)


if __name__ == "__main__":
    main()
