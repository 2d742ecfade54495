"""Runs a compiler or a package manager to its end, and stops it if it passes a limit."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache
from math import inf
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from bomber._core import Timer
from bomber.entries.pauses import is_pause_due, pause_if_due
from bomber.match.blame import host_failures, start_fault
from bomber.match.journal import Journal, Log
from bomber.match.seats.shares import Inspector
from bomber.match.spec import SANDBOX_TASKS, Limits
from bomber.system.installation import IS_UNIX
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
    was_paused: bool = False


def run_tool(
    command: Sequence[str],
    folder: Path,
    variables: Mapping[str, str],
    bounds: Bounds,
    say: Callable[[str], None],
    sandbox: Sandbox | None = None,
) -> Failure | None:
    failures: list[str] = []
    pause_if_due()
    deadline, was_paused = perf_counter() + bounds.seconds, False

    def stop(why: str) -> None:
        failures.append(why)
        process.kill()

    def look() -> None:
        nonlocal deadline, was_paused
        if was_paused:
            process.thaw_again()
        if IS_UNIX and is_pause_due():  # Windows cannot freeze it.
            deadline, was_paused = deadline + _pause(process), True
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
        process.stop(inf)  # ends its input, so that it cannot wait for any
        if CAN_SEE_TREES and not sandbox:
            cleanup.callback(Inspector(reactor, process, LIMITS, (), stop).close)
        timer = Timer(reactor, look)
        timer.set(0)
        reactor.run()
        log.flush()
    if sandbox and process.excess:
        failures.append(sandbox.describe(process.excess))
    if why := failures[0] if failures else bounds.excess():
        return Failure(why, True, was_paused)
    return Failure(process.describe_end(), False, was_paused) if process.exit_code else None


def _pause(process: Process) -> float:
    """Returns how long it stood still."""
    began = perf_counter()
    process.freeze()
    if CAN_SEE_TREES:
        process.inspect(())  # which finds those that have left its group
        process.is_still()
    try:
        pause_if_due()
    finally:
        process.thaw()
    return perf_counter() - began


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
    for each in listing(folder, OSError):  # A running tool may remove what has been listed.
        count, depth = count + 1, max(depth, each.path.count(os.sep) - 1)
        if count > most_files or depth > most_depth:
            break
        with suppress(OSError):
            size += 0 if each.is_dir() else each.stat(follow_symlinks=False).st_size
    return Size(size, count, depth)


def listing(folder: Path, *ignored: type[OSError]) -> Iterator[os.DirEntry[str]]:
    """All that is under `folder`. Links are not followed."""
    waiting = [str(folder)]
    while waiting:
        with suppress(*ignored), os.scandir(waiting.pop()) as found:
            for each in found:
                yield each
                if each.is_dir(follow_symlinks=False):
                    waiting.append(each.path)
