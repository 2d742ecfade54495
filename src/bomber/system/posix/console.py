"""The terminal's keys."""

import os
import re
import signal
import sys
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from bomber.system.reactor import READ, Reactor

assert sys.platform != "win32"

REDRAW_SIGNALS = (signal.SIGWINCH, signal.SIGCONT)

_KEY = re.compile(r"\x1b[\[O][0-9;]*[@-~]|.", re.DOTALL)
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}

is_console = os.isatty


@contextmanager
def taking_over(enter: Callable[[], None], leave: Callable[[], None]) -> Iterator[None]:
    """Keys come one at a time. A Ctrl-Z calls `leave` too, and `fg` calls `enter`."""
    found = termios.tcgetattr(0)

    def take() -> None:
        tty.setcbreak(0)
        enter()

    def give_back() -> None:
        with suppress(OSError, termios.error):  # the terminal may be gone
            leave()
            termios.tcsetattr(0, termios.TCSAFLUSH, found)

    def suspend(*_: object) -> None:
        give_back()
        os.kill(os.getpid(), signal.SIGSTOP)
        take()

    with ExitStack() as restore:
        restore.callback(give_back)
        for number, handler in (
            (signal.SIGTSTP, suspend),
            (signal.SIGQUIT, signal.default_int_handler),
        ):
            restore.callback(signal.signal, number, signal.signal(number, handler))
        take()
        yield


def watch_keys(reactor: Reactor, on_keys: Callable[[list[str]], None]) -> None:
    """Give `on_keys` characters in lower case, and arrows by name. The end of input is `q`."""

    def read(events: int) -> None:
        keys = _KEY.findall(os.read(0, 256).decode(errors="replace")) or ["q"]
        on_keys([_ARROWS.get(key[-1], "") if len(key) > 1 else key.lower() for key in keys])

    reactor.watch(0, READ, read)
