"""What confining and freezing cost a short game. Linux only.

    python benchmarks/safety_cost.py OLD_BOMBER

OLD_BOMBER is the command of release 8aa2764, which needs bubblewrap. Two copies of the C++ u3t
starter play on one core, and the runs alternate. The time is the whole command's, and each figure
is the median. These bots answer at once, so the host's share is as large as it can be.

Targets: 3.5 times as many confined, frozen and pinned games a second as that release; and freezing
costs a game with --reuse at most 15%.

Freezing costs two signals and one more switch between processes for each move, since a bot must
wake in order to stop. Freezing later would save some of that, but would give a rival the start of
each turn.
"""

import argparse
import subprocess
import tempfile
from functools import partial

from arena_runs import match
from measuring import BOMBER, judge, median_rounds

SAFE = "--sandbox", "--freeze", "--pin"


def milliseconds(bomber: str, bot: str, games: int, *flags: str) -> float:
    return 1000 * match(bot, bot, *flags, games=games, bomber=bomber)[0].seconds / games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", metavar="OLD_BOMBER")
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        new = BOMBER, "new", "u3t", "--language", "cpp", folder
        subprocess.run(new, check=True, capture_output=True)
        subprocess.run(["c++", "-O2", "-o", "bot", "main.cpp"], cwd=folder, check=True)
        old, now = (
            partial(milliseconds, each, f"u3tp:{folder}/bot") for each in (given.old, BOMBER)
        )
        runs = {
            "old, safe": partial(old, 200, *SAFE),
            "old, with none": partial(old, 200),
            "safe": partial(now, 200, *SAFE),
            "with none": partial(now, 200, "--no-freeze", "--no-pin"),
            "old, reused": partial(old, 1500, "--reuse"),
            "reused": partial(now, 1500, "--reuse", "--no-freeze"),
            "reused and frozen": partial(now, 1500, "--reuse"),
            "reused and safe": partial(now, 1500, "--reuse", *SAFE),
        }
        took = median_rounds(runs, given.repeats)
    for name, figure in took.items():
        print(f"{name}: {figure:.2f} ms a game")
    judge("times as many safe games", took["old, safe"] / took["safe"], at_least=3.5)
    for base in "reused", "old, reused":
        cost = 100 * (took["reused and frozen"] / took[base] - 1)
        judge(f"percent that freezing adds to '{base}'", cost, at_most=15)


if __name__ == "__main__":
    main()
