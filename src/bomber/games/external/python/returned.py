"""Checks of the text that a user's class returns, and that bots or the viewer will read."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from bomber.games.external.python.failures import RuleError
from bomber.match.pictures import LIMIT, parse_picture

LONGEST_VIEW = 1 << 20  # characters, its legal moves included

# A bot would take such a line for the edge of a frame, or for the end of the game.
RESERVED_LINE = re.compile(r"\s*(START|STOP|WINNER)(\s|$)")


def checked_scene(text: object) -> str:
    if not isinstance(text, str):
        raise RuleError(f"scene() must return a str, not {text!r:.80}")
    if not text:
        return ""
    plain = str.encode(text).decode()  # a plain str, and one that UTF-8 can hold
    try:
        if len(plain) > LIMIT:
            parse_picture(plain)
        for line in plain.split("\n"):
            _check_scene_line(line)
    except ValueError as error:
        raise RuleError(str(error)) from None
    return plain


def checked_moves(words: Sequence[str], given: Sequence[Any]) -> dict[str, Any]:
    moves: dict[str, Any] = {}
    for word, move in zip(words, given, strict=True):
        if word.split() != [word]:
            raise RuleError(f"legal_moves() gave {word[:80]!r}, which is not one word")
        if word.startswith(("START", "STOP")):
            raise RuleError(
                f"legal_moves() gave {word[:80]!r}; no bot can send a move that starts with"
                " START or STOP"
            )
        if moves.setdefault(word, move) != move:
            raise RuleError(f"legal_moves() gave two different moves that read {word[:80]!r}")
    return moves


@lru_cache(4096)
def _check_scene_line(line: str) -> None:
    """Check one line. The cache helps, since most lines are the same from turn to turn."""
    parse_picture(line)


def checked_lines(text: object, method: str, ending: str = "") -> str:
    """`text` as whole lines, then `ending`."""
    if not isinstance(text, str):
        raise RuleError(f"{method} must return a str, not {text!r:.80}")
    if len(text) + len(ending) > LONGEST_VIEW:
        raise RuleError(f"{method} gave more than the limit of {LONGEST_VIEW:,} characters")
    lines = text.splitlines()
    if "START" in text or "STOP" in text or "WINNER" in text:
        for line in filter(RESERVED_LINE.match, lines):
            raise RuleError(
                f"{method} gave the line {line[:80]!r}; START, STOP and WINNER are reserved"
            )
    body = "\n".join(lines) + "\n" + ending if lines else ending
    body.encode()  # fails here, as the game's fault, if UTF-8 cannot hold it
    return body
