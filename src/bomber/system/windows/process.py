"""A child process on Windows, in a job of its own."""

import _winapi
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from itertools import takewhile
from time import perf_counter, sleep

from bomber._core import Channel, Timer
from bomber.system.piped import CHUNK, PATIENCE_SECONDS, Launch, PipedProcess, ProcessLog
from bomber.system.reactor import READ, Reactor
from bomber.system.windows import drives, job, pipes
from bomber.system.windows.commands import NOT_FOUND, launch_of

assert sys.platform == "win32"

_LOOK_SECONDS = 0.001
_FIRST_EXCEPTION = 0xC0000000
_EXCEPTIONS = {
    0xC0000005: "access violation",
    0xC0000017: "out of memory",
    0xC000001D: "illegal instruction",
    0xC000007B: "a DLL is of the wrong kind",
    0xC0000094: "division by zero",
    0xC00000FD: "stack overflow",
    0xC0000135: "a DLL that it needs is not on PATH",
    0xC0000139: "a DLL that it needs is of another version",
    0xC0000374: "heap corruption",
    0xC0000409: "aborted",
}


class WindowsProcess(PipedProcess):
    _KILLED_CODE = job.KILLED

    def attach(
        self,
        reactor: Reactor,
        log: ProcessLog,
        on_output: Callable[[bytes], None],
        on_exit: Callable[[], None],
    ) -> None:
        super().attach(reactor, log, on_output, on_exit)
        self._end_timer = Timer(reactor, self._look_for_end)
        reactor.watch(self._job.process, READ, self._on_program_exit)

    def detach(self) -> None:
        super().detach()
        self._end_timer.discard()
        self._reactor.forget(self._job.process)

    def has_read(self) -> bool:
        return not pipes.is_unread(self._stdin, self._channel.written)

    def await_end(self, seconds: float = PATIENCE_SECONDS) -> bool:
        deadline = perf_counter() + seconds
        while not self._is_gone and perf_counter() < deadline:
            if self._job.exit_code() is not None:
                self._job.kill()
                self._is_gone = self._job.is_empty()
            sleep(0 if self._is_gone else _LOOK_SECONDS)
        return self._is_gone

    def _start(self, launch: Launch, ours: ExitStack) -> None:
        command, variables = launch.command, dict(launch.variables)
        if command[0] == "env":  # Windows has no such program
            settings = list(takewhile(lambda word: "=" in word, command[1:]))
            variables.update(setting.partition("=")[::2] for setting in settings)
            command = command[1 + len(settings) :] or command
        # The wire is UTF-8, whatever the machine's code page.
        environment = {"PYTHONIOENCODING": "utf-8", **os.environ, **variables}
        with ExitStack() as theirs:
            streams = self._make_pipes(pipes.make_pipe, _winapi.CloseHandle, ours, theirs)
            cwd = os.path.abspath(launch.cwd or ".")
            if os.path.basename(launch_of(command, cwd)[0]).lower() == "cmd.exe":
                cwd = drives.with_drive_letter(cwd)
            self._job = job.Job(
                *launch_of(command, cwd), cwd, environment, streams, launch.memory_mb
            )
        ours.callback(self._job.close)
        self._errors = errors = Channel(self._stderr, -1, CHUNK, 0)
        errors.on_excess = self._take_stderr
        errors.on_end = lambda failed: self._reactor.forget(self._stderr)
        ours.callback(errors.close)

    def _terminate(self, by_force: bool) -> None:
        self._job.kill()

    def _describe_exit(self, code: int) -> str:
        if code in _EXCEPTIONS:
            return f"ended with exception 0x{code:X} ({_EXCEPTIONS[code]})"
        if code == NOT_FOUND:
            return f"exited with code {code} (a program was not found)"
        signed = code - (1 << 32)
        return f"exited with code {signed if signed > -256 else _number(code)}"

    def _read_stderr(self, events: int) -> None:
        self._errors.on_ready(events)

    def _on_program_exit(self, events: int) -> None:
        self._reactor.forget(self._job.process)
        self._job.kill()
        self._given_up_at = perf_counter() + PATIENCE_SECONDS
        self._look_for_end()

    def _look_for_end(self) -> None:
        if self._is_gone:
            return
        if self._job.is_empty() or perf_counter() > self._given_up_at:
            self._errors.drain()
            self._end(self._job.exit_code() or 0)
        else:
            self._end_timer.set(perf_counter() + _LOOK_SECONDS)


def _number(code: int) -> str:
    return f"0x{code:X}" if code >= _FIRST_EXCEPTION else str(code)
