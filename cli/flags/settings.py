"""Options as flags. All that a user gives reach the command in one dict, `settings`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from bomber.cli.flags.common import DIRECTORY, FILE, Decorator, WideRange, grouped
from bomber.errors import InputError
from bomber.match.options import Option, options_of

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Suggester = Callable[[click.Context, click.Parameter, str], list["CompletionItem"]]

_SWITCH_DEFAULTS = {True: "yes", False: "no", None: "where that can be done"}


def setting_flags(
    options: Sequence[Option], suggest: Callable[[str], Suggester] | None = None
) -> Decorator:
    def gather(values: dict[str, Any]) -> None:
        settings = values.setdefault("settings", {})
        for option in options:
            if (value := values.pop(option.name)) is not None:
                settings[option.name] = value

    return grouped([_flag(option, suggest) for option in options], gather)


def field_flags(usual: msgspec.Struct, *names: str, default: str = "") -> Decorator:
    """The flags of a struct's fields, or only those `names`. Their help gives its values."""
    options = []
    for field, option in options_of(type(usual)).items():
        if not names or option.name in names:
            shown = default or _default(option, getattr(usual, field))
            text, _, own = option.help.partition("  [default")
            if default or (shown and not own):
                option = option._replace(help=f"{text}  [default: {shown}]")
            options.append(option)
    return setting_flags(options)


@contextmanager
def locate_flag(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{'GAME' if key == 'game' else _flag_name(key)}: {error}") from None


def _default(option: Option, value: Any) -> str:
    if option.kind is bool:
        return _SWITCH_DEFAULTS[value] if option.has_opposite else ""
    return str(value // option.unit) if isinstance(value, int) else value or ""


def _flag(option: Option, suggest: Callable[[str], Suggester] | None) -> Decorator:
    name, kind = _flag_name(option.name), option.kind
    details: dict[str, Any] = {"help": option.help, "metavar": option.metavar}
    if isinstance(kind, range):
        details["type"] = (click.IntRange if len(kind) < 10_000 else WideRange)(kind[0], kind[-1])
    elif isinstance(kind, tuple):
        details["type"] = click.Choice(kind, case_sensitive=False)
    elif option.has_opposite:
        name = f"{name}/--no-{name[2:]}"
    elif kind is bool:
        details["is_flag"] = True
    elif kind is dict:
        details |= {"multiple": True, "callback": _by_name}
    elif kind is Path:
        details["type"] = DIRECTORY if option.metavar == "DIR" else FILE
    if option.suggestions and suggest:
        details["shell_complete"] = suggest(option.name)
    return click.option(name, default=None, **details)


def _by_name(ctx: click.Context, param: click.Parameter, texts: Sequence[str]) -> object:
    for text in texts:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} is not NAME=VALUE")
    return dict(text.split("=", 1) for text in texts) or None


def _flag_name(key: str) -> str:
    return f"--{key.replace('_', '-')}"
