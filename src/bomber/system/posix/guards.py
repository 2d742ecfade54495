"""The supervisor: a small program that keeps a host's guards, so that no child outlives the host.

A host may have threads, which makes it unsafe to fork. The supervisor has none. It hands each
child to an idle guard, or forks a new one. If a guard is killed, it does that guard's last job.

This module imports little, since a game waits for it to load.
"""

import _socket
import marshal
import os
import select
import sys

from bomber.system.posix import _native
from bomber.system.posix.guard import (
    FDS,
    STDERR,
    Guard,
    kill_children,
    signal,
    signal_pipe,
    silence_streams,
    tell,
)

assert sys.platform != "win32"

# An order is a child's random tag, then a byte: a start, or a signal for that child's guard.
TAG_BYTES = 15
START, START_CONFINED = 0, 255

_MOST_IDLE = 8


class _Post:
    """The supervisor's record of one guard."""

    def __init__(self, line: _socket.socket) -> None:
        self.line = line  # takes orders to it, and brings a byte when it has finished a child
        self.tag = b""  # of its child
        self.stderr = -1  # we hold that too, so the host sees it end only once nothing is left
        self.is_leaving = False

    def end_child(self) -> None:
        if self.tag:
            os.close(self.stderr)
            self.tag = b""


class _Supervisor:
    def __init__(self, host: _socket.socket) -> None:
        _native.adopt_orphans()
        self._host, self._signals = host, signal_pipe(signal.SIGCHLD)
        self._posts: dict[int, _Post] = {}  # by pid
        self._poller = select.poll()
        self._poller.register(host, select.POLLIN)
        self._poller.register(self._signals, select.POLLIN)

    def serve(self) -> None:
        """Carry out the host's orders until it closes its socket or dies."""
        while True:
            ready = dict(self._poller.poll())
            for post in self._posts.values():
                if post.line.fileno() in ready:
                    self._hear(post)
            if self._signals in ready:
                os.read(self._signals, 4096)
                self._reap(os.WNOHANG)
            if self._host.fileno() in ready:
                order, fds = _receive(self._host)
                if not order:
                    break
                self._carry_out(order, fds)
        for pid, post in self._posts.items():
            self._dismiss(post)
            os.kill(pid, signal.SIGTERM)  # its program may be keeping its stderr open
            os.kill(pid, signal.SIGCONT)  # in case a program stopped its guard
        self._reap(0)

    def _carry_out(self, order: bytes, fds: list[int]) -> None:
        tag, what = order[:-1], order[-1]
        if what not in (START, START_CONFINED):
            for pid, post in self._posts.items():
                if post.tag == tag:
                    os.kill(pid, what)
                    if what == signal.SIGKILL:
                        self._dismiss(post)
        elif len(fds) == FDS:  # the system drops those that we have no room for
            try:
                if what == START_CONFINED:  # or each new guard would import it for itself
                    import bomber.system.sandbox.confinement  # noqa: F401
                self._start(order, fds)
            except OSError as error:
                tell(fds[-1], marshal.dumps((error.errno, error.strerror)))
        for fd in fds:
            os.close(fd)

    def _start(self, order: bytes, fds: list[int]) -> None:
        pid = next(iter(self._idle()), 0) or self._fork_guard()
        post = self._posts[pid]
        os.kill(pid, signal.SIGCONT)
        data = b"".join(fd.to_bytes(4, sys.byteorder) for fd in fds)
        post.line.sendmsg([order], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, data)])
        post.tag, post.stderr = order[:-1], fds.pop(STDERR)

    def _idle(self) -> list[int]:
        return [pid for pid, post in self._posts.items() if not (post.tag or post.is_leaving)]

    def _fork_guard(self) -> int:
        ours, theirs = _socket.socketpair()
        if not (pid := os.fork()):
            try:
                _be_guard(theirs)
            finally:
                os._exit(1)
        theirs.close()
        self._posts[pid] = _Post(ours)
        self._poller.register(ours, select.POLLIN)
        return pid

    def _hear(self, post: _Post) -> None:
        try:
            has_finished = post.line.recv(1)
        except ConnectionError:
            has_finished = b""
        if has_finished:
            post.end_child()
        if not has_finished or len(self._idle()) > _MOST_IDLE:
            self._dismiss(post)

    def _dismiss(self, post: _Post) -> None:
        """Close the line to a guard, which then exits as soon as it has no child."""
        if not post.is_leaving:
            post.is_leaving = True
            self._poller.unregister(post.line)
            post.line.close()

    def _reap(self, flags: int) -> None:
        while self._posts:
            pid, status = os.waitpid(-1, flags)
            if not pid:
                return
            if status:  # a guard that was killed has left its program's processes to us
                while orphans := kill_children(spared=self._posts):
                    for orphan in orphans:
                        os.waitpid(orphan, 0)
            if post := self._posts.pop(pid, None):
                self._dismiss(post)
                post.end_child()


def _be_guard(line: _socket.socket) -> None:
    os.setsid()
    signal.set_wakeup_fd(-1)
    for fd in map(int, os.listdir("/dev/fd")):
        if fd > 2 and fd != line.fileno():
            os.closerange(fd, fd + 1)  # which allows that the listing's own is closed already
    silence_streams(0, 1, 2)
    guard = Guard()
    try:
        while (received := _receive(line))[0]:
            guard.serve(received[0][:-1], received[1])
            line.send(b".")
    except ConnectionError:  # it has been dismissed
        pass
    os._exit(0)


def _receive(line: _socket.socket) -> tuple[bytes, list[int]]:
    order, parts, _, _ = line.recvmsg(TAG_BYTES + 1, _socket.CMSG_SPACE(4 * FDS))
    fds = [fd for *_, data in parts for fd in memoryview(data).cast("i")]
    for fd in fds:
        os.set_inheritable(fd, False)
    return order, fds


def main() -> None:
    os.chdir("/")
    _Supervisor(_socket.socket(fileno=0)).serve()
    os._exit(0)  # the host is waiting, and there is nothing to tidy
