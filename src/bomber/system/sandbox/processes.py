"""Answers a confined program's calls about its processes."""

import os
import struct
import sys
from contextlib import suppress
from errno import EINVAL, EPERM

from bomber.system.posix import _native
from bomber.system.posix.guard import signal
from bomber.system.sandbox.calls import PROCEED, Answer, Call, as_int, refusal
from bomber.system.sandbox.usage import Usage

assert sys.platform == "linux"

_NEW_NAMESPACES = 0x7E020000
_EXIT_SIGNAL = 0xFF
_SA_RESTART = 0x10000000
_SET_PARENT_DEATH_SIGNAL, _SET_DUMPABLE = 1, 4
# Those that read a setting, name a thread or a mapping, or give up a right.
_HARMLESS_OPTIONS = frozenset({2, 3, 15, 16, 21, 23, 29, 30, 38, 39, 41, 42, 51, 0x53564D41})


class Processes:
    """Nothing here may end in a SIGCONT, with which a frozen program could wake itself."""

    def __init__(self, usage: Usage, memory_bytes: int) -> None:
        self._usage, self._memory_bytes = usage, memory_bytes

    def answers(self) -> dict[str, Answer]:
        return {
            "clone": self._clone,
            "fork": lambda call, *_: self._clone(call, signal.SIGCHLD),
            "vfork": lambda call, *_: self._clone(call, signal.SIGCHLD),
            "rt_sigaction": _handle_child_signal,
            "timer_create": self._make_timer,
            "prlimit64": _set_limit,
            "prctl": _set_option,
            "setpriority": _set_priority,
            "sched_setaffinity": _set_scheduling,
            "sched_setparam": _set_scheduling,
            "sched_setscheduler": _set_scheduling,
            "sched_setattr": _set_scheduling,
            "sysinfo": self._describe_machine,
        }

    def _clone(self, call: Call, flags: int, *_: int) -> int | None:
        if flags & _NEW_NAMESPACES or flags & _EXIT_SIGNAL not in (0, signal.SIGCHLD):
            raise refusal(EPERM)
        self._usage.add_task()
        return PROCEED

    def _make_timer(self, call: Call, clock: int, event: int, *_: int) -> int | None:
        if event and struct.unpack("8xi", call.read(event, 12))[0] == signal.SIGCONT:
            raise refusal(EPERM)
        self._usage.has_timers = True  # another thread could still swap the signal for SIGCONT
        return PROCEED

    def _describe_machine(self, call: Call, out: int, *_: int) -> int:
        """The JVM and Node size their heaps by the machine's memory, so that is the program's."""
        call.write(out, _native.sysinfo_bytes(self._memory_bytes))
        return 0


def _handle_child_signal(call: Call, number: int, action: int, *_: int) -> int | None:
    """Without SA_RESTART, a child's end would fail a shell's `fork` that waits for the guard."""
    if action:
        [flags] = struct.unpack("Q", call.read(action + 8, 8))
        if not flags & _SA_RESTART:
            with suppress(OSError):  # it is a constant
                call.write(action + 8, struct.pack("Q", flags | _SA_RESTART))
    return PROCEED


def _set_limit(call: Call, task: int, *_: int) -> int | None:
    call.check_own(as_int(task))
    return PROCEED


def _set_scheduling(call: Call, task: int, *_: int) -> int:
    """Succeed and change nothing, so the program keeps to its cores and its priority."""
    call.check_own(as_int(task) or call.task)
    return 0


def _set_priority(call: Call, kind: int, task: int, *_: int) -> int:
    if as_int(kind) != os.PRIO_PROCESS:
        raise refusal(EPERM)
    return _set_scheduling(call, task)


def _set_option(call: Call, option: int, value: int, *_: int) -> int | None:
    option = as_int(option)
    if option == _SET_DUMPABLE:  # the guard must stay able to read its memory
        return 0
    if option in _HARMLESS_OPTIONS or (
        option == _SET_PARENT_DEATH_SIGNAL and value != signal.SIGCONT
    ):
        return PROCEED
    raise refusal(EINVAL)
