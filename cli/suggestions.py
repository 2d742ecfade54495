"""What Tab offers for values that are either one of some words or free text."""

from collections.abc import Callable, Iterable

import click
from click.shell_completion import CompletionItem

from bomber.bots import bomberman, u3t

Suggester = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]

_BOTS: dict[str, Iterable[str]] = {"bomberman": bomberman.BOTS, "u3t": u3t.BOTS}


def suggest(*words: str, or_file: bool = False) -> Suggester:
    """A shell lists either words or files, so files come once no word fits."""

    def complete(
        context: click.Context, param: click.Parameter, typed: str
    ) -> list[CompletionItem]:
        found = _starting(typed, words)
        return found if found or not or_file else [CompletionItem(typed, type="file")]

    return complete


def suggest_bots(
    context: click.Context, param: click.Parameter, typed: str
) -> list[CompletionItem]:
    """The built-in bots of the command's GAME."""
    return _starting(typed, _BOTS.get(str(context.params.get("game")).lower(), ()))


def _starting(typed: str, words: Iterable[str]) -> list[CompletionItem]:
    return [CompletionItem(word) for word in words if word.startswith(typed)]


suggest_rules = suggest("classic", "modern", "standard", "codingame", or_file=True)
