"""What the benchmarks share: one core, alternating rounds, and a verdict on each target."""

import os
import statistics
import sys
from collections.abc import Callable, Mapping
from math import inf
from pathlib import Path

BOMBER = str(Path(sys.executable).parent / "bomber")


def pin_to_one_core() -> None:
    """Children inherit it."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def median_rounds(
    runs: Mapping[str, Callable[..., float]], rounds: int, *arguments: object
) -> dict[str, float]:
    """Each run's median. They take turns, so that a drift of the machine reaches all alike."""
    table = [[run(*arguments) for run in runs.values()] for _ in range(rounds)]
    return dict(zip(runs, map(statistics.median, zip(*table, strict=True)), strict=True))


def judge(what: str, figure: float, at_least: float = -inf, at_most: float = inf) -> None:
    target = f"at least {at_least:g}" if at_least > -inf else f"at most {at_most:g}"
    verdict = "met" if at_least <= figure <= at_most else "MISSED"
    print(f"{what}: {figure:,.2f} (target {target}: {verdict})", flush=True)
