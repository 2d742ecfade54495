"""What every system's child process shares: pipes that never block the host, and its end."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from time import perf_counter
from typing import ClassVar, NamedTuple, Protocol

from bomber._core import Channel, Timer
from bomber.errors import ProtocolError
from bomber.system.reactor import READ, WRITE, Reactor
from bomber.system.sandbox.settings import Sandbox

USUAL_OUTPUT = 1023
CHUNK = 1 << 16
PATIENCE_SECONDS = 5.0  # with a program that was killed, or a helper of ours that does not answer
# A forgotten flush is the commonest fault of a first bot.
USUAL_VARIABLES = {"PYTHONUNBUFFERED": "1"}

_FLOOD_PAUSE = 0.001  # between reads of a log that is past its cap, to leave the host's core free


class ProcessLog(Protocol):
    """Takes a program's stderr."""

    @property
    def full(self) -> bool:
        """Whether the log has reached its limit, and shows no more."""

    def write(self, data: bytes) -> None: ...
    def tracer(self, arrow: str) -> Callable[[bytes], None] | None:
        """What hears the program's stdin (`<`) or stdout (`>`), if anything does."""


class Launch(NamedTuple):
    command: Sequence[str]
    cwd: str | None
    variables: Mapping[str, str]
    memory_mb: int = 0  # that each of its processes may allocate
    tasks: int = 0
    sandbox: Sandbox | None = None
    cores: Collection[int] = ()  # none means those of the host
    is_host: bool = False  # whether it is bomber too, whose own guards need a moment to tidy up


class PipedProcess(ABC):
    """A running program. Raises OSError if it cannot start.

    `on_output` gets what it writes to stdout, then b"" at the end. `on_exit` is called once it
    and all its descendants are gone, after the last of its output.
    """

    _KILLED_CODE: ClassVar[int]  # the exit code of one that we killed

    is_frozen = False
    inspected_tasks = 0  # as `inspect` last counted them
    excess = ""  # the limit of its sandbox for which it was ended, if any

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
        sandbox: Sandbox | None = None,
        cores: Collection[int] = (),
        is_host: bool = False,
    ) -> None:
        variables = {**USUAL_VARIABLES, **(variables or {})}
        with ExitStack() as ours:
            self._input = ours.enter_context(ExitStack())
            launch = Launch(command, cwd, variables, memory_mb, tasks, sandbox, cores, is_host)
            self._start(launch, ours)
            self._resources = ours.pop_all()
        self.exit_code: int | None = None
        self.killed = False
        self._is_gone = False  # with all its descendants
        self._takes_input = self._gives_output = True
        self._channel = channel = Channel(self._stdout, self._stdin, CHUNK, USUAL_OUTPUT)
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
        """Have the process report to this reactor, log and callbacks, until `detach`."""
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
        """Stop listening to the process, and leave it running."""
        self._kill_timer.discard()
        self._log_timer.discard()
        self._reactor.forget(self._stdout)
        self._reactor.forget(self._stderr)
        if self._takes_input:
            self._reactor.forget(self._stdin)

    def feed_directly(
        self, read: Callable[[bytes], None], on_refusal: Callable[[ProtocolError], None]
    ) -> None:
        """Up to USUAL_OUTPUT bytes after each write go to `read`, and not to `on_output`."""
        self._channel.feed, self._channel.on_refusal = read, on_refusal

    def pause_output(self) -> None:
        self._reactor.forget(self._stdout)

    def resume_output(self) -> None:
        if self._gives_output:
            self._reactor.watch(self._stdout, READ, self._channel.on_ready)

    def freeze(self) -> None:  # noqa: B027
        """Keep its processes from running, where the system can."""

    def thaw(self) -> None:  # noqa: B027
        """Undo `freeze`."""

    def thaw_again(self) -> None:  # noqa: B027
        """Wake any process that `thaw` has missed."""

    def is_still(self) -> bool:
        """Whether all tasks of a frozen program have stopped. A system call can delay that."""
        return True

    def awaits_input(self) -> bool:
        """Whether it has read all its input, and only waits for more. False if we cannot tell."""
        return False

    def catch_up(self) -> None:
        """Hand the log what the program has written to stderr so far."""
        if not self._is_gone:
            self._read_stderr(READ)

    def inspect(self, cores: Collection[int]) -> int:
        """Count its tasks, bring any back to `cores`, and note them for `freeze`. Only on Linux."""
        raise NotImplementedError

    def stop(self, grace: float) -> None:
        """End its input, and kill it unless it exits within `grace` seconds."""
        self.thaw()
        self._channel.takes_writes = False
        if not self._channel.unsent:
            self._close_stdin()
        if not self.killed:
            self._kill_timer.set(min(self._kill_timer.when, perf_counter() + grace))

    def kill(self) -> None:
        if not self._is_gone and not self.killed:
            self.killed = True
            self._terminate(by_force=False)
            self._kill_timer.set(perf_counter() + PATIENCE_SECONDS)

    def see_off(self, farewell: bytes) -> None:
        """Ask a detached process to exit, with `farewell`, and end its input."""
        channel = self._channel
        channel.tap_write, channel.on_backlog = None, lambda: None
        channel.write(farewell)
        self.thaw()
        self._close_stdin()

    def close(self) -> None:
        """Kill it if it still runs, wait until it is gone, and free its pipes."""
        with self._resources:
            self.kill()
            self.detach()
            self._channel.close()
            if not self.await_end():
                self._terminate(by_force=True)
                self.await_end()

    @property
    def is_idle(self) -> bool:
        """Whether it runs, can be talked to, and has been given all its input."""
        channel = self._channel
        is_open = self._gives_output and channel.takes_writes
        return is_open and not (self._is_gone or self.killed or channel.unsent)

    @property
    def was_killed_by_another(self) -> bool:
        """Whether someone other than bomber killed it. False where the system does not tell."""
        return False

    def describe_end(self) -> str:
        if self.exit_code is None or (self.killed and self.exit_code == self._KILLED_CODE):
            return "closed its stdout"
        return self._describe_exit(self.exit_code)

    @abstractmethod
    def has_read(self) -> bool:
        """Whether it has taken any of its input. Ask before `stop`."""

    @abstractmethod
    def await_end(self, seconds: float = PATIENCE_SECONDS) -> bool:
        """Whether it and all that it started ended in time."""

    @abstractmethod
    def _start(self, launch: Launch, ours: ExitStack) -> None:
        """Start the program, on pipes from `_make_pipes`. `ours` is closed with the process."""

    @abstractmethod
    def _terminate(self, by_force: bool) -> None:
        """Kill the program. `by_force` is for a second try, after the first has not worked."""

    @abstractmethod
    def _describe_exit(self, code: int) -> str: ...

    @abstractmethod
    def _read_stderr(self, events: int) -> None: ...

    def _make_pipes(
        self,
        make_pipe: Callable[[bool], tuple[int, int]],
        close: Callable[[int], None],
        ours: ExitStack,
        theirs: ExitStack,
    ) -> list[int]:
        """Returns the child's ends. `make_pipe` hears whether we write, and gives our end first."""
        ends, streams = [], []
        for we_write in (True, False, False):
            end, stream = make_pipe(we_write)
            (self._input if we_write else ours).callback(close, end)
            theirs.callback(close, stream)
            ends.append(end)
            streams.append(stream)
        self._stdin, self._stdout, self._stderr = ends
        return streams

    def _kill_overdue(self) -> None:
        if not self.killed:
            self.kill()
        elif not self._is_gone:
            self._terminate(by_force=True)
            self._end(self._KILLED_CODE)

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
        if self._takes_input:
            self._takes_input = False
            self._reactor.forget(self._stdin)
            self._input.close()

    def _on_output_end(self, failed: bool = False) -> None:
        self._gives_output = False
        self.pause_output()
        self._on_output(b"")

    def _watch_stderr(self) -> None:
        if not self._is_gone:
            self._reactor.watch(self._stderr, READ, self._read_stderr)

    def _take_stderr(self, data: bytes) -> None:
        self._log.write(data)
        if self._log.full and len(data) > CHUNK // 16:
            self._reactor.forget(self._stderr)
            self._log_timer.set(perf_counter() + _FLOOD_PAUSE)

    def _end(self, exit_code: int) -> None:
        self._is_gone = True
        self._reactor.forget(self._stderr)
        if self._gives_output:
            self._channel.drain()
        if self._gives_output:
            self._on_output_end()
        self.exit_code = exit_code
        self._on_exit()
