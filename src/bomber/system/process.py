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

from bomber._core import Channel, Timer
from bomber.errors import ProtocolError
from bomber.system.installation import own_command
from bomber.system.reactor import READ, WRITE, Reactor
from bomber.system.resources import program_limits
from bomber.system.supervisor import PATIENCE_SECONDS, supervisor

USUAL_OUTPUT = 1023

_CHUNK = 1 << 16
_LARGEST_PIPE = 1 << 20
_FLOOD_PAUSE = 0.001  # between reads of a log that is past its cap, to leave the host's core free


def start_own_module(
    module: str,
    argument: str,
    fd: int,
    environment: Mapping[str, str] | None = None,
    stdout: int = subprocess.DEVNULL,
) -> subprocess.Popen[bytes]:
    """A worker of our own, which inherits `fd`. It needs no guard, since it ends with its stdin."""
    return subprocess.Popen(
        [*own_command(module), argument],
        stdin=subprocess.PIPE,
        stdout=stdout,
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
        self._is_gone = False  # with all its descendants
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in self._pipes)
        self._gives_output = True
        for fd in (self._stdin, self._stdout, self._stderr):
            os.set_blocking(fd, False)
        self._channel = channel = Channel(self._stdout, self._stdin, _CHUNK, USUAL_OUTPUT)
        channel.most_unsent = most_unread
        channel.on_end, channel.on_backlog = self._on_output_end, self._watch_stdin
        # Raises ProtocolError once more than `most_unread` bytes of earlier input lies unread.
        self.write = channel.write
        self.attach(reactor, log, on_output, on_exit)

    def attach(
        self,
        reactor: Reactor,
        log: ProcessLog,
        on_output: Callable[[bytes], None],
        on_exit: Callable[[], None],
    ) -> None:
        """After `detach`, it reports to these."""
        self._reactor, self._log, self._on_output, self._on_exit = reactor, log, on_output, on_exit
        channel = self._channel
        channel.feed = channel.on_excess = on_output
        channel.on_refusal = None
        channel.tap_write, channel.tap_read = log.tracer("<"), log.tracer(">")
        self._kill_timer = Timer(reactor, self._kill_overdue)
        self._log_timer = Timer(reactor, self._watch_stderr)
        self.resume_output()
        self._watch_stderr()

    def detach(self) -> None:
        """Leave it running, with nobody to hear it."""
        self._kill_timer.discard()
        self._log_timer.discard()
        for pipe in self._pipes:
            if not pipe.closed:
                self._reactor.forget(pipe.fileno())

    def feed_directly(
        self, read: Callable[[bytes], None], on_refusal: Callable[[ProtocolError], None]
    ) -> None:
        """Up to USUAL_OUTPUT bytes after each write go to `read`, and not to `on_output`."""
        self._channel.feed, self._channel.on_refusal = read, on_refusal

    def has_read(self) -> bool:
        """Whether it has taken any of its input. Ask before `stop`."""
        waiting = fcntl.ioctl(self._stdin, termios.FIONREAD, bytes(4))
        return int.from_bytes(waiting, sys.byteorder) < self._channel.written

    def pause_output(self) -> None:
        self._reactor.forget(self._stdout)

    def resume_output(self) -> None:
        if self._gives_output:
            self._reactor.watch(self._stdout, READ, self._channel.on_ready)

    def stop(self, grace: float) -> None:
        """End its input, and kill it unless it exits within `grace` seconds."""
        self._channel.takes_writes = False
        if not self._channel.unsent:
            self._close_stdin()
        if not self.killed:
            self._kill_timer.set(min(self._kill_timer.when, monotonic() + grace))

    def kill(self) -> None:
        if not self._is_gone and not self.killed:
            self.killed = True
            self._guard.send_signal(signal.SIGTERM)
            self._guard.send_signal(signal.SIGCONT)  # in case the program stopped its guard
            self._kill_timer.set(monotonic() + PATIENCE_SECONDS)

    def see_off(self, farewell: bytes) -> None:
        """For one that is detached: ask it to exit, and end its input."""
        with suppress(OSError):
            os.write(self._stdin, farewell)
        self._close_stdin()

    def close(self) -> None:
        """Kill it if it still runs, wait until it is gone, and free its pipes."""
        with self._resources:
            self.kill()
            self.detach()
            self._channel.close()
            if not self.await_end():
                self._guard.send_signal(signal.SIGKILL)
                self.await_end()

    @property
    def is_idle(self) -> bool:
        """Whether it runs, can be talked to, and has been given all its input."""
        channel = self._channel
        is_open = self._gives_output and channel.takes_writes
        return is_open and not (self._is_gone or self.killed or channel.unsent)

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

    def await_end(self, seconds: float = PATIENCE_SECONDS) -> bool:
        """Whether the guard and all that it guarded ended in time."""
        deadline, poller = monotonic() + seconds, select.poll()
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

    def _watch_stdin(self) -> None:
        self._reactor.watch(self._stdin, WRITE, self._write_unread)

    def _write_unread(self, events: int) -> None:
        channel = self._channel
        try:
            channel.flush()
        except BrokenPipeError:
            channel.unsent.clear()  # its exit or its missed deadline will be the fault
        if not channel.unsent:
            self._reactor.forget(self._stdin)
            if not channel.takes_writes:
                self._close_stdin()

    def _close_stdin(self) -> None:
        if not self._pipes[0].closed:
            self._reactor.forget(self._stdin)
            self._pipes[0].close()

    def _on_output_end(self, failed: bool = False) -> None:
        self._gives_output = False
        self.pause_output()
        self._on_output(b"")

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
            self._channel.drain()
        if self._gives_output:
            self._on_output_end()
        self.exit_code = exit_code
        self._on_exit()
