"""Breaks off what other threads are waiting for, as Ctrl-C does for the main thread."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event


class Stopped(BaseException):
    """The thread's alarm has rung."""


class Alarm:
    def __init__(self) -> None:
        self.rung = Event()
        self.socket, self._other_end = socket.socketpair()  # readable once it has rung

    @contextmanager
    def heard(self) -> Iterator[None]:
        """Within it, this thread's reactors and pauses raise Stopped once the alarm has rung."""
        token = thread_alarm.set(self)
        try:
            yield
        finally:
            thread_alarm.reset(token)

    def ring(self) -> None:
        self.rung.set()
        self._other_end.close()

    def close(self) -> None:
        self._other_end.close()
        self.socket.close()


thread_alarm: ContextVar[Alarm | None] = ContextVar("thread_alarm", default=None)


def check_alarm(events: int = 0) -> None:
    if (alarm := thread_alarm.get()) and alarm.rung.is_set():
        raise Stopped


def pause(seconds: float) -> None:
    alarm = thread_alarm.get()
    (alarm.rung.wait if alarm else time.sleep)(seconds)
    check_alarm()
