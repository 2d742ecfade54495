"""The signals that end a command, and how it ends in good order."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_T = TypeVar("_T")

if sys.platform == "win32":
    _HANG_UP = signal.SIGBREAK  # Ctrl-Break
else:
    _HANG_UP = signal.SIGHUP

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, _HANG_UP)


class SignalExit(SystemExit):
    """The exit that a signal asked for, as against a call of `sys.exit` in a user's game."""


class _Continued:
    at = 0.0  # when this process last went on after being stopped, by `perf_counter`


continued = _Continued()


def notice_stops() -> None:
    """Keep `continued` up to date, so that no bot is charged for a Ctrl-Z."""

    def on_signal(number: int, frame: object) -> None:
        continued.at = time.perf_counter()

    if sys.platform != "win32":
        signal.signal(signal.SIGCONT, on_signal)


def exit_on_signals() -> None:
    """Make SIGTERM and a hang-up raise, so that each `finally` ends children and closes files."""

    def on_signal(number: int, frame: object) -> None:
        raise SignalExit(128 + number)

    for number in (signal.SIGTERM, _HANG_UP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, on_signal)


def wait_for_a_signal(unless: Callable[[], bool] = lambda: False) -> None:
    """Sleep in short steps: a long wait misses a signal on Windows, or one on another thread."""
    while not unless():
        time.sleep(0.25)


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
