"""Checks of a caller's arguments, which fail with Python's own errors."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from bomber.errors import InputError

TYPE_CHECKING = False  # importing `typing` would lengthen a bot's start
if TYPE_CHECKING:
    from typing import Any, SupportsIndex

    from bomber.match.options import Option

MOST = 2**31 - 1


def whole(name: str, value: SupportsIndex, lowest: int = 0, highest: int = MOST) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not lowest <= number <= highest:
        raise ValueError(f"{name} must be from {lowest} to {highest}, not {number}")
    return number


def option_value(option: Option, value: Any) -> object:
    """`value`, as the option's flag would give it."""
    name, kind = option.name, option.kind
    if isinstance(kind, range):
        return whole(name, value, kind[0], kind[-1])
    if kind is dict and not isinstance(value, Mapping):
        raise TypeError(f"{option.key} must be a dict, not {type(value).__name__}")
    if not isinstance(kind, tuple):
        return kind(value)
    if value not in kind:
        raise ValueError(f"{name} must be one of {', '.join(kind)}, not {value!r}")
    return value


@contextmanager
def as_value_error(setting: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ValueError(f"{setting}: {error}" if setting else str(error)) from None


def sides(size: tuple[int, int]) -> tuple[int, int]:
    if isinstance(size, (str, int)) or len(size) != 2:
        raise ValueError(f"size must be a width and a height, such as (11, 11), not {size!r}")
    return size


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def check_names(names: Sequence[str]) -> None:
    if isinstance(names, str) or not all(isinstance(name, str) for name in names):
        raise TypeError("names must be a list of strings")


def seat_names(names: Sequence[str], usual: Sequence[str]) -> Sequence[str]:
    check_names(names)
    if names and len(names) != len(usual):
        raise ValueError(f"{len(usual)} seats take {len(usual)} names, not {len(names)}")
    return names or usual
