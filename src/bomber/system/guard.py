"""The small process that stands between the host and each child, so that nothing outlives it.

It holds one end of a socket, the lifeline. When the program ends, or when the host closes the
other end or dies, the guard kills whatever the program started and reports the exit code.
"""

import ctypes
import os
import resource
import select
import signal
import sys
from contextlib import suppress
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_LIFELINE = 0  # where the guard keeps it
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
            os._exit(0)
    os.setpgid(0, 0)
    if sys.platform == "linux":
        _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if memory_mb:
        # Not RLIMIT_AS: the JVM, Go and Node reserve gigabytes that they never touch.
        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))


def _guard(program: int, lifeline: int) -> None:
    os.dup2(lifeline, _LIFELINE)
    os.closerange(_LIFELINE + 1, os.sysconf("SC_OPEN_MAX"))
    status = _wait_for(program)
    with suppress(OSError):
        os.killpg(program, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                _kill_orphans()
                os.waitpid(-1, 0)
    os.write(_LIFELINE, b"%d" % os.waitstatus_to_exitcode(status))


def _wait_for(program: int) -> int:
    """Its wait status. It is killed first if the lifeline closes or we are told to stop."""
    bell, bell_pull = os.pipe()
    os.set_blocking(bell_pull, False)
    signal.set_wakeup_fd(bell_pull, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    while True:
        ended, status = os.waitpid(-1, os.WNOHANG)
        if ended == program:
            return status
        if not ended and (
            _LIFELINE in select.select([bell, _LIFELINE], [], [])[0]
            or os.read(bell, 1)[0] != signal.SIGCHLD
        ):
            os.kill(program, signal.SIGKILL)
            return os.waitpid(program, 0)[1]


def _kill_orphans() -> None:
    guard = os.getpid()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            _, parent, group = (process / "stat").read_bytes().rpartition(b")")[2].split()[:3]
            if int(parent) == guard:
                os.kill(int(process.name), signal.SIGKILL)
                if int(group) != guard:
                    os.killpg(int(group), signal.SIGKILL)
