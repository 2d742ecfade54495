"""The console: its escape sequences and its keys."""

import msvcrt
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ctypes import byref
from ctypes.wintypes import DWORD
from time import perf_counter
from typing import TYPE_CHECKING

from bomber._core import Timer
from bomber.system.windows import calls

if TYPE_CHECKING:
    from bomber.system.reactor import Reactor

assert sys.platform == "win32"

REDRAW_SIGNALS: tuple[int, ...] = ()

_LOOK_SECONDS = 0.01
_VIRTUAL_TERMINAL_PROCESSING = 4
_KEY_PREFIXES = "\x00\xe0"
_ARROWS = {"H": "up", "P": "down", "M": "right", "K": "left"}


def is_console(fd: int) -> bool:
    """Like `os.isatty`, which on Windows is also true of NUL."""
    return _mode(fd) is not None


def allow_escapes(fd: int) -> None:
    if (mode := _mode(fd)) is not None:
        calls.SetConsoleMode(msvcrt.get_osfhandle(fd), mode | _VIRTUAL_TERMINAL_PROCESSING)


@contextmanager
def taking_over(enter: Callable[[], None], leave: Callable[[], None]) -> Iterator[None]:
    enter()
    try:
        yield
    finally:
        leave()
        _read_keys()  # or the shell would get them


def watch_keys(reactor: "Reactor", on_keys: Callable[[list[str]], None]) -> None:
    """Give `on_keys` the keys pressed: characters in lower case, and arrows by name."""

    def look() -> None:
        timer.set(perf_counter() + _LOOK_SECONDS)
        if keys := _read_keys():
            on_keys(keys)

    timer = Timer(reactor, look)
    timer.set(0)


def _read_keys() -> list[str]:
    keys = []
    while msvcrt.kbhit():
        key = msvcrt.getch().decode("latin-1")
        is_special = key in _KEY_PREFIXES and msvcrt.kbhit()  # a prefix may also be a letter
        keys.append(_ARROWS.get(chr(msvcrt.getch()[0]), "") if is_special else key.lower())
    return keys


def _mode(fd: int) -> int | None:
    mode = DWORD()
    with suppress(OSError):  # it is closed
        if calls.GetConsoleMode(msvcrt.get_osfhandle(fd), byref(mode)):
            return mode.value
    return None
