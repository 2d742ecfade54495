"""The options that every Bomberman environment takes."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict

from bomber.api.arguments import as_value_error, sides
from bomber.games.bomberman.client.observation import BombermanFunction
from bomber.games.bomberman.env.observations import Masks
from bomber.games.bomberman.maps import read_map
from bomber.games.bomberman.state import RulesChoice, chosen_rules

KINDS = ("agent", "idle", "random", "simple", "search")  # in the core's order; a function is next

Player = str | BombermanFunction


class Options(TypedDict, total=False):
    players: Sequence[Player]
    rules: RulesChoice
    size: tuple[int, int]
    map_path: str | os.PathLike[str]
    max_turns: int
    nodes: int
    events: bool
    masks: Masks | None
    owners: bool


class MapRows(tuple[str, ...]):
    """The rows of a map file, in place of `map_path`. Pickles name this class."""

    __module__ = "bomber.envs.bomberman"


def settled(options: Options, usual_players: Sequence[Player]) -> Any:
    """The options, checked and with their files read, so that a copy needs no file."""
    if unknown := options.keys() - Options.__optional_keys__:
        # These are Python's own words, which TorchRL looks for.
        known = ", ".join(Options.__annotations__)
        raise TypeError(
            f"got an unexpected keyword argument {min(unknown)!r}; the options are {known}"
        )
    players = options.get("players", usual_players)
    if isinstance(players, int) or not all(callable(each) or each in KINDS for each in players):
        raise ValueError(
            f"players must be a list of {', '.join(KINDS)} or functions, not {players!r}"
        )
    found = {
        **options,
        "players": tuple(players),
        "rules": chosen_rules(options.get("rules", "modern")),
    }
    path: Any = options.get("map_path")
    if "map_path" not in options:
        found["size"] = tuple(sides(options.get("size", (11, 11))))
    elif "size" in options:
        raise ValueError("give a map_path or a size, not both")
    elif not isinstance(path, MapRows):
        with as_value_error():
            found["map_path"] = MapRows(read_map(Path(path), len(players)))
    return found
