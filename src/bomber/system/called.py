"""Calls into a process of bomber's own, for code that may hang or crash.

A message is its length, then a value in `marshal`'s format, and each request gets one answer. The
child marks the steps that have a time limit in a `Heartbeat`, which the host looks at while it
waits. A child that crashes, or is overdue, writes its Python stack in place of an answer.
"""

import codecs
import faulthandler
import marshal
import os
import re
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from math import inf
from time import perf_counter
from typing import Any, NoReturn

from bomber._core import Timer
from bomber.errors import HostError
from bomber.system.heartbeat import Heartbeat
from bomber.system.installation import own_command
from bomber.system.process import Process
from bomber.system.reactor import Reactor
from bomber.system.signals import exit_on_signals, notice_stops

_HEAD = 4  # bytes that give a message's length
_LOOK_SECONDS = 0.05
_STACK_SECONDS = 0.2  # for a child that is overdue to write its stack
_EXIT_SECONDS = 0.5
_FRAME = re.compile(rb'^  File "(.*)", line (\d+) in ', re.MULTILINE)


class CallError(Exception):
    """The child is gone without an answer. The message completes "It ..."."""

    is_overdue = False
    was_killed_untimed = False  # by someone else, and outside the steps that have a limit
    note: Any = None  # the last in its heartbeat
    stack = b""

    def line_in(self, file: str) -> int | None:
        """The deepest line of `file` that the child was running, if it could tell."""
        name = file.encode("ascii", "backslashreplace")
        return next((int(line) for path, line in _FRAME.findall(self.stack) if path == name), None)


class _WaitEndedError(Exception):
    """Leaves the reactor's loop. `Reactor.stop` would do that only once."""


class _Prints:
    """Passes the child's stderr on to ours."""

    full = False

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def write(self, data: bytes) -> None:
        if data and sys.stderr:
            sys.stderr.write(self._decoder.decode(data))

    def tracer(self, arrow: str) -> None:
        return None


class CalledProcess:
    """The host's end. The child and all that it starts end with the host."""

    def __init__(self, module: str, memory_mb: int) -> None:
        """Start `module`, one of ours that serves a `Caller`. Its children inherit `memory_mb`."""
        self.is_open = True
        self._unread = bytearray()
        self._pid = 0
        with ExitStack() as resources, ExitStack() as start:
            name = Heartbeat.new_name(until=start)
            self._heartbeat = Heartbeat(name)
            resources.callback(self._heartbeat.close)
            self._reactor = reactor = Reactor()
            resources.callback(reactor.close)
            self._look_timer = Timer(reactor, self._look)
            # A timer runs after the round's events, so the child's prints come before its answer.
            self._leave = Timer(reactor, _end_wait)
            self._process = Process(
                reactor,
                (*own_command(module), name),
                None,
                _Prints(),
                self._on_output,
                lambda: self._leave.set(0),
                memory_mb=memory_mb,
                is_host=True,
            )
            resources.callback(self._process.close)
            self._resources = resources.pop_all()
            try:
                self._pid = self._wait(0)
            except CallError as error:
                raise HostError(f"the host could not start {module}: it {error}") from None

    def call(self, request: object, limit_ms: int) -> Any:
        """The child's answer. Any failure closes it. The limit is on each step; 0 is none."""
        self._process.write(_message(request))
        return self._wait(limit_ms)

    def is_running(self) -> bool:
        """Whether the child can take a call. Something may have killed it since the last."""
        self._look_timer.when = inf
        self._leave.set(0)
        with suppress(_WaitEndedError):
            self._reactor.run()
        return self._process.is_idle and not self._unread

    def close(self, may_tidy: bool = True) -> None:
        """End the child. If it `may_tidy`, it gets a moment to flush files and end its programs."""
        was_open, self.is_open = self.is_open, False
        with self._resources:
            if was_open and may_tidy and self._process.is_idle:
                self._process.detach()
                self._process.see_off(b"")
                self._process.await_end(_EXIT_SECONDS)

    def _wait(self, limit_ms: int) -> Any:
        self._answer: Any = None
        self._limit = limit_ms / 1000 or inf
        self._step, self._spent, self._is_overdue = 0, 0.0, False
        self._looked_at = perf_counter()
        self._look_timer.set(self._looked_at + _LOOK_SECONDS)
        try:
            self._reactor.run()
        except _WaitEndedError:
            pass
        except BaseException:
            if sys.platform != "win32":
                self._signal(signal.SIGTERM)
            self.close()
            raise
        if self._answer is not None and not self._is_overdue:
            return self._answer
        error = CallError(
            f"did not return in {limit_ms:,} ms"
            if self._is_overdue
            else self._process.describe_end()
        )
        error.is_overdue, error.stack = self._is_overdue, bytes(self._unread)
        error.was_killed_untimed = self._process.was_killed_by_another and not self._heartbeat.step
        error.note = self._heartbeat.read_note()
        self.close(may_tidy=False)
        raise error

    def _on_output(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        # The first letters of a stack read as a length of gigabytes, so a stack stays unread.
        if len(unread) >= (end := _HEAD + int.from_bytes(unread[:_HEAD])):
            self._answer = marshal.loads(unread[_HEAD:end])
            del unread[:end]
            self._leave.set(0)

    def _look(self) -> None:
        now, step = perf_counter(), self._heartbeat.step
        # A look that comes very late shows that the host stood still, which does not count.
        passed = min(now - self._looked_at, 2 * _LOOK_SECONDS)
        self._spent = self._spent + passed if step and step == self._step else 0.0
        self._step, self._looked_at = step, now
        if self._spent < self._limit:
            self._look_timer.set(now + _LOOK_SECONDS)
            return
        self._is_overdue = True
        if sys.platform == "win32":
            self._leave.set(0)
        else:
            self._signal(signal.SIGUSR2)
            self._leave.set(now + _STACK_SECONDS)

    def _signal(self, number: int) -> None:
        if self._pid and self._process.exit_code is None:
            with suppress(ProcessLookupError):
                os.kill(self._pid, number)


class Caller:
    """The child's end. Other code then finds stdin empty, and its prints go to stderr."""

    def __init__(self) -> None:
        self.heartbeat = Heartbeat(sys.argv.pop())
        self._requests = open(os.dup(0), "rb")  # noqa: SIM115
        self._answers = os.dup(1)
        with open(os.devnull, "rb") as empty:
            os.dup2(empty.fileno(), 0)
        os.dup2(2, 1)
        for stream in sys.stdout, sys.stderr:
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
        exit_on_signals()
        notice_stops()
        self._write_stack_at_end()

    def serve(self, answer: Callable[[Any], object]) -> None:
        """Answer the host's requests until it goes. `answer` must not return None."""
        with self._requests, suppress(OSError):
            self._send(os.getpid())
            while size := int.from_bytes(self._requests.read(_HEAD)):
                self._send(answer(marshal.loads(self._requests.read(size))))

    def _send(self, value: object) -> None:
        data = _message(value)
        while data:
            data = data[os.write(self._answers, data) :]

    def _write_stack_at_end(self) -> None:
        faulthandler.enable(self._answers, all_threads=False)
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR2, signal.SIG_DFL)  # which ends the process
            faulthandler.register(signal.SIGUSR2, self._answers, all_threads=False, chain=True)
        exit_at_once, pid = os._exit, os.getpid()

        def exit_with_stack(status: int) -> NoReturn:
            if os.getpid() == pid:  # a forked copy ends in this way too
                faulthandler.dump_traceback(self._answers, all_threads=False)
            exit_at_once(status)

        os._exit = exit_with_stack


def _message(value: Any) -> bytes:
    data = marshal.dumps(value)
    return len(data).to_bytes(_HEAD) + data


def _end_wait() -> None:
    raise _WaitEndedError
