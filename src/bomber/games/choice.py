"""Turns a user's words for a game and its bots, from a command line or a file, into values."""

from collections.abc import Mapping, Sequence

from bomber.errors import InputError
from bomber.games.registry import game_kinds
from bomber.match.game import Game, Locate
from bomber.match.options import Option
from bomber.match.spec import BotSpec, builtin
from bomber.system.programs import join_command, split_command


def game_options() -> dict[str, list[Option]]:
    """Every game's settings. Games may share a name, and then agree on its kind."""
    options: dict[str, list[Option]] = {}
    for kind in game_kinds():
        for option in kind.options:
            options.setdefault(option.name, []).append(option)
    return options


def game_settings(settings: Mapping[str, object]) -> dict[str, object]:
    """Those of a user's settings that are some game's."""
    return {name: settings[name] for name in game_options() if name in settings}


def with_settings(
    game: Game, settings: Mapping[str, object], bots: Sequence[BotSpec], seats: int, locate: Locate
) -> Game:
    """A setting of None is one that the user left alone."""
    given = {key: value for key, value in settings.items() if value is not None}
    for key in given:
        if key not in (option.name for option in game.options):
            with locate(key):
                raise InputError(f"not a setting of {game.name} games")
    return game.configured(given, bots, seats, locate)


def wire_names() -> set[str]:
    return {wire for kind in game_kinds() for wire in kind.wires}


def parse_bot(text: str) -> BotSpec:
    """A built-in's name, or PROTOCOL:COMMAND."""
    prefix, colon, rest = text.strip().partition(":")
    if not colon and prefix.isidentifier():
        return builtin(prefix.lower())
    wire, wires = prefix.strip().lower(), wire_names()
    if text.startswith("'"):
        raise InputError(f"{text} is not a bot: in cmd, put it in double quotes, not single ones")
    if not colon or wire not in wires:
        forms = ", ".join(f"{name}:COMMAND" for name in sorted(wires))
        raise InputError(f"{text!r} is not a bot: write a built-in's name, or one of {forms}")
    command = split_command(rest)
    return BotSpec(join_command(command), wire, command, is_own=True)
