"""Flags that several commands share. Each group reaches its command as one value."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from bomber.match.spec import MOST_SEED, Limits

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class WideRange(click.ParamType):  # type: ignore[type-arg]  # generic only in recent releases
    """An IntRange whose ends are too large to be worth showing in --help."""

    name = "integer"

    def __init__(self, least: int, most: int) -> None:
        self._range = click.IntRange(least, most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self._range.convert(value, param, ctx)


COUNT = WideRange(0, 2**31 - 1)
POSITIVE = WideRange(1, 2**31 - 1)
SEED = WideRange(0, MOST_SEED)
PORT = click.IntRange(0, 65535)
FILE = click.Path(path_type=Path)
DIRECTORY = click.Path(file_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print results as JSON lines.")


def number(flag: str, default: int, text: str, *names: str, kind: Any = COUNT) -> Decorator:
    return click.option(
        flag, *names, type=kind, default=default, show_default=True, metavar="N", help=text
    )


def seats_option(text: str = "In a game.  [default: 2, or the game's own]") -> Decorator:
    return click.option("--seats", type=click.IntRange(1, Limits().seats), metavar="N", help=text)


def grouped(options: Sequence[Decorator], gather: Callable[[dict[str, Any]], None]) -> Decorator:
    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathering(**values: Any) -> Any:
            gather(values)
            return command(**values)

        decorated: Command = gathering
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate
