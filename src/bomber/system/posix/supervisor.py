"""The host's end of the supervisor, whose own program is guards.py."""

import atexit
import marshal
import os
import resource
import select
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from errno import ECHILD
from io import FileIO
from threading import RLock
from typing import TYPE_CHECKING, NamedTuple

from bomber.system import start
from bomber.system.installation import quick_command
from bomber.system.piped import PATIENCE_SECONDS
from bomber.system.posix import guards

if TYPE_CHECKING:
    from bomber.system.posix.guard import Description

assert sys.platform != "win32"

# Taken at import: a caller may later set PYTHONHOME, or the like, for its bots.
_OWN_ENVIRONMENT = dict(os.environ)
_DIRECTORY = os.O_DIRECTORY | getattr(os, "O_PATH", os.O_RDONLY)


class _SupervisorProcess:
    def __init__(self) -> None:
        self.file_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        self._orders, theirs = socket.socketpair()
        with theirs, ExitStack() as undo:
            undo.enter_context(self._orders).settimeout(PATIENCE_SECONDS)
            try:
                self._process = subprocess.Popen(
                    quick_command(guards.__name__),
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    env=_OWN_ENVIRONMENT,
                    start_new_session=True,
                )
            except OSError as error:
                raise ChildProcessError(ECHILD, f"no supervisor: {error.strerror}") from None
            undo.pop_all()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def order(self, tag: bytes, what: int, fds: Sequence[int] = ()) -> None:
        self._process.send_signal(signal.SIGCONT)  # in case a program stopped it
        socket.send_fds(self._orders, [tag + bytes([what])], fds)

    def close(self) -> None:
        self._process.send_signal(signal.SIGCONT)
        with self._orders, suppress(OSError):
            self._orders.shutdown(socket.SHUT_WR)
            self._orders.recv(1)  # returns when it has exited
        self._process.kill()
        self._process.wait()


class Guard(NamedTuple):
    """The parent of one running program."""

    pid: int
    program: int  # its pid, and that of its process group
    tag: bytes
    parent: _SupervisorProcess

    def send_signal(self, number: int) -> None:
        try:
            self.parent.order(self.tag, number)
        except OSError:  # the supervisor was killed
            with suppress(OSError):
                os.kill(self.pid, number)


class _SharedSupervisor:
    """The host's one supervisor. It runs only while held, so the API leaves no process behind.

    A command keeps it until the exit, since it often starts programs one after another.
    """

    def __init__(self) -> None:
        self._lock = RLock()
        self._holders = 0
        self._running: _SupervisorProcess | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep the supervisor running, so that several games share the cost of its start."""
        with self._lock:
            running = self._running
            if running and running.file_limit != resource.getrlimit(resource.RLIMIT_NOFILE):
                self.stop_if_unheld()  # it needs the raised limit too
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not start.is_command:
                    self.stop_if_unheld()

    def start_child(
        self, description: "Description", cwd: str | None, streams: Sequence[int]
    ) -> Guard:
        """Start a program under a guard, and return once it runs. OSError says why it cannot."""
        with ExitStack() as cleanup:
            with self._lock:
                if not self._running or not self._running.is_alive:
                    self._stop()
                    self._running = _SupervisorProcess()
                running, tag = self._running, os.urandom(guards.TAG_BYTES)
            directory = os.open(cwd or ".", _DIRECTORY)
            cleanup.callback(os.close, directory)
            # Not a socket: macOS may shut one that no process holds while it is being passed on.
            with ExitStack() as theirs:
                source, sink = os.pipe()
                theirs.callback(os.close, source)
                request = cleanup.enter_context(FileIO(sink, "w"))
                answers, their_answers = os.pipe()
                theirs.callback(os.close, their_answers)
                cleanup.callback(os.close, answers)
                what = guards.START_CONFINED if description[-2] else guards.START
                running.order(tag, what, [*streams, directory, source, their_answers])
            _send(request, marshal.dumps(description))
            answer = os.read(answers, 4096) if _is_ready(answers, select.POLLIN) else b""
        if not answer:
            raise ChildProcessError(ECHILD, "the supervisor did not answer")
        first, second = marshal.loads(answer)
        if isinstance(second, str):
            raise OSError(first, second)
        return Guard(first, second, tag, running)

    def stop_if_unheld(self) -> None:
        with self._lock:
            if not self._holders:
                self._stop()

    def _stop(self) -> None:
        running, self._running = self._running, None
        if running:
            running.close()


def _send(pipe: FileIO, data: bytes) -> None:
    """Write `data` and close the pipe. If that fails, the answer or its absence says why."""
    os.set_blocking(pipe.fileno(), False)
    with pipe, suppress(BrokenPipeError):
        while (data := data[pipe.write(data) or 0 :]) and _is_ready(pipe.fileno(), select.POLLOUT):
            pass


def _is_ready(fd: int, event: int) -> bool:
    """Wait for a guard, but not for ever, since a program can stop it."""
    poller = select.poll()
    poller.register(fd, event)
    return bool(poller.poll(1000 * PATIENCE_SECONDS))


shared = _SharedSupervisor()
atexit.register(shared.stop_if_unheld)
# A forked copy of the host must start a supervisor of its own.
os.register_at_fork(after_in_child=lambda: _SharedSupervisor.__init__(shared))
