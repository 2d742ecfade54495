"""How many more short games `--reuse` plays.

Two copies of the Python u3t starter play on one core, with and without the flag, alternately. The
time is the whole command's. Each figure is the median.

Target: five times as many games a second.
"""

import shlex
import subprocess
import sys
import tempfile
from functools import partial

from arena_runs import match
from measuring import BOMBER, judge, median_rounds


def games_a_second(bot: str, games: int, *flags: str) -> float:
    return games / match(bot, bot, "--seed", 1, *flags, games=games)[0].seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([BOMBER, "new", "u3t", folder], check=True, capture_output=True)
        bot = "u3tp:" + shlex.join([sys.executable, f"{folder}/bot.py"])
        runs = {
            "fresh": partial(games_a_second, bot, 100),
            "reused": partial(games_a_second, bot, 100, "--reuse"),
        }
        fresh, reused = median_rounds(runs, 3).values()
    judge(f"{reused:.1f} / {fresh:.1f} games a second", reused / fresh, at_least=5)


if __name__ == "__main__":
    main()
