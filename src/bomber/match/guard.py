"""The small process that stands between the host and each child, so that nothing outlives it.

It holds one end of a socket, the lifeline. When the program ends, or when the host closes the
other end or dies, the guard kills whatever the program started and reports the exit code.
"""

import ctypes
import os
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_LIBC = ctypes.CDLL(None)


def fork_guard(lifeline: int, memory_mb: int) -> None:
    """Split between fork and exec: this process becomes the guard, and its child returns."""
    if sys.platform == "linux":
        # Orphans come to us instead of init, even those that left the process group.
        _LIBC.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if program := os.fork():
        try:
            _guard(program, lifeline)
        finally:
            os._exit(1)
    os.setpgid(0, 0)
    if sys.platform == "linux":
        _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if memory_mb:
        # Not RLIMIT_AS: the JVM, Go and Node reserve gigabytes that they never touch.
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))


def _guard(program: int, lifeline: int) -> None:
    def reap(*_: object) -> None:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == program:
                _finish(program, ended[1], lifeline)

    def kill_program(*_: object) -> None:
        os.kill(program, signal.SIGKILL)

    signal.set_wakeup_fd(-1)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, kill_program)
    os.closerange(0, lifeline)
    os.closerange(lifeline + 1, os.sysconf("SC_OPEN_MAX"))
    signal.signal(signal.SIGCHLD, reap)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    reap()
    with suppress(OSError):
        os.read(lifeline, 1)
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    kill_program()
    _finish(program, os.waitpid(program, 0)[1], lifeline)


def _finish(program: int, status: int, lifeline: int) -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with suppress(OSError):
        os.killpg(program, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                _kill_orphans()
                os.waitpid(-1, 0)
    with suppress(OSError):
        os.write(lifeline, b"%d" % os.waitstatus_to_exitcode(status))
    os._exit(0)


def _kill_orphans() -> None:
    guard = os.getpid()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            _, parent, group = (process / "stat").read_bytes().rpartition(b")")[2].split()[:3]
            if int(parent) == guard:
                os.kill(int(process.name), signal.SIGKILL)
                if int(group) != guard:
                    os.killpg(int(group), signal.SIGKILL)
