"""What a rival that runs eight busy processes costs an honest bot. Linux only.

The honest bot searches for 50 ms of each u3t turn, and reports its nodes. Its rival thinks for
50 ms too, alone or with eight processes that never stop. Two games run at once on two cores, so a
bot also meets the rival of the other game. The runs alternate, and each figure is the median over
them of the mean nodes a move.

Target: with --freeze and --pin, the busy rival costs under 10% of the nodes.
"""

import argparse
import os
import shlex
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import mean

from arena_runs import match
from measuring import judge, median_rounds

THINK_MS = 50
OPTIONS = (), ("--freeze",), ("--pin",), ("--freeze", "--pin")


def be_a_bot(role: str, report: str) -> None:
    from bomber import U3tState, analyse

    for _ in range(8 * (role == "busy")):
        if not os.fork():
            os.setsid()
            while True:
                time.time()
    for line in sys.stdin:
        if line.startswith("LEGAL"):
            # The same position each time, so that nodes measure only the bot's share of a core.
            nodes = analyse(U3tState(), move_ms=THINK_MS).nodes
            if role == "honest":
                with open(report, "a") as file:
                    print(nodes, file=file)
            print("START action", line.split()[1], "STOP action", sep="\n", flush=True)


def nodes_a_move(rival: str, options: tuple[str, ...], games: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "nodes")
        bots = [
            f"frames:{shlex.join([sys.executable, os.path.abspath(__file__), role, str(report)])}"
            for role in ("honest", rival)
        ]
        match(*bots, "--move-ms", 0, "--max-turns", 30, *options, games=games, cores=2)
        return mean(map(int, report.read_text().split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    for options in OPTIONS:
        runs = {rival: partial(nodes_a_move, rival, options) for rival in ("calm", "busy")}
        calm, busy = median_rounds(runs, given.repeats, given.games).values()
        lost = 100 * (1 - busy / calm)
        print(f"{' '.join(options) or 'neither'}: {calm:,.0f}, then {busy:,.0f}: {lost:.1f}% lost")
    judge("percent lost with both", lost, at_most=10)


if __name__ == "__main__":
    if sys.argv[1:2] in (["honest"], ["calm"], ["busy"]):
        be_a_bot(*sys.argv[1:])
    else:
        main()
