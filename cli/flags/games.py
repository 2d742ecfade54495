"""What Tab offers for values that are either one of some words or free text."""

from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem

from bomber.games.bomberman import bots as bomberman
from bomber.games.bomberman.rules import PRESETS
from bomber.games.u3t import bots as u3t

_BOTS: dict[str, Iterable[str]] = {"bomberman": bomberman.BOTS, "u3t": u3t.BOTS}


def suggest_games(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    return _starting(typed, _BOTS)


def suggest_bots(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    """The built-in bots of the command's GAME."""
    return _starting(typed, _BOTS.get(_game(ctx), ()))


def suggest_rules(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    if _game(ctx) == "u3t":
        return _starting(typed, ("standard", "codingame"))
    # A shell lists either words or files, so files come once no word fits.
    return _starting(typed, PRESETS) or [CompletionItem(typed, type="file")]


def _game(ctx: click.Context) -> str:
    # While an option still lacks its value, click leaves the arguments unparsed.
    return str(ctx.params.get("game") or next(iter(ctx.args), "")).lower()


def _starting(typed: str, words: Iterable[str]) -> list[CompletionItem]:
    return [CompletionItem(word) for word in words if word.startswith(typed)]
