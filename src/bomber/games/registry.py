"""Finds games. They are named here as text, and imported only when they are asked for."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from bomber.errors import InputError

if TYPE_CHECKING:
    from bomber.match.game import Game

# The keys are the names that replays and stores hold. No other text in a file leads to an import.
_BUILT_IN = {
    "bomberman": "bomber.games.bomberman.game:BombermanGame",
    "u3t": "bomber.games.u3t.game:U3tGame",
}
_KINDS = {
    **_BUILT_IN,
    "engine": "bomber.games.external.engine.game:EngineGame",
    "referee": "bomber.games.external.codingame.game:RefereeGame",
    "runner": "bomber.games.external.codingame.game:RunnerGame",
    "openspiel": "bomber.games.external.openspiel.game:OpenSpielGame",
    "python": "bomber.games.external.python.game:PythonGame",
}
ENTRY_POINTS = "bomber.games"

# The games' own subcommands, each with its module and its summary.
COMMANDS = {
    "serve-tcp": ("bomber.games.bomberman.commands.serve_tcp", "Serve Bomberman to bots over TCP."),
    "u3tp": ("bomber.games.u3t.commands.u3tp", "Be an Ultimate Tic-Tac-Toe engine."),
    "u3tp-engine": ("bomber.games.u3t.commands.u3tp", "The same as u3tp."),
    "analyse": ("bomber.games.u3t.commands.analyse", "Study a u3t game, or review its mistakes."),
    "selfplay": (
        "bomber.games.u3t.commands.selfplay",
        "Write labelled u3t positions to train on.",
    ),
}


def game_kinds() -> list[type["Game"]]:
    return [_kind(tag) for tag in _KINDS]


def built_in_games() -> list["Game"]:
    return [find_game(name) for name in _BUILT_IN]


def game_names() -> list[str]:
    """The built-in games, then those of installed packages."""
    from importlib.metadata import entry_points

    return list(dict.fromkeys([*_BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names)]))


def find_game(text: str, settings: Mapping[str, object] | None = None) -> "Game":
    """The game that a user means by GAME `text`, with its usual settings.

    The user's `settings` only limit the loading of it.
    """
    for tag in _KINDS:
        if game := _kind(tag).named_within(text, settings or {}):
            return game
    raise InputError(
        f"{text!r} is not {', '.join(game_names())}, FILE.py, openspiel:NAME, engine:COMMAND,"
        " referee:COMMAND or runner:COMMAND"
    )


def decode_game(wanted: type, stored: object) -> "Game":
    """msgspec's `dec_hook` for a struct that holds a game."""
    import msgspec

    tag = stored.get("name") if isinstance(stored, dict) else None
    if not isinstance(tag, str) or tag not in _KINDS:
        raise ValueError(f"Expected a game whose name is one of {', '.join(_KINDS)}")
    return msgspec.convert(stored, _kind(tag))


@cache
def _kind(tag: str) -> type["Game"]:
    module, _, name = _KINDS[tag].partition(":")
    kind: type[Game] = getattr(import_module(module), name)
    return kind
