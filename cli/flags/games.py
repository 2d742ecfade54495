"""The games' settings as flags, and what Tab offers for games, bots and settings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from bomber.cli.flags.common import COUNT, FILE, Decorator, WideRange, grouped
from bomber.errors import InputError
from bomber.games.choice import game_options
from bomber.games.registry import built_in_games, game_names
from bomber.match.game import Game, Option

Suggester = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


max_turns_option = click.option(
    "--max-turns",
    type=COUNT,
    metavar="N",
    help="End a game here; 0 is never.  [default: the game's own, such as 3000 for Bomberman]",
)


def game_flags(*names: str) -> Decorator:
    """Passes `settings`, with None for a flag that is not given. No names means all of them."""
    options = game_options()
    names = names or tuple(options)

    def gather(values: dict[str, Any]) -> None:
        values["settings"] = {name: values.pop(name) for name in names}

    return grouped([_flag(options[name]) for name in names], gather)


def _flag(sharing: list[Option]) -> Decorator:
    name, kind, _, metavar, suggestions = sharing[0]
    details: dict[str, Any] = {"help": " ".join(dict.fromkeys(option.help for option in sharing))}
    if isinstance(kind, range):
        details["type"] = (click.IntRange if len(kind) < 1000 else WideRange)(kind[0], kind[-1])
    elif isinstance(kind, tuple):
        details["type"] = click.Choice(kind, case_sensitive=False)
    elif kind is bool:
        details["is_flag"] = True
    elif kind is Path:
        details["type"] = FILE
    if suggestions:
        details["shell_complete"] = suggest_setting(name)
    return click.option(_flag_name(name), default=None, metavar=metavar, **details)


@contextmanager
def locate_flag(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{'GAME' if key == 'game' else _flag_name(key)}: {error}") from None


def suggest_games(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    return _starting(typed, [*game_names(), "FILE"])


def suggest_bots(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    """The built-in bots of the command's GAME."""
    return _starting(typed, [name for game in _typed_games(ctx) for name in game.bots])


def suggest_setting(name: str, game_name: str = "") -> Suggester:
    def suggest(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
        options = [option for game in _typed_games(ctx, game_name) for option in game.options]
        return _starting(typed, [word for o in options if o.name == name for word in o.suggestions])

    return suggest


def _typed_games(ctx: click.Context, name: str = "") -> list[Game]:
    """Only built-in ones, since Tab must not run a user's file."""
    # While an option still lacks its value, click leaves the arguments unparsed.
    name = name or str(ctx.params.get("game") or next(iter(ctx.args), "")).lower()
    return [game for game in built_in_games() if name in (game.name, "")]


def _starting(typed: str, words: list[str]) -> list[CompletionItem]:
    # A shell lists either words or files, so files come once no word fits.
    fitting = [CompletionItem(word) for word in words if word != "FILE" and word.startswith(typed)]
    return fitting or [CompletionItem(typed, type="file")] * ("FILE" in words)


def _flag_name(key: str) -> str:
    return f"--{key.replace('_', '-')}"
