"""The options of a user's game: `--option NAME=VALUE`."""

import math
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

from bomber.errors import InputError
from bomber.match.options import Option
from bomber.text import is_utf8, printable

Value = bool | int | float | str
Values = tuple[tuple[str, Value], ...]  # by name; a game that holds them must be hashable

OPTION = Option("option", dict, "An option of a user's game; repeat for each.", "NAME=VALUE")
MOST_OPTIONS = 64

_TEXT_CHARACTERS = 1000
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KINDS = {
    bool: "true or false",
    int: "a whole number within 2^63 of 0",
    float: "a finite number",
    str: f"text of at most {_TEXT_CHARACTERS:,} characters",
}


def declared_options(declared: Mapping[Any, Any]) -> Values:
    """A class's options with their defaults. InputError says what is wrong with them."""
    _check_count(declared)
    if len({_folded(name) for name in declared}) < len(declared):
        raise InputError("two names differ only in their letter case")
    return tuple((_checked_name(name), _plain(name, value)) for name, value in declared.items())


def chosen_options(defaults: Values, earlier: Values, given: Mapping[Any, Any]) -> Values:
    """The options that differ from their defaults, once `given` is laid over `earlier`."""
    names, chosen = {_folded(name): name for name, _ in defaults}, dict(earlier)
    for name, value in given.items():
        if _folded(name) not in names:
            raise _unknown(name, names.values())
        chosen[names[_folded(name)]] = value
    values = (
        (name, _as_kind(type(usual), name, chosen.get(name, usual))) for name, usual in defaults
    )
    return tuple(pair for pair in values if pair not in defaults)


def engine_options(earlier: Values, given: Mapping[Any, Any]) -> Values:
    """An engine names its options only once it runs, if at all. Each value becomes text."""
    chosen = dict(earlier)
    for name, value in given.items():
        plain = _plain(name, value)
        text = str(plain).lower() if isinstance(plain, bool) else str(plain).strip()
        chosen[_checked_name(_folded(name))] = text
    _check_count(chosen)
    return tuple(sorted(chosen.items()))


def check_engine_options(values: Values, declared: Collection[str]) -> None:
    """Raise InputError if the words of an engine's `options` frame lack one of these."""
    for name in sorted(dict(values).keys() - map(_folded, declared)):
        raise _unknown(name, declared)


def option_variables(values: Values) -> dict[str, str]:
    """The variables that tell an engine its options."""
    return {f"BOMBER_OPTION_{name.upper()}": str(value) for name, value in values}


def _unknown(name: object, names: Collection[str]) -> InputError:
    has = f"its options are {', '.join(names):.3000}" if names else "it has none"
    return InputError(printable(f"the game has no option {name!r:.60}; {has}"))


def _folded(name: object) -> str:
    return str(name).strip().lower().replace("-", "_")


def _check_count(options: Mapping[Any, Any]) -> None:
    if len(options) > MOST_OPTIONS:
        raise InputError(f"a game may have at most {MOST_OPTIONS} options")


def _checked_name(name: object) -> str:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise InputError(
            f"{name!r:.60} cannot name an option; use up to 40 letters, digits and _,"
            " starting with a letter"
        )
    return str(name)


def _plain(name: object, value: object) -> Value:
    for family, kind in (bool, bool), (Integral, int), (Real, float), (str, str):
        if isinstance(value, family):
            return _as_kind(kind, name, value)
    raise InputError(f"{name!s:.60} must be a number, text, true or false, not {value!r:.60}")


def _as_kind(kind: type, name: object, given: Any) -> Value:
    """Text is read as a flag's would be. Any other value must be of that kind already."""
    value = given
    with suppress(KeyError, ValueError, OverflowError):
        if isinstance(value, str):
            value = _TRUTHS[value.strip().lower()] if kind is bool else kind(value)
        if _fits(kind, value):
            return kind(value)  # type: ignore[no-any-return]
    raise InputError(f"{name!s:.60} must be {_KINDS[kind]}, not {given!r:.60}")


def _fits(kind: type, value: Any) -> bool:
    if kind is bool or isinstance(value, bool):
        return type(value) is kind
    if kind is str:
        is_text = isinstance(value, str) and is_utf8(value) and "\0" not in value
        return is_text and len(value) <= _TEXT_CHARACTERS
    if kind is int:
        return isinstance(value, Integral) and abs(int(value)) < 2**63
    return isinstance(value, Real) and math.isfinite(value)
