"""The time from a Python starter's launch to its first move, which every game of a league pays.

    python benchmarks/bot_start.py [OTHER_PYTHON]

Target: half of what the same starter takes under OTHER_PYTHON, which has an earlier bomber.

Method: one core, alternating rounds, and the median counts. Each starter is as `bomber new` writes
it, and its input is ready. The bare Python reads a line and prints one. Use installs that are not
editable and have their bytecode, as pip leaves them.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from measuring import BOMBER, judge, median_rounds, pin_to_one_core

ROUNDS = 41
BARE = "input(); print('bestmove', flush=True)"


def first_turns() -> dict[str, tuple[str, bytes]]:
    """By game, what a host sends up to the first turn, and how the move's line starts."""
    engine = [BOMBER, "engine", "bomberman", "--format", "full", "--seed", "1"]
    players = "START players\n2\nSTOP players\n"
    frames = subprocess.run(engine, input=players, capture_output=True, text=True).stdout
    frames = frames[frames.index("START settings") : frames.index("STOP turn 1 1")]
    frames = f"START player\n1\nSTOP player\n{frames.replace('turn 1 1', 'turn')}STOP turn\n"
    u3tp = "u3tp\nsetoption -Rules standard\nsetconstraint -time move 100ms\nmove 55\ngo\n"
    return {"u3t": (u3tp, b"bestmove"), "bomberman": (frames, b"STOP action")}


def first_move_ms(command: list[str], turn: str, move: bytes) -> float:
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
        bot.stdin.write(turn.encode())
        bot.stdin.flush()
        if not any(line.startswith(move) for line in bot.stdout):
            sys.exit(f"{' '.join(command)} gave no move")
        elapsed = time.perf_counter() - start
        bot.kill()
    return elapsed * 1000


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("other", nargs="?", metavar="OTHER_PYTHON")
    other = parser.parse_args().other
    pin_to_one_core()
    for game, (turn, move) in first_turns().items():
        new = [BOMBER, "new", game, "--language", "python", folder / game]
        subprocess.run(new, check=True, capture_output=True)
        starter = str(folder / game / "bot.py")
        runs = {
            "starter": partial(first_move_ms, [sys.executable, starter], turn, move),
            "bare Python": partial(first_move_ms, [sys.executable, "-c", BARE], "\n", b"bestmove"),
        }
        if other:
            runs["other"] = partial(first_move_ms, [other, starter], turn, move)
        times = median_rounds(runs, ROUNDS)
        print(f"{game}: " + ", ".join(f"{name} {ms:.1f} ms" for name, ms in times.items()))
        if other:
            judge(f"{game}, starter / other", times["starter"] / times["other"], at_most=0.5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
