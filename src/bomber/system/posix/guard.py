"""The supervisor: a small program that starts a host's children, so that none outlives the host.

A host may have threads, which makes it unsafe to run Python between its fork and exec. The
supervisor has none. For each child it forks a guard, and the guard forks the child. When the
program ends, or the host says so or dies, the guard kills whatever the program started.

The guard shares the program's stderr, which saves the host a descriptor for each child. If that
pipe breaks, the host has gone. The guard's last words in it are the child's tag and exit code.

This file is run by its path, and imports little, since a game waits for it to start.
"""

import _socket
import marshal
import os
import resource
import select
import signal
import sys
from errno import ENOENT, ENOTDIR

assert sys.platform != "win32"

# An order is a child's random tag, then a byte: START, or a signal for that child's guard.
TAG_BYTES = 15
START = 0
# START comes with the child's stdin, stdout, stderr and directory, and a socket. That brings the
# child's description, and takes back its guard's pid, then `!` and the error's number if it fails.
_FDS = 5
_STDERR, _DIRECTORY, _DESCRIPTION = 2, 3, 4

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


class _Supervisor:
    def __init__(self) -> None:
        import ctypes

        self._prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else lambda *_: None
        self._guards: dict[int, tuple[bytes, int]] = {}  # by pid: the child's tag and stderr

    def serve(self, host: _socket.socket) -> None:
        """Carry out the host's orders until it closes its socket or dies."""
        self._adopt_orphans()
        signals = _signal_pipe(signal.SIGCHLD)
        while True:
            if signals in select.select([signals, host.fileno()], [], [])[0]:
                os.read(signals, 4096)
                self._reap(os.WNOHANG)
                continue
            order, parts, _, _ = host.recvmsg(TAG_BYTES + 1, _socket.CMSG_SPACE(4 * _FDS))
            if not order:
                break
            tag = order[:-1]
            if order[-1] == START:
                self._start(tag, [fd for *_, data in parts for fd in memoryview(data).cast("i")])
            for pid, (child, _) in self._guards.items():
                if child == tag and order[-1] != START:
                    os.kill(pid, order[-1])
        for pid in self._guards:
            os.kill(pid, signal.SIGCONT)  # in case a program stopped its guard
        self._reap(0)

    def _adopt_orphans(self) -> None:
        """Orphans then come to us instead of init, even those that left the process group."""
        self._prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def _start(self, tag: bytes, fds: list[int]) -> None:
        if len(fds) == _FDS:  # the system drops those that we have no room for
            if not (guard := _fork(fds[_DESCRIPTION])):
                try:
                    self._guard(tag, fds)
                finally:
                    os._exit(0)
            if guard > 0:
                self._guards[guard] = tag, fds.pop(_STDERR)
        for fd in fds:
            os.close(fd)

    def _reap(self, flags: int) -> None:
        """We hold each stderr too, so the host sees it end only once nothing is left."""
        while self._guards:
            pid, status = os.waitpid(-1, flags)
            if not pid:
                return
            if status:  # a guard that was killed has left its program's processes to us
                while orphans := _kill_children(spared=self._guards):
                    for orphan in orphans:
                        os.waitpid(orphan, 0)
            if pid in self._guards:
                os.close(self._guards.pop(pid)[1])

    def _guard(self, tag: bytes, fds: list[int]) -> None:
        os.setsid()
        self._adopt_orphans()
        if not (program := _fork(fds[_DESCRIPTION])):
            self._become_program(fds)
        if program < 0:
            return
        os.dup2(fds[_STDERR], 0)
        os.closerange(1, max(*fds, *[fd for _, fd in self._guards.values()]) + 1)
        status = _wait_for(program, stderr=0)
        try:
            _kill(-program)
            while True:
                if not os.waitpid(-1, os.WNOHANG)[0]:
                    _kill_children(spared={})
                    os.waitpid(-1, 0)
        except ChildProcessError:
            os.set_blocking(0, True)  # the program may have changed that
            os.write(0, b"%b%d" % (tag, os.waitstatus_to_exitcode(status)))

    def _become_program(self, fds: list[int]) -> None:
        for fd in (*fds, *[fd for _, fd in self._guards.values()]):
            os.set_inheritable(fd, False)
        try:
            with open(fds[_DESCRIPTION], "rb", closefd=False) as description:
                paths, command, environment, limits = marshal.loads(description.read())
            os.write(fds[_DESCRIPTION], b"%d" % os.getppid())
            os.setpgid(0, 0)
            self._prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
            for stream in range(3):
                os.dup2(fds[stream], stream)
            os.fchdir(fds[_DIRECTORY])
            for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(ignored_by_python, signal.SIG_DFL)
            for kind, most in limits:
                resource.setrlimit(kind, (most, most))
            _execute(paths, command, environment)
        except OSError as error:
            os.write(fds[_DESCRIPTION], b"!%d" % (error.errno or 0))
        finally:
            os._exit(127)


def _fork(description: int) -> int:
    """As os.fork, but a failure is reported to the host, and gives -1."""
    try:
        return os.fork()
    except OSError as error:
        with open(description, "rb", closefd=False) as unread:
            unread.read()  # or closing would reset the socket, and the host would miss the report
        os.write(description, b"!%d" % (error.errno or 0))
        return -1


def _execute(paths: list[bytes], command: list[bytes], environment: dict[bytes, bytes]) -> None:
    """Try each path. As in a shell, a program that is there but cannot run is the error to name."""
    failure = OSError(ENOENT, "")
    for path in paths:
        try:
            os.execve(path, command, environment)
        except OSError as error:
            failure = error if failure.errno in (ENOENT, ENOTDIR) else failure
    raise failure


def _signal_pipe(*numbers: int) -> int:
    """A pipe that gets the number of each of these signals, as one byte."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    for number in numbers:
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    return reader


def _wait_for(program: int, stderr: int) -> int:
    """Its wait status. It is killed first if the host goes or we are told to stop."""
    signals = _signal_pipe(signal.SIGCHLD, signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    poller = select.poll()
    poller.register(signals, select.POLLIN)
    poller.register(stderr, select.POLLHUP)
    while True:
        ended, status = os.waitpid(-1, os.WNOHANG)
        if ended == program:
            return status
        if not ended and (
            stderr in dict(poller.poll()) or os.read(signals, 1)[0] != signal.SIGCHLD
        ):
            os.kill(program, signal.SIGKILL)
            return os.waitpid(program, 0)[1]


def _kill_children(spared: dict[int, tuple[bytes, int]]) -> list[int]:
    """Kill our children, each with its process group, and return their pids."""
    killed = []
    for pid in filter(str.isdecimal, os.listdir("/proc") if sys.platform == "linux" else ()):
        try:
            with open(f"/proc/{pid}/stat", "rb") as file:
                _, parent, group = file.read().rpartition(b")")[2].split()[:3]
        except OSError:
            continue
        if int(parent) == os.getpid() and int(pid) not in spared:
            killed.append(int(pid))
            _kill(int(pid))
            if int(group) != os.getpgrp():
                _kill(-int(group))
    return killed


def _kill(target: int) -> None:
    try:
        os.kill(target, signal.SIGKILL)
    except OSError:  # it has gone already
        return


def main() -> None:
    os.chdir("/")
    _Supervisor().serve(_socket.socket(fileno=0))
    os._exit(0)  # the host is waiting, and there is nothing to tidy


if __name__ == "__main__":
    main()
