"""The user's terminal: whether someone is at it, and taking it over for a game."""

import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager

from bomber.errors import InputError

if sys.platform == "win32":
    from bomber.system.windows import console
else:
    from bomber.system.posix import console

REDRAW_SIGNALS = console.REDRAW_SIGNALS

_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"  # the other screen, no cursor, no wrapping
_LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l"

watch_keys = console.watch_keys


def is_attended() -> bool:
    return console.is_console(0) and console.is_console(2)


def has_screen() -> bool:
    """Whether a browser could open here."""
    return sys.platform in ("darwin", "win32") or bool(
        {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    )


def whole_screen() -> AbstractContextManager[None]:
    if not (console.is_console(0) and console.is_console(1)):
        raise InputError("--terminal needs a terminal for both input and output")
    return console.taking_over(lambda: _write(_ENTER), lambda: _write(_LEAVE))


def draw(lines: Sequence[str]) -> None:
    height = os.get_terminal_size().lines or len(lines)
    _write("\x1b[H" + "\x1b[K\n".join(lines[:height]) + "\x1b[J")


def _write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()
