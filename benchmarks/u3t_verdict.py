"""What `bomber openings` and `--prove-nodes` save on the way to an SPRT verdict. Linux only.

For each seed, a bot at 12,000 nodes plays itself at 10,000 until `--sprt 0,10` decides: once from
the usual random openings and played out, and once with the two. The CPU time is that of the whole
commands and all their children. Each seed makes its own openings, and that time counts too. The
bots have no clock, so a seed always gives the same games. A seed costs two to three CPU minutes,
and its time varies too widely for a few seeds to say much.

Target: half the CPU time, with the same verdicts.
"""

import argparse
import ctypes
import json
import os
import resource
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from measuring import BOMBER, judge

OPENINGS = 2000
PROVE_NODES = 300
_PR_SET_CHILD_SUBREAPER = 36


class Run(NamedTuple):
    verdict: str
    games: int
    draws: int
    moves: int
    seconds: float


def timed(*arguments: object) -> tuple[str, float]:
    """A command's output, and the CPU time of every process that it started."""
    # Otherwise a process that outlives its parent is counted nowhere.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([BOMBER, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return done.stdout, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def to_verdict(given: argparse.Namespace, seed: int, *flags: object) -> Run:
    output, seconds = timed(
        *("match", "u3t", given.bot, given.bot, "--rules", given.rules, "--seed", seed, *flags),
        *("--move-ms", 0, "--nodes", 10_000, "--clock", "1:nodes=12000", f"--sprt={given.sprt}"),
        *("--workers", 1, "--no-pin", "--reuse", "--json"),
    )
    *games, summary = map(json.loads, output.splitlines())
    if any(row["faults"] for row in summary["standings"]):
        raise SystemExit(f"the match went wrong: {summary}")
    draws = sum(game["winner"] is None for game in games)
    moves = sum(game["turns"] for game in games)
    return Run(summary["verdict"], len(games), draws, moves, seconds)


def both_ways(given: argparse.Namespace, seed: int) -> tuple[Run, Run]:
    flags = "--count", OPENINGS, "--rules", given.rules, "--seed", seed
    text, making = timed("openings", *flags, *(("--plies", given.plies) if given.plies else ()))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "openings.txt")
        path.write_text(text)
        quick = to_verdict(given, seed, "--openings", path, "--prove-nodes", given.prove_nodes)
    if quick.games > 2 * OPENINGS:
        raise SystemExit(f"seed {seed} used up its openings, so some of its games were repeats")
    return to_verdict(given, seed), quick._replace(seconds=quick.seconds + making)


def total(runs: tuple[Run, ...]) -> Run:
    verdicts, *amounts = zip(*runs, strict=True)
    counts = ", ".join(f"{verdicts.count(each)} {each}" for each in sorted(set(verdicts)))
    return Run(counts, *map(sum, amounts))


def described(run: Run) -> str:
    return (
        f"{run.verdict} after {run.games:,} games and {run.seconds:,.1f} CPU seconds;"
        f" {run.draws / run.games:.0%} drawn, {run.moves / run.games:.1f} moves a game"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--workers", type=int, default=1, help="seeds at once")
    parser.add_argument("--sprt", default="0,10")
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--plies", type=int, help="of the openings, if not the default")
    parser.add_argument("--prove-nodes", type=int, default=PROVE_NODES)
    parser.add_argument("--bot", default="search", help="or such as 'u3tp:bomber u3tp'")
    given = parser.parse_args()
    pairs = []
    with ProcessPoolExecutor(given.workers) as pool:
        for seed, pair in enumerate(pool.map(partial(both_ways, given), range(given.seeds))):
            print(f"seed {seed}, without: {described(pair[0])}")
            print(f"seed {seed}, with: {described(pair[1])}", flush=True)
            pairs.append(pair)
    plain, quick = map(total, zip(*pairs, strict=True))
    print(f"in all, without: {described(plain)}\nin all, with: {described(quick)}")
    judge("share of the CPU time", quick.seconds / plain.seconds, at_most=0.5)
    judge("verdicts that differ", sum(a.verdict != b.verdict for a, b in pairs), at_most=0)


if __name__ == "__main__":
    main()
