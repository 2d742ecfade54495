"""All the processes that descend from one, found in Linux's /proc."""

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress

CAN_SEE_TREES = sys.platform == "linux"


class ProcessTree:
    """The root must be a subreaper, so that no process can leave the tree. It is not included."""

    def __init__(self, root: int) -> None:
        self._root = str(root)
        self._is_inside: dict[str, bool] = {}  # by pid; only new processes need a look

    def count_tasks(self) -> int:
        total = 0
        for pid in self._pids():
            with suppress(OSError):
                total += os.stat(f"/proc/{pid}/task").st_nlink - 2
        return total

    def keep_to_our_cores(self) -> None:
        """A task may choose its own cores. Take back any that this process may not use."""
        if sys.platform != "linux":
            raise NotImplementedError
        ours = os.sched_getaffinity(0)
        for pid in self._pids() if len(ours) != os.cpu_count() else ():
            with suppress(OSError):
                for task in map(int, os.listdir(f"/proc/{pid}/task")):
                    if not os.sched_getaffinity(task) <= ours:
                        os.sched_setaffinity(task, ours)

    def stop(self) -> None:
        if sys.platform != "linux":
            raise NotImplementedError
        stopped: set[str] = set()
        # A process may have started another just before it was stopped.
        for _ in range(3):
            if not (running := self._pids() - stopped):
                break
            _signal(running, signal.SIGSTOP)
            stopped |= running

    def go_on(self) -> None:
        if sys.platform != "linux":
            raise NotImplementedError
        _signal(self._pids(), signal.SIGCONT)

    def _pids(self) -> set[str]:
        present, known = set(filter(str.isdecimal, os.listdir("/proc"))), self._is_inside
        for pid in known.keys() - present:
            del known[pid]
        for pid in present - known.keys():
            self._place(pid)
        return {pid for pid, is_inside in known.items() if is_inside}

    def _place(self, pid: str) -> None:
        line: list[str] = []  # of descent
        while pid not in self._is_inside and pid not in (self._root, "0"):
            line.append(pid)
            try:
                with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
                    pid = file.read(1024).rpartition(b")")[2].split()[1].decode()
            except (FileNotFoundError, ProcessLookupError, IndexError):
                return  # it has just ended; its children will have a new parent next time
            except PermissionError:
                break  # another user's
        is_inside = pid == self._root or self._is_inside.get(pid, False)
        self._is_inside |= dict.fromkeys(line, is_inside)


def _signal(pids: Iterable[str], number: int) -> None:
    for pid in pids:
        with suppress(OSError):
            os.kill(int(pid), number)
