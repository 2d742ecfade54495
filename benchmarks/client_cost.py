"""What our Python client spends on a Bomberman turn, beside another release's.

    python benchmarks/client_cost.py OTHER_PYTHON

OTHER_PYTHON is the interpreter of an environment that holds the other release, 84fca98.

Targets: a third of its cost over frames, and a fifth over TCP.

Method: a bot whose function does nothing sits at 51x23 with three `simple`, in this release's
match, on one core. Its cost is its own CPU time, kernel included, from its first turn to its last.
It stands in its corner until it dies, for 1,500 turns at most.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from measuring import BOMBER, judge, median_rounds, pin_to_one_core

BOT = """
import sys, time
import bomber
times = []
def choose(seen):
    times.append(time.process_time())
bomber.play_tcp(choose, sys.argv[2]) if sys.argv[2:] else bomber.play_frames(choose)
with open(sys.argv[1], "a") as report:
    print(times[-1] - times[0], len(times) - 1, file=report)
"""
WIRES = {"frames": ("", 1 / 3), "tcp": (" {host}:{port}", 1 / 5)}


def microseconds(python: str, wire: str, rules: str) -> float:
    with tempfile.TemporaryDirectory() as scratch, tempfile.NamedTemporaryFile("r") as report:
        Path(scratch, "bot.py").write_text(BOT)
        bot = f"{wire}:{shlex.join([python, 'bot.py', report.name])}{WIRES[wire][0]}"
        command = [BOMBER, "match", "bomberman", bot, *["simple"] * 3, "--rules", rules]
        flags = ["--games", "8", "--seed", "1", "--max-turns", "1500", "--allow-changes"]
        subprocess.run([*command, *flags], cwd=scratch, check=True, capture_output=True)
        seconds, turns = map(sum, zip(*(map(float, line.split()) for line in report), strict=True))
    return 1e6 * seconds / turns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("other_python")
    pythons = {"ours": sys.executable, "other": parser.parse_args().other_python}
    pin_to_one_core()
    for wire, (_, target) in WIRES.items():
        for rules in "classic", "modern":
            runs = {name: partial(microseconds, python) for name, python in pythons.items()}
            ours, other = median_rounds(runs, 3, wire, rules).values()
            what = f"{wire}, {rules}: {ours:.0f} us / {other:.0f} us"
            judge(what, ours / other, at_most=round(target, 3))


if __name__ == "__main__":
    main()
