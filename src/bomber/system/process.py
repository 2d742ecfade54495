"""The one way to run a child process: guarded, and with pipes that never block the host."""

import os
import signal
import socket
import subprocess
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from io import FileIO
from time import monotonic
from typing import Protocol

from bomber.errors import ProtocolError
from bomber.system.installation import own_command
from bomber.system.reactor import READ, WRITE, Reactor, Timer
from bomber.system.supervisor import PATIENCE_SECONDS, supervisor

_CHUNK = 1 << 16
_LARGEST_PIPE = 1 << 20
_FLOOD_PAUSE = 0.001  # between reads of a log that is past its cap, to leave the host's core free


def start_own_module(module: str, argument: str, fd: int) -> subprocess.Popen[bytes]:
    """A worker of our own, which inherits `fd`. It needs no guard, since it ends with its stdin."""
    return subprocess.Popen(
        [*own_command(module), argument],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        pass_fds=[fd],
        start_new_session=True,  # Ctrl-C reaches it only through us
    )


class ProcessLog(Protocol):
    """Takes a program's stderr."""

    full: bool  # whether it shows no more

    def write(self, data: bytes) -> None: ...
    def tracer(self, arrow: str) -> Callable[[bytes], None] | None:
        """What hears the program's stdin (`<`) or stdout (`>`), if anything does."""


class Process:
    """A running program. Raises OSError if it cannot start.

    `on_output` gets what it writes to stdout, then b"" at the end. `on_exit` is called once it
    and all its descendants are gone, after the last of its output.
    """

    def __init__(
        self,
        reactor: Reactor,
        command: Sequence[str],
        cwd: str | None,
        log: ProcessLog,
        on_output: Callable[[bytes], None],
        on_exit: Callable[[], None],
        *,
        most_unread: int = 0,
        memory_mb: int = 0,
    ) -> None:
        with ExitStack() as ours, ExitStack() as theirs:
            ours.enter_context(supervisor.held())
            self._lifeline, guard_end = socket.socketpair()
            ours.enter_context(self._lifeline)
            theirs.enter_context(guard_end)
            self._pipes, streams = [], []
            for we_write in (True, False, False):
                reader, writer = os.pipe()
                our_end, their_end = (writer, reader) if we_write else (reader, writer)
                theirs.callback(os.close, their_end)
                self._pipes.append(ours.enter_context(FileIO(our_end, "w" if we_write else "r")))
                streams.append(their_end)
            self._number = supervisor.start_child(
                command, cwd, memory_mb, streams, guard_end.fileno()
            )
            self._resources = ours.pop_all()
        self.exit_code: int | None = None
        self.killed = False
        self._unread = bytearray()  # input that did not fit into its pipe
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in self._pipes)
        self._reactor = reactor
        self._log = log
        self._most_unread = most_unread
        self._on_output = on_output
        self._on_exit = on_exit
        self._trace_input = log.tracer("<")
        self._trace_output = log.tracer(">")
        self._takes_input = self._gives_output = True
        self._kill_timer = Timer(reactor, self._kill_overdue)
        self._log_timer = Timer(reactor, self._watch_stderr)
        for fd in (self._stdin, self._stdout, self._stderr):
            os.set_blocking(fd, False)
        self.resume_output()
        self._watch_stderr()
        reactor.watch(self._lifeline.fileno(), READ, self._read_exit_code)

    def write(self, data: bytes) -> None:
        """Raises ProtocolError once more than `most_unread` bytes of earlier input lies unread."""
        if not self._takes_input:
            return
        if self._trace_input:
            self._trace_input(data)
        if self._unread:
            if len(self._unread) > self._most_unread:
                raise ProtocolError("does not read its input")
            self._unread += data
            return
        try:
            sent = os.write(self._stdin, data)
        except OSError:
            sent = 0
        if sent < len(data):
            self._unread += data[sent:]
            self._reactor.watch(self._stdin, WRITE, self._write_unread)

    def pause_output(self) -> None:
        self._reactor.forget(self._stdout)

    def resume_output(self) -> None:
        if self._gives_output:
            self._reactor.watch(self._stdout, READ, self._read_stdout)

    def stop(self, grace: float) -> None:
        """End its input, and kill it unless it exits within `grace` seconds."""
        self._takes_input = False
        if not self._unread:
            self._close_stdin()
        if not self.killed:
            self._kill_timer.set(min(self._kill_timer.when, monotonic() + grace))

    def kill(self) -> None:
        if self.exit_code is None and not self.killed:
            self.killed = True
            with suppress(OSError):
                self._lifeline.shutdown(socket.SHUT_WR)
            # In case the program stopped its guard.
            supervisor.signal_guard(self._number, signal.SIGCONT)
            self._kill_timer.set(monotonic() + PATIENCE_SECONDS)

    def close(self) -> None:
        """Kill it if it still runs, wait until it is gone, and free its pipes."""
        self.kill()
        supervisor.wake()
        self._kill_timer.discard()
        self._log_timer.discard()
        self._lifeline.settimeout(PATIENCE_SECONDS)
        if not self._await_guard():
            supervisor.signal_guard(self._number, signal.SIGKILL)
            self._await_guard()
        self._close_stdin()
        for fd in (self._stdout, self._stderr, self._lifeline.fileno()):
            self._reactor.forget(fd)
        self._resources.close()

    def describe_end(self) -> str:
        if self.exit_code is None or (self.killed and self.exit_code == -signal.SIGKILL):
            return "closed its stdout"
        if self.exit_code >= 0:
            return f"exited with code {self.exit_code}"
        number = -self.exit_code
        names = {known.value: known.name for known in signal.Signals}
        return f"was killed by signal {number} ({names.get(number, 'unnamed')})"

    def _await_guard(self) -> bool:
        """Whether the guard and all that it guarded ended in time."""
        try:
            while self._lifeline.recv(16):
                pass
        except TimeoutError:
            return False
        return True

    def _kill_overdue(self) -> None:
        if self.killed:
            supervisor.signal_guard(self._number, signal.SIGKILL)
        else:
            self.kill()

    def _write_unread(self, events: int) -> None:
        try:
            del self._unread[: os.write(self._stdin, self._unread)]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unread.clear()  # its exit or its missed deadline will be the fault
        if not self._unread:
            self._reactor.forget(self._stdin)
            if not self._takes_input:
                self._close_stdin()

    def _close_stdin(self) -> None:
        if not self._pipes[0].closed:
            self._reactor.forget(self._stdin)
            self._pipes[0].close()

    def _read_stdout(self, events: int, size: int = _CHUNK) -> None:
        try:
            data = os.read(self._stdout, size)
        except BlockingIOError:
            return
        if not data:
            self._gives_output = False
            self.pause_output()
        elif self._trace_output:
            self._trace_output(data)
        self._on_output(data)

    def _watch_stderr(self) -> None:
        if self.exit_code is None:
            self._reactor.watch(self._stderr, READ, self._read_stderr)

    def _read_stderr(self, events: int, size: int = _CHUNK) -> None:
        try:
            data = os.read(self._stderr, size)
        except BlockingIOError:
            return
        self._log.write(data)
        if not data:
            self._reactor.forget(self._stderr)
        elif self._log.full and len(data) > _CHUNK // 16:
            self._reactor.forget(self._stderr)
            self._log_timer.set(monotonic() + _FLOOD_PAUSE)

    def _read_exit_code(self, events: int) -> None:
        report = self._lifeline.recv(16)
        self._reactor.forget(self._lifeline.fileno())
        self._read_stderr(READ, _LARGEST_PIPE)
        if self._gives_output:
            self._read_stdout(READ, _LARGEST_PIPE)
        if self._gives_output:
            self._gives_output = False
            self.pause_output()
            self._on_output(b"")
        self._reactor.forget(self._stderr)
        self.exit_code = int(report or -signal.SIGKILL)
        self._on_exit()
