"""What the host spends on one move of an engine, beside fastchess.

Each host plays a match between two engines that answer at once, on one core, alternately. The
cost is the CPU time of the host's own process, without the engines'. Two figures are given:

- per move: a match of whole games less a match of as many games cut off after two moves, over
  the difference in moves. This leaves out what a game costs whatever its length.
- all in: the match of whole games over its moves. Both hosts keep their engines running, bomber
  with --reuse. Neither freezes them.

Target: bomber's cost is at most half of fastchess's. It needs a C compiler for the u3tp engine.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from arena_runs import match, measure
from measuring import judge

# Plays whole games or cut ones, and gives the host's CPU seconds and the moves played.
Host = Callable[[bool], tuple[float, int]]


def bomber(engine: Path, games: int, whole: bool) -> tuple[float, int]:
    bot = f"u3tp:{shlex.quote(str(engine))}"
    cost, results = match(
        bot, bot, "--max-turns", 0 if whole else 2, "--reuse", "--no-freeze", games=games
    )
    moves = sum(player["moves"] for result in results for player in result["players"])
    return cost.own_cpu_seconds, moves


def fastchess(program: Path, engine: Path, games: int, whole: bool) -> tuple[float, int]:
    command = [
        *(program, "-engine", "name=a", "args=1", "-engine", "name=b", "args=2"),
        *("-each", f"cmd={engine}", "st=1", "-rounds", games // 2, "-repeat", "-concurrency", 1),
        *("-ratinginterval", 0, "-autosaveinterval", 0, *(() if whole else ("-maxmoves", 1))),
    ]
    cost = measure(command)
    if cost.output.count("Warning") > games:
        sys.exit("fastchess warns about the engine's output, and that would count against it")
    # The moves are counted in a second run of the same games, to keep PGN out of the cost.
    with tempfile.NamedTemporaryFile("r") as pgn:
        measure([*command, "-pgnout", f"file={pgn.name}"])
        return cost.own_cpu_seconds, sum(map(int, re.findall(r'PlyCount "(\d+)"', pgn.read())))


def microseconds(host: Host) -> tuple[float, float]:
    (seconds, moves), (cut_seconds, cut_moves) = host(True), host(False)
    return 1e6 * (seconds - cut_seconds) / (moves - cut_moves), 1e6 * seconds / moves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fastchess", type=Path)
    parser.add_argument("uci_engine", type=Path, help="moves at random; its argument is a seed")
    parser.add_argument("--games", type=int, default=3000, help="of u3t; chess gets a sixth")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        mover = Path(scratch, "mover")
        source = Path(__file__).with_name("arena_mover.c")
        subprocess.run(["cc", "-O2", "-o", mover, source], check=True)
        peer = options.fastchess.resolve(), options.uci_engine.resolve()
        hosts = partial(bomber, mover, options.games), partial(fastchess, *peer, options.games // 6)
        runs = [[microseconds(host) for host in hosts] for _ in range(options.repeats)]
    for figure, label in enumerate(("per move", "all in")):
        ours, theirs = (median(run[host][figure] for run in runs) for host in (0, 1))
        judge(
            f"{label}: bomber {ours:.1f} us / fastchess {theirs:.1f} us", ours / theirs, at_most=0.5
        )


if __name__ == "__main__":
    main()
