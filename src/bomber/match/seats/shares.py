"""Holds a bot's processes to their share of the machine."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from time import perf_counter

from bomber._core import Timer
from bomber.match.spec import Limits
from bomber.system.process import Process
from bomber.system.programs import Program
from bomber.system.reactor import Reactor
from bomber.system.resources import tight_task_limit
from bomber.system.sandbox.settings import Sandbox

_COUNT_SECONDS = 0.05
_TIGHT_COUNT_SECONDS = 0.005
_FLAGS = {"memory": "--memory-mb", "scratch": "--scratch-mb"}


def task_limit(limits: Limits) -> int:
    """How many processes and threads one bot may run. 0 is no limit."""
    return min(filter(None, (limits.task_limit, tight_task_limit() // 2)), default=0)


def private_paths(programs: Iterable[Program | None]) -> frozenset[Path]:
    """The files of these programs, which a confined bot sees only if they are its own."""
    from bomber.system.sandbox.shown import own_paths

    return frozenset(path for program in programs if program for path in own_paths(program))


def sandbox_for(program: Program, limits: Limits, private: frozenset[Path]) -> Sandbox:
    from bomber.system.sandbox.shown import readable_paths

    readable = readable_paths(program, private)
    return Sandbox(readable, task_limit(limits), limits.confined_memory_mb, limits.scratch_mb)


def excess_fault(excess: str, sandbox: Sandbox, limits: Limits) -> str:
    """The fault of a bot that has passed a limit of its sandbox."""
    flag = _task_setting(limits) if excess == "tasks" else _FLAGS.get(excess)
    return f"{sandbox.describe(excess)} ({flag})" if flag else sandbox.describe(excess)


class Inspector:
    """Keeps looking at the processes of a program that is not confined, and so may scatter."""

    def __init__(
        self,
        reactor: Reactor,
        process: Process,
        limits: Limits,
        cores: Collection[int],
        on_excess: Callable[[str], None],
    ) -> None:
        self._process, self._limits, self._cores = process, limits, cores
        self._most_tasks, self._on_excess = task_limit(limits), on_excess
        self._pause = _TIGHT_COUNT_SECONDS if tight_task_limit() else _COUNT_SECONDS
        self._timer = Timer(reactor, self.look)
        self._timer.set(perf_counter() + self._pause)

    def close(self) -> None:
        self._timer.discard()

    def look(self) -> None:
        if self._process.inspect(self._cores) > self._most_tasks > 0:
            self._process.freeze()  # so that it starts no more while it is being killed
            setting = _task_setting(self._limits)
            self._on_excess(f"ran more than {self._most_tasks} processes and threads ({setting})")
        else:
            self._timer.set(perf_counter() + self._pause)


def _task_setting(limits: Limits) -> str:
    is_own = task_limit(limits) == limits.task_limit
    return "--max-tasks" if is_own else "half of what `ulimit -u` leaves for bots"
