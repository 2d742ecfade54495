"""Facts: the numbers and labels that a game or a bot attaches to one game."""

import re
from collections.abc import Mapping
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

from bomber.text import as_utf8, printable

Fact = int | float | str
Facts = dict[str, Fact]
Numbers = dict[str, int | float]

MOST_FACTS = 32  # of a game, and of each of its seats
NAME_CHARACTERS = 40
LABEL_CHARACTERS = 100
UNREAD = "facts_unread"  # the host's count of what it refused, so that no sum misleads
# The first columns of a report's table of games.
RESERVED_NAMES = (
    "game", "round", "seed", "seat", "name", "outcome", "rank", "score", "status", "turns"
)  # fmt: skip

_NUMBER_LIMIT = 2**63  # which SQLite and pandas cannot hold
_NAME = re.compile(rf"[A-Za-z][A-Za-z0-9_-]{{0,{NAME_CHARACTERS - 1}}}")
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,29})")  # 007 is a label
_DECIMAL = re.compile(
    r"[-+]?(((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|nan|inf|infinity)", re.I | re.A
)


def checked_facts(given: Mapping[Any, Any]) -> Facts:
    """The facts that a game's code returned. ValueError says what is wrong with them."""
    if not isinstance(given, Mapping):
        raise ValueError(f"facts must be a dict, not {type(given).__name__}")
    facts: Facts = {}
    for name, value in given.items():
        add_fact(facts, name, value)
    return facts


def parse_facts(text: str, earlier: Facts | None = None) -> Facts:
    """`earlier`, with the facts in lines of `NAME VALUE`. ValueError says what is wrong."""
    facts = dict(earlier or {})
    for line in text.split("\n"):
        if line.strip():
            add_line(facts, line)
    return facts


def add_line(facts: Facts, line: str) -> None:
    """As `add_fact`, for a line of `NAME VALUE`. A value that reads as a number is one."""
    words = line.strip().split(None, 1)
    if len(words) != 2:
        raise ValueError(f"a fact is NAME VALUE, not {line.strip()[:NAME_CHARACTERS]!r}")
    name, text = words
    kind = int if _INTEGER.fullmatch(text) else float if _DECIMAL.fullmatch(text) else str
    add_fact(facts, name, kind(text))


def add_fact(facts: Facts, name: str, value: object) -> None:
    """Numbers with one name add up, and otherwise the last value stands."""
    if name not in facts:
        _check_name(name)
        if len(facts) >= MOST_FACTS:
            raise ValueError(f"the fact {name!r} is past the limit of {MOST_FACTS} facts")
    if isinstance(value, str):
        facts[str(name)] = _label(name, value)
    elif isinstance(value, Real):
        before = facts.get(name, 0)
        number = int(value) if isinstance(value, Integral) else float(value)
        total = number if isinstance(before, str) else before + number
        if not abs(total) < _NUMBER_LIMIT:
            raise ValueError(f"the fact {name!r} must be a finite number between -2^63 and 2^63")
        facts[str(name)] = total
    else:
        raise ValueError(f"the fact {name!r} must be a number or text, not {type(value).__name__}")


def numbers_in(facts: Facts) -> Numbers:
    return {name: value for name, value in facts.items() if not isinstance(value, str)}


def with_numbers(facts: Facts, earlier: Numbers) -> Facts:
    """`facts`, with the numbers of earlier tries at the game added, as far as the limits allow."""
    total = dict(facts)
    for name, value in earlier.items():
        if not isinstance(total.get(name), str):
            with suppress(ValueError):
                add_fact(total, name, value)
    return total


def _check_name(name: object) -> None:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise ValueError(
            f"{name!r:.60} cannot name a fact; use up to {NAME_CHARACTERS} letters, digits,"
            " _ and -, starting with a letter"
        )
    if name.lower() in RESERVED_NAMES:
        raise ValueError(f"{name!r} cannot name a fact, since a report has that column already")


def _label(name: str, text: str) -> str:
    if not 0 < len(text) <= LABEL_CHARACTERS:
        raise ValueError(f"the fact {name!r} must have 1 to {LABEL_CHARACTERS} characters")
    return printable(as_utf8(text))
