"""Finds games. They are named here as text, and imported only when they are asked for."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from bomber.errors import InputError
from bomber.system.names import resolve_name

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
# The `client` parts of those, for a bot that must not wait for whole games to be imported.
_CLIENTS = (
    "bomber.games.bomberman.client.frames:BombermanClient",
    "bomber.games.u3t.client.frames:U3tClient",
    "bomber.games.external.client:ViewClient",
)
ENTRY_POINTS = "bomber.games"


def game_kinds() -> Iterator[type["Game"]]:
    """The built-in ones come first. Each is imported only when it is reached."""
    return map(_kind, _KINDS)


def frame_clients() -> Iterator[Any]:
    """Each `Client` of `play_frames`, imported only when it is reached."""
    return (resolve_name(name)() for name in _CLIENTS)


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
        if game := _kind(tag).named(text, settings or {}):
            return game
    raise InputError(
        f"{text!r} is not {', '.join(game_names())}, FILE.py, openspiel:NAME, engine:COMMAND,"
        " referee:COMMAND or runner:COMMAND"
    )


def game_part(game: "Game | type[Game]", name: str, *arguments: object) -> Any:
    """Make one of the game's `parts` from `arguments`. None if the game has no such part.

    | Name | Arguments | Gives |
    |---|---|---|
    | `transcript` | a replay's header | a `Replayer` that needs none of a user's code |
    | `states` | the header, all actions | the API's first state, and the moves for its `step` |
    | `scenes` | a `Replayer` | the `Scenes` that the page draws, in the place of text |
    | `analyst` | | the `Analyst` behind the page's analysis board |
    | `playing` | the game | a `Playing`, for `bomber play` |
    | `checks` | | the `Checks` of its own wires, for `bomber check` |
    | `client` | | a `Client`, for `play_frames` and `bomber bot` |
    | `workloads` | | a name, a unit and a `Workload` for each row of `bomber bench` |
    | `starters` | | the `Starters` of `bomber new` |
    | `introduction` | the game | an `Introduction`, for a first visit to a league's site |
    """
    return resolve_name(game.parts[name])(*arguments) if name in game.parts else None


def decode_game(wanted: type, stored: object) -> "Game":
    """msgspec's `dec_hook` for a struct that holds a game."""
    import msgspec

    tag = stored.get("name") if isinstance(stored, dict) else None
    if not isinstance(tag, str) or tag not in _KINDS:
        raise ValueError(f"Expected a game whose name is one of {', '.join(_KINDS)}")
    return msgspec.convert(stored, _kind(tag))


@cache
def _kind(tag: str) -> type["Game"]:
    kind: type[Game] = resolve_name(_KINDS[tag])
    return kind
