"""The host's end of the supervisor, whose own program is guard.py."""

import marshal
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from errno import ECHILD
from threading import RLock
from typing import NamedTuple

from bomber.system.installation import IS_EXECUTABLE, own_command
from bomber.system.piped import PATIENCE_SECONDS
from bomber.system.posix import guard

assert sys.platform != "win32"

# Taken at import: a caller may later set PYTHONHOME, or the like, for its bots.
_OWN_ENVIRONMENT = dict(os.environ)
_DIRECTORY = os.O_DIRECTORY | getattr(os, "O_PATH", os.O_RDONLY)


class _SupervisorProcess:
    def __init__(self) -> None:
        command = (
            own_command(guard.__name__)
            if IS_EXECUTABLE
            else (sys.executable, "-P", "-S", guard.__file__)
        )
        self._orders, theirs = socket.socketpair()
        with theirs, ExitStack() as undo:
            undo.enter_context(self._orders).settimeout(PATIENCE_SECONDS)
            try:
                self._process = subprocess.Popen(
                    command,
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
    tag: bytes
    parent: _SupervisorProcess

    def send_signal(self, number: int) -> None:
        try:
            self.parent.order(self.tag, number)
        except OSError:  # the supervisor was killed
            with suppress(OSError):
                os.kill(self.pid, number)


class _SharedSupervisor:
    """Runs only while it is held, so that a caller of the API is left no process."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._holders = 0
        self._running: _SupervisorProcess | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold it across several games, and they share the cost of its start."""
        with self._lock:
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._stop()

    def start_child(
        self,
        command: Sequence[str],
        cwd: str | None,
        variables: Mapping[str, str],
        limits: Sequence[tuple[int, int]],
        streams: Sequence[int],
    ) -> Guard:
        """Returns once the program runs. OSError says why it cannot. `limits` are rlimits."""
        with ExitStack() as cleanup:
            with self._lock:
                if not self._running or not self._running.is_alive:
                    self._stop()
                    self._running = _SupervisorProcess()
                running, tag = self._running, os.urandom(guard.TAG_BYTES)
            directory = os.open(cwd or ".", _DIRECTORY)
            cleanup.callback(os.close, directory)
            ours, theirs = map(cleanup.enter_context, socket.socketpair())
            running.order(tag, guard.START, [*streams, directory, theirs.fileno()])
            theirs.close()
            ours.settimeout(PATIENCE_SECONDS)
            ours.sendall(_description(command, variables, limits))
            ours.shutdown(socket.SHUT_WR)
            answer = b""
            with suppress(TimeoutError):  # a program can stop its guard, which keeps this open
                while part := ours.recv(32):
                    answer += part
        pid, _, error = answer.partition(b"!")
        if error:
            raise OSError(int(error), os.strerror(int(error)))
        if not pid:
            raise ChildProcessError(ECHILD, "the supervisor did not answer")
        return Guard(int(pid), tag, running)

    def _stop(self) -> None:
        running, self._running = self._running, None
        if running:
            running.close()


def _description(
    command: Sequence[str], variables: Mapping[str, str], limits: Sequence[tuple[int, int]]
) -> bytes:
    environment = dict(os.environb)
    environment |= {name.encode(): value.encode() for name, value in variables.items()}
    folders = [""] if os.sep in command[0] else os.get_exec_path()
    paths = [os.fsencode(os.path.join(folder, command[0])) for folder in folders]
    return marshal.dumps((paths, list(map(os.fsencode, command)), environment, list(limits)))


shared = _SharedSupervisor()
# A forked copy of the host must start a supervisor of its own.
os.register_at_fork(after_in_child=lambda: _SharedSupervisor.__init__(shared))
