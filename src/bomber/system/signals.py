"""Keeps Ctrl-C out of a step that must not be left half done."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_T = TypeVar("_T")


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

    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, on_ctrl_c)
    try:
        yield whole_step
    finally:
        signal.signal(signal.SIGINT, usual)
