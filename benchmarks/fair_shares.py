"""What a rival with eight busy threads or processes costs an honest bot. Linux only.

The honest bot thinks for 40 ms of each turn, and reports the CPU time that it got. Its rival thinks
as long, and may also run eight threads or processes that never stop. The cells are a game of turns
and a simultaneous one, with typed and with confined bots, on one core and on two. On two, u3t has
two games at once. The loss is the fall in the honest bot's share of a core, against a calm rival.

Target: with no flag, a busy rival costs under 5% in every cell.
"""

import argparse
import hashlib
import os
import re
import shlex
import sys
import tempfile
import threading
import time
from itertools import product
from pathlib import Path

THINK_SECONDS = 0.04
WIRES = {"u3t": "frames", "bomberman": "frames-full"}


def spin() -> None:
    while True:
        hashlib.sha256(bytes(1 << 20))  # which lets go of the GIL


def be_a_bot(role: str) -> None:
    for _ in range(8):
        if role == "threads":
            threading.Thread(target=spin, daemon=True).start()
        elif role == "processes" and not os.fork():
            os.setsid()
            spin()
    move = "-"
    for line in sys.stdin:
        if line.startswith("WINNER"):
            return
        if line.startswith("LEGAL"):
            move = line.split()[1]
        if line.startswith("STOP turn"):
            began, used = time.perf_counter(), time.process_time()
            while time.perf_counter() - began < THINK_SECONDS:
                pass
            if role == "honest":
                got, had = time.process_time() - used, time.perf_counter() - began
                print("GOT", got, had, file=sys.stderr)
            print("START action", move, "STOP action", sep="\n", flush=True)


def share_of_a_core(game: str, rival: str, cores: int, flags: list[str]) -> float:
    from arena_runs import measure
    from measuring import BOMBER

    bots = [
        f"{WIRES[game]}:{shlex.join([sys.executable, os.path.abspath(__file__), role])}"
        for role in ("honest", rival)
    ]
    with tempfile.TemporaryDirectory() as out:
        turns = 40 if game == "u3t" else 20
        options = "--games", 2, "--move-ms", 0, "--max-turns", turns, "--out", out
        measure([BOMBER, "match", game, *bots, *options, *flags], cores)
        logs = "".join(path.read_text() for path in Path(out).glob("logs/*"))
    turns_taken = re.findall(r"GOT (\S+) (\S+)", logs)
    got, had = (sum(map(float, column)) for column in zip(*turns_taken, strict=True))
    return got / had


def main() -> None:
    from measuring import judge

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flags", nargs="*", help="more for `match`, after --, such as --no-freeze")
    given, worst = parser.parse_args(), 0.0
    for game, cores, confined in product(WIRES, (1, 2), ([], ["--sandbox"])):
        calm, *busy = (
            share_of_a_core(game, rival, cores, [*confined, *given.flags])
            for rival in ("calm", "threads", "processes")
        )
        lost = [100 * (1 - share / calm) for share in busy]
        worst = max(worst, *lost)
        cell = " ".join([game, f"on {cores}", *confined])
        print(f"{cell}: {calm:.1%}; lost to threads {lost[0]:.1f}%, to processes {lost[1]:.1f}%")
    judge("percent lost at worst", worst, at_most=5)


if __name__ == "__main__":
    if sys.argv[1:2] in (["honest"], ["calm"], ["threads"], ["processes"]):
        be_a_bot(sys.argv[1])
    else:
        main()
