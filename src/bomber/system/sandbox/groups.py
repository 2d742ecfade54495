"""Process groups as a confined program sees them.

All its processes really stay in one group, which one signal stops, continues or kills. But a
program such as `timeout` makes a group and signals that, and must not hit the rest.
"""

import os
import resource
import sys
from contextlib import suppress
from errno import ESRCH

from bomber.system.posix.guard import signal
from bomber.system.sandbox.calls import PROCEED, Answer, Call, as_int, refusal
from bomber.system.tree import processes_under, status_field

assert sys.platform == "linux"

# RLIMIT_LOCKS, which Linux keeps for each process and passes on to its children, but never uses.
_GROUP_NOTE = 10


class Groups:
    def __init__(self, real_group: int) -> None:
        self._real = real_group
        self._unnoted, self._most = resource.getrlimit(_GROUP_NOTE)

    def answers(self) -> dict[str, Answer]:
        return {
            "setsid": self._start_session,
            "setpgid": self._join,
            "getpgid": self._group_of_task,
            "getpgrp": lambda call, *_: self._group_of_task(call, 0),
            "kill": self._kill,
            "tkill": _signal_task,
            "rt_sigqueueinfo": _signal_task,
            "tgkill": lambda call, process, *rest: _signal_task(call, *rest),
            "rt_tgsigqueueinfo": lambda call, process, *rest: _signal_task(call, *rest),
        }

    def _start_session(self, call: Call, *_: int) -> int:
        self._join(call, 0, 0)
        return _process_of(call, 0)

    def _join(self, call: Call, task: int, group: int, *_: int) -> int:
        pid = _process_of(call, task)
        resource.prlimit(pid, _GROUP_NOTE, (abs(as_int(group)) or pid, self._most))
        return 0

    def _group_of_task(self, call: Call, task: int, *_: int) -> int:
        return self._group_of(_process_of(call, task))

    def _group_of(self, pid: int) -> int:
        try:
            noted = resource.prlimit(pid, _GROUP_NOTE)[0]
        except ProcessLookupError:
            return 0
        return self._real if noted == self._unnoted else noted & 0x7FFFFFFF

    def _kill(self, call: Call, target: int, number: int, *_: int) -> int | None:
        if as_int(target) > 0:
            return _signal_task(call, target, number)
        group = -as_int(target) or self._group_of_task(call, 0)
        members = [pid for pid in processes_under(os.getpid()) if self._group_of(pid) == group]
        if not members:
            raise refusal(ESRCH)
        for pid in members if as_int(number) != signal.SIGCONT else ():
            with suppress(ProcessLookupError):
                os.kill(pid, as_int(number))
        return 0


def _process_of(call: Call, task: int) -> int:
    """The pid of one of the program's tasks; 0 stands for the caller."""
    task = as_int(task) or call.task
    call.check_own(task)
    return int(status_field(task, b"Tgid") or task)


def _signal_task(call: Call, task: int, number: int, *_: int) -> int | None:
    """SIGCONT is dropped, since a frozen program could wake itself with it."""
    call.check_own(as_int(task))
    return 0 if as_int(number) == signal.SIGCONT else PROCEED
