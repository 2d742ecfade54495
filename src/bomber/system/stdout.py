"""The standard streams, and stdout as a wire."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Callable
from io import TextIOWrapper

TYPE_CHECKING = False  # importing `typing` would lengthen a bot's start
if TYPE_CHECKING:
    from typing import TypeVar

    _T = TypeVar("_T")


def send(message: bytes) -> None:
    """Write a short message now. A host that has gone is noticed at the end of the input."""
    try:
        sys.stdout.flush()
        os.write(sys.stdout.fileno(), message)
    except OSError as error:
        if not is_closed_pipe(error):
            raise


def is_closed_pipe(error: BaseException) -> bool:
    """Whether a write failed because its reader has gone. Windows calls that EINVAL."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return not (error.filename or error.winerror)
    return isinstance(error, BrokenPipeError)


def prepare_streams() -> None:
    """Make the standard streams fit for all that a command prints."""
    # Python gives None for a stream that was closed before it started.
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: SIM115
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    if isinstance(sys.stdout, TextIOWrapper):  # a bot's name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":
        from bomber.system.windows.console import allow_escapes

        for fd, stream in enumerate((sys.stdout, sys.stderr), 1):
            allow_escapes(fd)
            if isinstance(stream, TextIOWrapper):  # or a pipe would get an old code page
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def call_quietly(function: Callable[..., _T], *arguments: object) -> _T:
    """Call `function` with its prints sent to stderr, since stdout may be the wire."""
    if (stdout := sys.stdout) is sys.stderr:  # as by a call on another thread, which will undo it
        return function(*arguments)
    sys.stdout = sys.stderr
    try:
        return function(*arguments)
    finally:
        sys.stdout = stdout
