"""A system call that waits for the guard's answer."""

import os
import sys
import time
from collections.abc import Callable
from errno import EFAULT, ENAMETOOLONG, ESRCH

from bomber.system.posix import _native
from bomber.system.tree import state_of

assert sys.platform == "linux"

# Takes the call and its six arguments. It returns the result, or PROCEED, or raises OSError.
Answer = Callable[..., int | None]
PROCEED = None  # the kernel makes the call itself

_USUAL_PATH, _LONGEST_PATH = 256, 4096
_LOOK_SECONDS, _MOST_LOOKS = 0.00005, 200


def refusal(error: int) -> OSError:
    return OSError(error, "")


def as_int(argument: int) -> int:
    """An argument as the kernel reads a C `int`: its low half, with a sign."""
    return (argument & 0x7FFFFFFF) - (argument & 0x80000000)


class Call:
    __slots__ = "_group", "_id", "_listener", "arguments", "number", "task"

    def __init__(self, listener: int, group: int) -> None:
        """Takes the next call. OSError means that it has been withdrawn."""
        self._listener, self._group = listener, group
        self._id, self.task, self.number, self.arguments = _native.receive(listener)

    def is_own(self, task: int) -> bool:
        """Whether that process or thread is one of the program's."""
        try:
            return task > 0 and os.getpgid(task) == self._group
        except ProcessLookupError:
            return False

    def check_own(self, task: int) -> None:
        """To a confined program, no other process is there."""
        if not self.is_own(task):
            raise refusal(ESRCH)

    def let_caller_settle(self) -> None:
        """A caller that a signal has woken may miss an answer. Once it has run, `finish` tells."""
        for _ in range(_MOST_LOOKS):
            if state_of(self.task) != b"R":
                return
            time.sleep(_LOOK_SECONDS)

    def read(self, address: int, size: int) -> bytes:
        data = _native.read_memory(self.task, address, size)
        if len(data) < size:
            raise refusal(EFAULT)
        return data

    def read_path(self, address: int) -> bytes:
        for size in _USUAL_PATH, _LONGEST_PATH:
            path, end, _ = _native.read_memory(self.task, address, size).partition(b"\0")
            if end:
                return path
        raise refusal(ENAMETOOLONG)

    def write(self, address: int, data: bytes) -> None:
        if _native.write_memory(self.task, address, data) < len(data):
            raise refusal(EFAULT)

    def give(self, fd: int, flags: int) -> int:
        """Copy `fd` to the caller, and return its number there. `flags` may hold O_CLOEXEC."""
        return _native.give_fd(self._listener, self._id, fd, bool(flags & os.O_CLOEXEC))

    def finish(self, result: int | None) -> bool:
        """Send the result, an errno if negative, and return whether the caller still waited."""
        return _native.reply(self._listener, self._id, result or 0, result is PROCEED)
