"""Runs a command for the arena's benchmarks, and says what it cost. Linux only."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from measuring import BOMBER


class Cost(NamedTuple):
    seconds: float
    own_cpu_seconds: float  # of the process's threads, without its children
    peak_mb: float  # of the largest among the process and the children that it waited for
    output: str


def measure(command: Sequence[object], cores: int = 1) -> Cost:
    """Run `command` in a scratch directory, pinned with its children to `cores` cores."""
    allowed = sorted(os.sched_getaffinity(0))
    if len(allowed) < cores:
        sys.exit(f"this needs {cores} cores")
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=scratch,
            stdout=output,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed[-cores:]),
        )
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - start
        user, system = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")")[-1].split()[11:13]
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{command[0]} exited with {process.returncode}")
        output.seek(0)
        own = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
        return Cost(seconds, own, usage.ru_maxrss / 1024, output.read())


def match(
    *arguments: object, games: int, cores: int = 1, bomber: str = BOMBER
) -> tuple[Cost, list[Any]]:
    """A u3t match's cost and results, after checking that every game was played cleanly."""
    cost = measure([bomber, "match", "u3t", *arguments, "--games", games, "--json"], cores)
    *results, summary = map(json.loads, cost.output.splitlines())
    if summary["games"] != games or any(row["faults"] for row in summary["standings"]):
        sys.exit(f"the match went wrong: {summary}")
    return cost, results
