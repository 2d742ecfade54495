"""The host's end of the supervisor, whose own program is guard.py."""

import marshal
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from threading import RLock

from bomber.system import guard
from bomber.system.installation import IS_EXECUTABLE, own_command

PATIENCE_SECONDS = 5.0  # with a supervisor or a guard that does not answer

_DIRECTORY = os.O_DIRECTORY | getattr(os, "O_PATH", os.O_RDONLY)


class _Supervisor:
    """Runs only while it is held, so that a caller of the API is left no process."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._holders = 0
        self._numbers = count()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None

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
        memory_mb: int,
        streams: Sequence[int],
        lifeline: int,
    ) -> int:
        """Returns the child's number once its program runs. OSError says why it cannot."""
        with ExitStack() as cleanup:
            directory = os.open(cwd or ".", _DIRECTORY)
            cleanup.callback(os.close, directory)
            ours, theirs = map(cleanup.enter_context, socket.socketpair())
            with self._lock:
                number = next(self._numbers)
                self._start()
                self._order(number, guard.START, [*streams, directory, theirs.fileno(), lifeline])
            theirs.close()
            ours.settimeout(PATIENCE_SECONDS)
            ours.sendall(_description(command, memory_mb))
            ours.shutdown(socket.SHUT_WR)
            with suppress(TimeoutError):  # a program can stop its guard, which then never answers
                if error := ours.recv(16):
                    raise OSError(int(error), os.strerror(int(error)))
        return number

    def signal_guard(self, number: int, signal_number: int) -> None:
        with self._lock, suppress(OSError):
            self._order(number, signal_number, [])

    def wake(self) -> None:
        """Make it go on, in case a program has stopped it."""
        with self._lock:
            if self._running:
                self._running[0].send_signal(signal.SIGCONT)

    def _order(self, number: int, what: int, fds: list[int]) -> None:
        self.wake()
        if self._running:
            order = (number << 8 | what).to_bytes(guard.ORDER_BYTES)
            socket.send_fds(self._running[1], [order], fds)

    def _start(self) -> None:
        if self._running and self._running[0].poll() is None:
            return
        self._stop()
        command = (
            own_command(guard.__name__)
            if IS_EXECUTABLE
            else (sys.executable, "-P", "-S", guard.__file__)
        )
        ours, theirs = socket.socketpair()
        with theirs, ExitStack() as undo:
            undo.enter_context(ours).settimeout(PATIENCE_SECONDS)
            process = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, start_new_session=True
            )
            undo.pop_all()
        self._running = process, ours

    def _stop(self) -> None:
        if self._running:
            (process, orders), self._running = self._running, None
            process.send_signal(signal.SIGCONT)
            with orders, suppress(OSError):
                orders.shutdown(socket.SHUT_WR)
                orders.recv(1)  # returns when it has exited
            process.kill()
            process.wait()


def _description(command: Sequence[str], memory_mb: int) -> bytes:
    # A forgotten flush is the commonest fault of a first bot.
    environment = {**os.environb, b"PYTHONUNBUFFERED": b"1"}
    folders = [""] if os.sep in command[0] else os.get_exec_path()
    paths = [os.fsencode(os.path.join(folder, command[0])) for folder in folders]
    return marshal.dumps((paths, list(map(os.fsencode, command)), environment, memory_mb))


supervisor = _Supervisor()
# A forked copy of the host must start a supervisor of its own.
os.register_at_fork(after_in_child=lambda: _Supervisor.__init__(supervisor))
