"""The user's terminal: whether someone is at it, and taking it over for a game."""

import os
import re
import signal
import sys
import termios
import tty
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from bomber.errors import InputError

_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"  # the other screen, no cursor, no wrapping
_LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l"
_KEY = re.compile(r"\x1b[\[O][0-9;]*[@-~]|.", re.DOTALL)
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}


REDRAW_SIGNALS = (signal.SIGWINCH, signal.SIGCONT)


def is_attended() -> bool:
    return os.isatty(0) and sys.stderr.isatty()


def has_screen() -> bool:
    """Whether a browser could open here."""
    return sys.platform == "darwin" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())


@contextmanager
def whole_screen() -> Iterator[None]:
    if not (os.isatty(0) and os.isatty(1)):
        raise InputError("--terminal needs a terminal for both input and output")
    found = termios.tcgetattr(0)

    def take() -> None:
        tty.setcbreak(0)
        _write(_ENTER)

    def give_back() -> None:
        with suppress(OSError, termios.error):  # the terminal may be gone
            _write(_LEAVE)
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


def draw(lines: Sequence[str]) -> None:
    height = os.get_terminal_size().lines or len(lines)
    _write("\x1b[H" + "\x1b[K\n".join(lines[:height]) + "\x1b[J")


def read_keys() -> list[str]:
    """Characters in lower case, and arrows by name. The end of input is `q`."""
    keys = _KEY.findall(os.read(0, 256).decode(errors="replace")) or ["q"]
    return [_ARROWS.get(key[-1], "") if len(key) > 1 else key.lower() for key in keys]


def _write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()
