"""How much later a match starts when its bots are unchanged paths, and not typed commands.

The bot is a u3t starter in a new git repository, with --files more files of 10 kB. A round times
`match . .@HEAD~1` and the same match of typed commands, each of one game that is cut at once.
Target: the paths take at most 0.3 s longer.
"""

import argparse
import os
import random
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

from measuring import BOMBER, judge, median_rounds


def seconds(folder: Path, *command: str) -> float:
    began = perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return perf_counter() - began


def make_repository(folder: Path, language: str, files: int) -> None:
    seconds(folder.parent, BOMBER, "new", "u3t", "--language", language, folder.name)
    (folder / "data").mkdir()
    for number in range(files):
        (folder / "data" / f"{number}.bin").write_bytes(random.randbytes(10_000))
    git = partial(seconds, folder, "git", "-c", "user.name=a", "-c", "user.email=a@example.org")
    git("init")
    for version in "12":
        (folder / "notes.txt").write_text(version)
        git("add", ".")
        git("commit", "-m", version)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, nargs="+", default=[0, 100, 1000])
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    for files in options.files:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = os.path.join(scratch, "cache")
            make_repository(folder := Path(scratch, "bot"), "cpp", files)
            match = partial(seconds, folder, BOMBER, "match", "u3t", "--games=1", "--max-turns=2")
            first = match(".", ".@HEAD~1")
            seconds(folder, "c++", "-O2", "-o", "../typed", "main.cpp")
            runs = {
                "paths": partial(match, ".", ".@HEAD~1"),
                "typed": partial(match, "u3tp:../typed", "u3tp:../typed"),
            }
            paths, typed = median_rounds(runs, options.rounds).values()
        what = f"{files} more files: first {first:.2f} s, then {paths:.2f} s less {typed:.2f} s"
        judge(what, paths - typed, at_most=0.3)


if __name__ == "__main__":
    main()
