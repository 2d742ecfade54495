"""Holds a bot's processes to their share of the machine."""

from collections.abc import Callable
from time import perf_counter

from bomber._core import Timer
from bomber.match.seat import Table
from bomber.system.process import Process
from bomber.system.resources import tight_task_limit
from bomber.system.tree import CAN_SEE_TREES, ProcessTree

_COUNT_SECONDS = 0.05
_TIGHT_COUNT_SECONDS = 0.005
_SANDBOX_TASKS = 2  # bubblewrap's own


def needs_share(table: Table) -> bool:
    return bool(
        table.limits.task_limit or table.limits.freeze or (CAN_SEE_TREES and tight_task_limit())
    )


class Share:
    def __init__(self, table: Table, process: Process, on_excess: Callable[[str], None]) -> None:
        self._tree = ProcessTree(process.root_pid)
        half = tight_task_limit() // 2
        self._limit = min(filter(None, (table.limits.task_limit, half)), default=0)
        self._why = (
            "--max-tasks" if self._limit != half else "half of what `ulimit -u` leaves for bots"
        )
        self._pause = _TIGHT_COUNT_SECONDS if half else _COUNT_SECONDS
        self._free_tasks = _SANDBOX_TASKS * table.limits.sandbox
        self._on_excess = on_excess
        self._is_frozen = False
        self._timer = Timer(table.reactor, self.check)
        self._timer.set(perf_counter() + self._pause)

    def freeze(self) -> None:
        self._is_frozen = True
        self._tree.stop()

    def thaw(self) -> None:
        if self._is_frozen:
            self._is_frozen = False
            self._tree.go_on()

    def close(self) -> None:
        self._timer.discard()

    def check(self) -> None:
        if self._is_frozen:
            self._tree.stop()  # again, since a process can arrange to be continued
        if self._limit and self._tree.count_tasks() - self._free_tasks > self._limit:
            self._tree.stop()  # so that it starts no more while it is being killed
            self._on_excess(f"ran more than {self._limit} processes and threads ({self._why})")
        else:
            self._tree.keep_to_our_cores()
            self._timer.set(perf_counter() + self._pause)
