"""Holds all of a confined program's processes together to its limits."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from time import perf_counter

from bomber.system.posix.guard import signal
from bomber.system.sandbox.excess import ExcessError
from bomber.system.sandbox.scratch import Scratch
from bomber.system.tree import processes_under, read_proc, state_of

assert sys.platform == "linux"

_LOOK_SECONDS = 0.05
_SECOND_LOOK_SECONDS = 0.01
_LONGEST_REST = 1.0
_LONGEST_TRUST = 5.0
_REST = 50  # times as long as a look took, since it may take the core in a rival's turn
_RESIDENT = b"RssAnon:", b"RssShmem:", b"VmSwap:", b"VmPTE:"
_PROPORTIONAL = b"Pss_Anon:", b"Pss_Shmem:", b"SwapPss:"
_WAKING_TIMER = b"signal: %d/" % signal.SIGCONT


class Usage:
    """Measures one program. Its methods raise ExcessError once that has passed a limit."""

    def __init__(self, tasks: int, memory_mb: int, scratch: Scratch) -> None:
        self.has_timers = False
        self.due = perf_counter() + _LOOK_SECONDS  # when to look next
        self._most_tasks, self._most_kb, self._scratch = tasks, memory_mb << 10, scratch
        self._tasks = 1  # at most; some may have ended since they were counted
        self._was_over = False  # its memory, at the last look
        self._is_slow = False  # to measure
        self._measured_at = 0.0
        self._shared_kb, self._shared_until = 0, 0.0

    def add_task(self) -> None:
        """Count a process or a thread that the program is about to start."""
        if self._tasks >= self._most_tasks > 0:
            self._tasks = sum(map(len, processes_under(os.getpid()).values()))
            if self._tasks >= self._most_tasks:
                raise ExcessError("tasks")
        self._tasks += 1

    def look(self) -> None:
        began, processes = perf_counter(), processes_under(os.getpid())
        # A slow look would take the core in a rival's turn, and a frozen program does not grow.
        may_wait = (
            self._is_slow and not self._was_over and began < self._measured_at + _LONGEST_TRUST
        )
        if not (may_wait and all(state_of(pid) in b"TZ" for pid in processes)):
            self._measured_at = began
            self._measure(processes)
            self._is_slow = _REST * (perf_counter() - began) > _LOOK_SECONDS
        ended = perf_counter()
        rest = min(max(_LOOK_SECONDS, _REST * (ended - began)), _LONGEST_REST)
        self.due = ended + (_SECOND_LOOK_SECONDS if self._was_over else rest)

    def check_scratch(self) -> None:
        if self._scratch.is_too_large():
            raise ExcessError("scratch")

    def _measure(self, processes: Mapping[int, Sequence[int]]) -> None:
        if sum(map(len, processes.values())) > self._most_tasks > 0:
            raise ExcessError("tasks")
        self.check_scratch()
        for pid in processes if self.has_timers else ():
            if _WAKING_TIMER in read_proc(f"{pid}/timers"):
                raise ExcessError("timer")
        is_over = self._memory_kb(processes.values()) > self._most_kb
        # While a process starts another, both show the same memory for a moment.
        if is_over and self._was_over:
            raise ExcessError("memory")
        self._was_over = is_over

    def _memory_kb(self, processes: Iterable[Sequence[int]]) -> int:
        """The memory of all the processes. The figure is exact only if it is over the limit."""
        most_kb, began = self._most_kb, perf_counter()
        sizes = [(tasks, _kilobytes(tasks, "status", _RESIDENT)) for tasks in processes]
        total = sum(size for _, size in sizes)
        # That counts a shared page once for each process. The true sum is slow to read, so what
        # was shared at the last reading is taken to be shared still, for a while.
        estimate = total - (self._shared_kb if began < self._shared_until else 0)
        if estimate <= most_kb:
            return estimate
        exact = sum(_kilobytes(tasks, "smaps_rollup", _PROPORTIONAL) or kb for tasks, kb in sizes)
        self._shared_kb = total - exact
        self._shared_until = began + min(_REST * (perf_counter() - began), _LONGEST_TRUST)
        return exact


def _kilobytes(tasks: Sequence[int], name: str, fields: tuple[bytes, ...]) -> int:
    """The sum of `fields` for one process, from any of its threads: an ended one shows nothing."""
    for task in tasks:
        lines = read_proc(f"{task}/{name}").split(b"\n")
        if size := sum(int(line.split()[1]) for line in lines if line.startswith(fields)):
            return size
    return 0
