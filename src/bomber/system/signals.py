"""The signals that end a command, and how it ends in good order."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_T = TypeVar("_T")

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class SignalExit(SystemExit):
    """The exit that a signal asked for, as against a call of `sys.exit` in a user's game."""


class _Continued:
    at = 0.0  # when this process last went on after being stopped, on the monotonic clock


continued = _Continued()


def notice_stops() -> None:
    """Keep `continued` up to date, so that no bot is charged for a Ctrl-Z."""

    def on_signal(number: int, frame: object) -> None:
        continued.at = time.monotonic()

    signal.signal(signal.SIGCONT, on_signal)


def exit_on_signals() -> None:
    """End with an exception, which runs every `finally`: children end and files close there."""

    def on_signal(number: int, frame: object) -> None:
        raise SignalExit(128 + number)

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, on_signal)


def wait_for_a_signal() -> None:
    """A signal that lands on another thread would not end a wait with no limit."""
    while True:
        time.sleep(0.25)


def exit_when_stdin_ends(grace: float) -> None:
    """For a worker, whose stdin ends when its parent dismisses it or is killed."""
    import threading

    def on_signal(number: int, frame: object) -> None:
        raise SignalExit

    def watch() -> None:
        os.read(0, 1)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        # A search in the core hears no signal until it returns.
        time.sleep(grace)
        os._exit(1)

    signal.signal(signal.SIGTERM, on_signal)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def uninterrupted(step: Callable[[_T], None]) -> Iterator[Callable[[_T], None]]:
    """Gives `step`, made to finish before a Ctrl-C is raised.

    The handler is set once, since setting it for each call would show in games a second.
    """
    is_running = is_pending = False

    def on_ctrl_c(*_: object) -> None:
        nonlocal is_pending
        if not is_running:
            raise KeyboardInterrupt
        is_pending = True

    def whole_step(value: _T) -> None:
        nonlocal is_running
        is_running = True
        try:
            step(value)
        finally:
            is_running = False
        if is_pending:
            raise KeyboardInterrupt

    import threading

    usual = signal.getsignal(signal.SIGINT)
    is_main = threading.current_thread() is threading.main_thread()  # only it hears signals
    if usual is not signal.default_int_handler or not is_main:
        yield step
        return
    signal.signal(signal.SIGINT, on_ctrl_c)
    try:
        yield whole_step
    finally:
        signal.signal(signal.SIGINT, usual)
