"""The games' settings as flags, and what Tab offers for games, bots and settings."""

import click
from click.shell_completion import CompletionItem

from bomber.cli.flags.common import Decorator
from bomber.cli.flags.settings import Suggester, setting_flags
from bomber.games.choice import game_options
from bomber.games.registry import built_in_games, game_names
from bomber.match.game import Game


def game_flags(*names: str) -> Decorator:
    """The flags of the games' options, or only those `names`."""
    options, merged = game_options(), []
    for name in names or options:
        text = " ".join(dict.fromkeys(option.help for option in options[name]))
        merged.append(options[name][0]._replace(help=text))
    return setting_flags(merged, suggest_setting)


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
    return [CompletionItem(typed, type="file")] if "FILE" in words and not fitting else fitting
