"""The one way to run a child process: guarded, and with pipes that never block the host."""

import fcntl
import os
import select
import signal
import subprocess
import sys
import termios
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from io import FileIO
from time import monotonic
from typing import Protocol

from bomber.errors import ProtocolError
from bomber.system.installation import own_command
from bomber.system.reactor import READ, WRITE, Reactor, Timer
from bomber.system.resources import program_limits
from bomber.system.supervisor import PATIENCE_SECONDS, supervisor

_CHUNK = 1 << 16
_LARGEST_PIPE = 1 << 20
_FLOOD_PAUSE = 0.001  # between reads of a log that is past its cap, to leave the host's core free


def start_own_module(
    module: str, argument: str, fd: int, environment: Mapping[str, str] | None = None
) -> subprocess.Popen[bytes]:
    """A worker of our own, which inherits `fd`. It needs no guard, since it ends with its stdin."""
    return subprocess.Popen(
        [*own_command(module), argument],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        pass_fds=[fd],
        env=environment,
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
        tasks: int = 0,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        with ExitStack() as ours, ExitStack() as theirs:
            ours.enter_context(supervisor.held())
            self._pipes, streams = [], []
            for we_write in (True, False, False):
                reader, writer = os.pipe()
                our_end, their_end = (writer, reader) if we_write else (reader, writer)
                theirs.callback(os.close, their_end)
                self._pipes.append(ours.enter_context(FileIO(our_end, "w" if we_write else "r")))
                streams.append(their_end)
            limits = program_limits(memory_mb, tasks)
            self._guard = supervisor.start_child(command, cwd, variables or {}, limits, streams)
            self._resources = ours.pop_all()
        self.exit_code: int | None = None
        self.killed = False
        self.guard_pid = self._guard.pid
        self._written = 0
        self._is_gone = False  # with all its descendants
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
        self._written += sent
        if sent < len(data):
            self._unread += data[sent:]
            self._reactor.watch(self._stdin, WRITE, self._write_unread)

    def has_read(self) -> bool:
        """Whether it has taken any of its input. Ask before `stop`."""
        waiting = fcntl.ioctl(self._stdin, termios.FIONREAD, bytes(4))
        return int.from_bytes(waiting, sys.byteorder) < self._written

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
        if not self._is_gone and not self.killed:
            self.killed = True
            self._guard.send_signal(signal.SIGTERM)
            self._guard.send_signal(signal.SIGCONT)  # in case the program stopped its guard
            self._kill_timer.set(monotonic() + PATIENCE_SECONDS)

    def close(self) -> None:
        """Kill it if it still runs, wait until it is gone, and free its pipes."""
        with self._resources:
            self.kill()
            self._kill_timer.discard()
            self._log_timer.discard()
            if not self._await_guard():
                self._guard.send_signal(signal.SIGKILL)
                self._await_guard()
            self._close_stdin()
            self._reactor.forget(self._stdout)
            self._reactor.forget(self._stderr)

    @property
    def was_killed_by_another(self) -> bool:
        # A sandbox or a shell passes a signal on as 128 plus its number.
        return not self.killed and self.exit_code in (-signal.SIGKILL, 128 + signal.SIGKILL)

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
        deadline, poller = monotonic() + PATIENCE_SECONDS, select.poll()
        poller.register(self._stderr, READ)
        while not self._is_gone and poller.poll(max(0.0, deadline - monotonic()) * 1000):
            data = os.read(self._stderr, _LARGEST_PIPE)
            self._is_gone = not data or self._guard.tag in data
            if monotonic() > deadline:
                break
        return self._is_gone

    def _kill_overdue(self) -> None:
        if not self.killed:
            self.kill()
        elif not self._is_gone:
            self._guard.send_signal(signal.SIGKILL)
            self._end(-signal.SIGKILL)

    def _write_unread(self, events: int) -> None:
        try:
            sent = os.write(self._stdin, self._unread)
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unread.clear()  # its exit or its missed deadline will be the fault
        else:
            self._written += sent
            del self._unread[:sent]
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
        if not self._is_gone:
            self._reactor.watch(self._stderr, READ, self._read_stderr)

    def _read_stderr(self, events: int) -> None:
        try:
            data = os.read(self._stderr, _CHUNK)
            if len(data) == _CHUNK:  # take the rest too, so that a tag is never cut in two
                with suppress(BlockingIOError):
                    data += os.read(self._stderr, _LARGEST_PIPE)
        except BlockingIOError:
            return
        words, tag, exit_code = data.partition(self._guard.tag)
        self._log.write(words)
        if tag or not data:  # with no tag, its guard was killed
            self._end(int(exit_code) if exit_code.lstrip(b"-").isdigit() else -signal.SIGKILL)
        elif self._log.full and len(data) > _CHUNK // 16:
            self._reactor.forget(self._stderr)
            self._log_timer.set(monotonic() + _FLOOD_PAUSE)

    def _end(self, exit_code: int) -> None:
        self._is_gone = True
        self._reactor.forget(self._stderr)
        if self._gives_output:
            self._read_stdout(READ, _LARGEST_PIPE)
        if self._gives_output:
            self._gives_output = False
            self.pause_output()
            self._on_output(b"")
        self.exit_code = exit_code
        self._on_exit()
