"""A child process on Linux or macOS, under a guard."""

import fcntl
import os
import select
import signal
import sys
import termios
from contextlib import ExitStack, suppress
from time import perf_counter

from bomber.system.piped import CHUNK, PATIENCE_SECONDS, Launch, PipedProcess
from bomber.system.posix import limits, supervisor
from bomber.system.reactor import READ

assert sys.platform != "win32"

_LARGEST_PIPE = 1 << 20


class PosixProcess(PipedProcess):
    _KILLED_CODE = -signal.SIGKILL

    @property
    def was_killed_by_another(self) -> bool:
        # A sandbox or a shell passes a signal on as 128 plus its number.
        return not self.killed and self.exit_code in (-signal.SIGKILL, 128 + signal.SIGKILL)

    def has_read(self) -> bool:
        waiting = fcntl.ioctl(self._stdin, termios.FIONREAD, bytes(4))
        return int.from_bytes(waiting, sys.byteorder) < self._channel.written

    def await_end(self, seconds: float = PATIENCE_SECONDS) -> bool:
        deadline, poller = perf_counter() + seconds, select.poll()
        poller.register(self._stderr, READ)
        while not self._is_gone and poller.poll(max(0.0, deadline - perf_counter()) * 1000):
            data = os.read(self._stderr, _LARGEST_PIPE)
            self._is_gone = not data or self._guard.tag in data
            if perf_counter() > deadline:
                break
        return self._is_gone

    def _start(self, launch: Launch, ours: ExitStack) -> None:
        ours.enter_context(supervisor.shared.held())
        with ExitStack() as theirs:
            streams = self._make_pipes(_make_pipe, os.close, ours, theirs)
            command, cwd, variables, memory_mb, tasks = launch
            rlimits = limits.program_limits(memory_mb, tasks)
            self._guard = supervisor.shared.start_child(command, cwd, variables, rlimits, streams)
        self.root_pid = self._guard.pid

    def _terminate(self, by_force: bool) -> None:
        if by_force:
            self._guard.send_signal(signal.SIGKILL)
        else:
            self._guard.send_signal(signal.SIGTERM)
            self._guard.send_signal(signal.SIGCONT)  # in case the program stopped its guard

    def _describe_exit(self, code: int) -> str:
        if code >= 0:
            return f"exited with code {code}"
        names = {known.value: known.name for known in signal.Signals}
        return f"was killed by signal {-code} ({names.get(-code, 'unnamed')})"

    def _read_stderr(self, events: int) -> None:
        try:
            data = os.read(self._stderr, CHUNK)
            if len(data) == CHUNK:  # take the rest too, so that a tag is never cut in two
                with suppress(BlockingIOError):
                    data += os.read(self._stderr, _LARGEST_PIPE)
        except BlockingIOError:
            return
        words, tag, exit_code = data.partition(self._guard.tag)
        if tag or not data:  # with no tag, its guard was killed
            self._log.write(words)
            self._end(int(exit_code) if exit_code.lstrip(b"-").isdigit() else -signal.SIGKILL)
        else:
            self._take_stderr(data)


def _make_pipe(we_write: bool) -> tuple[int, int]:
    reader, writer = os.pipe()
    ours, theirs = (writer, reader) if we_write else (reader, writer)
    os.set_blocking(ours, False)
    return ours, theirs
