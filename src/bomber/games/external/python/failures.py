"""Words the failures of a game's code, each with its place."""

import textwrap
import traceback
from collections.abc import Iterable, Sequence

from bomber.errors import GameError
from bomber.games.external.python.source import Source
from bomber.text import printable

SHOWN_ACTION = 60  # characters

# A turn's number, the seats that acted in it, and their actions.
Moment = tuple[int, Sequence[int], Sequence[str | None]]
START: Moment = 0, (), ()


class RuleError(Exception):
    """A method returned what the interface does not allow."""


class OpeningError(RuleError):
    """The game cannot be played from the opening that was asked for."""


def failure(source: Source, moment: Moment | None, why: str, line: int | None) -> GameError:
    """The error for a failure of the game's code at `moment`, or with None while it loaded."""
    if not moment:
        what = "cannot load the game" if source.file else f"cannot load the game {source.name}"
    elif not moment[0]:
        what = "the game failed at its start"
    else:
        turn, seats, actions = moment
        pairs = zip(seats, actions, strict=True)
        given = ", ".join(f"{seat}: {repr(action)[:SHOWN_ACTION]}" for seat, action in pairs)
        what = f"the game failed on turn {turn}, whose actions were {{{given}}}"
    message = f"{what}: {why:.1000}"
    if not (source.file and line):
        return GameError(printable(f"{source.file}: {message}" if source.file else message))
    quoted = "".join(source.text.split("\n")[line - 1 : line]).strip()
    return GameError(
        f"{printable(f'{source.file}:{line}: {message}')}\n  | {printable(quoted[:200])}"
    )


def not_among(text: str, legal: Iterable[str]) -> str:
    listed = textwrap.shorten(" ".join(legal), 200, placeholder=" ...")
    return f"{text[:40]!r} is not one of the legal moves: {listed}"


def message_of(error: BaseException) -> str:
    try:
        return str(error)[:1000]
    except Exception:  # its class is the game's own
        return ""


def cause_and_line(error: BaseException, file: str, line: int) -> tuple[str, int]:
    """`error` in words, and the deepest line of `file` in its traceback, or else `line`."""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == file:
            line = number
    why = f"{type(error).__name__}: {message_of(error)}".removesuffix(": ")
    if isinstance(error, RuleError):
        why = str(error)
    elif isinstance(error, SyntaxError) and error.filename == file:
        line, why = error.lineno or line, f"{type(error).__name__}: {error.msg}"
    return why, line
