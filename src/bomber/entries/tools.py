"""Runs a compiler or a package manager to its end, and stops it if it passes a limit."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from bomber._core import Timer
from bomber.match.blame import host_failures, start_fault
from bomber.match.journal import Journal, Log
from bomber.match.seats.shares import Inspector
from bomber.match.spec import SANDBOX_TASKS, Limits
from bomber.system.process import Process
from bomber.system.reactor import Reactor
from bomber.system.sandbox.settings import Sandbox
from bomber.system.tree import CAN_SEE_TREES

MEMORY_MB = 4096  # of all its processes if it is confined, and else of each
LIMITS = Limits(memory_mb=MEMORY_MB, tasks=SANDBOX_TASKS, scratch_mb=1024)

_LOOK_SECONDS = 0.25
_REST = 5  # times as long as the last look took
_QUERY_SECONDS = 60


class Bounds(NamedTuple):
    seconds: float
    excess: Callable[[], str | None] = lambda: None  # says which other limit has been passed
    log_bytes: int = 64 << 10


class Failure(NamedTuple):
    why: str  # completes "It ..."
    was_stopped: bool = True  # and did not end by itself


def run_tool(
    command: Sequence[str],
    folder: Path,
    variables: Mapping[str, str],
    bounds: Bounds,
    say: Callable[[str], None],
    sandbox: Sandbox | None = None,
) -> Failure | None:
    failures: list[str] = []
    deadline = perf_counter() + bounds.seconds

    def stop(why: str) -> None:
        failures.append(why)
        process.kill()

    def look() -> None:
        if (began := perf_counter()) > deadline:
            stop(f"took more than the limit of {bounds.seconds} s")
        elif why := bounds.excess():
            stop(why)
        else:
            timer.set(began + max(_LOOK_SECONDS, _REST * (perf_counter() - began)))

    with host_failures(), closing(Reactor()) as reactor, ExitStack() as cleanup:
        journal = Journal(lambda seat, line: say(line.removeprefix("[build] ")))
        log = Log(journal, 0, "build", bounds.log_bytes)
        try:
            process = Process(
                reactor,
                command,
                str(folder),
                log,
                log.write,
                reactor.stop,
                memory_mb=MEMORY_MB,
                tasks=SANDBOX_TASKS,
                variables=variables,
                sandbox=sandbox,
            )
        except OSError as error:
            return Failure(f"failed: {start_fault(error, command[0])}")
        cleanup.callback(process.close)
        process.stop(2 * bounds.seconds)  # ends its input, so that it cannot wait for any
        if CAN_SEE_TREES and not sandbox:
            cleanup.callback(Inspector(reactor, process, LIMITS, (), stop).close)
        timer = Timer(reactor, look)
        timer.set(0)
        reactor.run()
        log.flush()
    if sandbox and process.excess:
        failures.append(sandbox.describe(process.excess))
    if why := failures[0] if failures else bounds.excess():
        return Failure(why)
    return Failure(process.describe_end(), False) if process.exit_code else None


@cache
def answer_of(*command: str) -> str:
    """The last line that one of the host's tools prints, asked far from any hand-in's files."""
    lines: list[str] = []
    failure = run_tool(command, Path(os.sep), {}, Bounds(_QUERY_SECONDS), lines.append)
    return "" if failure or not lines else lines[-1].strip()


class Size(NamedTuple):
    bytes: int
    files: int  # with folders
    depth: int


def size_of(folder: Path, most_files: int, most_depth: int = 200) -> Size:
    """It counts no further once it is past one of the limits."""
    size = count = depth = 0
    for root, folders, files in os.walk(folder):
        count, depth = count + len(folders) + len(files), max(depth, root.count(os.sep))
        if count > most_files or depth > most_depth:
            break
        for name in files:
            with suppress(OSError):
                size += os.lstat(os.path.join(root, name)).st_size
    return Size(size, count, depth)
