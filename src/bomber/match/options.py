"""Options, each declared once for its flag, its key in a tournament's file and its keyword.

A game lists its own in `Game.options`. Any other is the annotation of the field that it sets.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

_Struct = TypeVar("_Struct", bound=msgspec.Struct)

COUNTS, POSITIVES = range(2**31), range(1, 2**31)

Settings = Mapping[str, Any]  # the values that a user gave to options, by name


class Option(NamedTuple):
    name: str
    # A tuple holds the choices. A dict holds values by name, each from a flag of its own.
    kind: type[str | bool | Path | dict[str, Any]] | range | tuple[str, ...]
    help: str
    metavar: str | None = None
    suggestions: tuple[str, ...] = ()  # what Tab offers; "FILE" stands for the names of files
    unit: int = 1  # of the field, in what the user gives
    has_opposite: bool = False  # whether the flag also has a form with --no-

    @property
    def key(self) -> str:
        """Its name in a tournament's file, and as a keyword."""
        return f"{self.name}s" if self.kind is dict else self.name


def options_of(kind: type[msgspec.Struct]) -> dict[str, Option]:
    """The option of each field, by the field's name."""
    return {field: hint.__metadata__[0] for field, hint in kind.__annotations__.items()}


def given_fields(kind: type[msgspec.Struct], settings: Settings) -> dict[str, Any]:
    """The fields of `kind` that `settings` set."""
    fields = {}
    for field, option in options_of(kind).items():
        if (value := settings.get(option.name)) is not None:
            fields[field] = value if option.unit == 1 else value * option.unit
    return fields


def with_options(usual: _Struct, settings: Settings) -> _Struct:
    return msgspec.structs.replace(usual, **given_fields(type(usual), settings))
