"""The options that every Bomberman environment takes, and the batches that they describe."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np

from bomber._core import Bomberman, BombermanBatch
from bomber.api.arguments import as_value_error, sides
from bomber.batch.arrays import Arrays, Planes
from bomber.games.bomberman.maps import read_map
from bomber.games.bomberman.moves import Move
from bomber.games.bomberman.state import RulesChoice, chosen_rules

# In the core's order, each with its highest value.
HIGHEST = {
    "wall": 1,
    "rock": 1,
    "fog": 1,
    "more_bombs": 1,
    "more_radius": 1,
    "gives_kick": 1,
    "flame": 255,
    "fuse": 255,
    "blast": 255,
    "sliding": Move.RIGHT,
    "closing": 255,
    "radius": 255,
    "kick": 1,
    "self": 1,
    "mate": 1,
    "rival": 1,
    "spare_bombs": 255,
    "pending": Move.BOMB,
}
_KINDS = ("agent", "idle", "random", "simple")  # in the core's order


class Options(TypedDict, total=False):
    players: Sequence[str]
    rules: RulesChoice
    size: tuple[int, int]
    map_path: str | os.PathLike[str]
    max_turns: int


class BombermanGames:
    def __init__(self, default_players: Sequence[str], **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"there is no option {min(unknown)!r}; there are {known}")
        players = options.get("players", default_players)
        if isinstance(players, int) or not all(player in _KINDS for player in players):
            raise ValueError(f"players must be a list of {', '.join(_KINDS)}, not {players!r}")
        self._kinds = [_KINDS.index(player) for player in players]
        self._max_turns = options.get("max_turns", 800)
        self._generated = "map_path" not in options
        rules = chosen_rules(options.get("rules", "modern"))
        if self._generated:
            width, height = sides(options.get("size", (11, 11)))
            self._first = Bomberman.generate(rules, len(players), width, height, 0)
        elif "size" in options:
            raise ValueError("give a map_path or a size, not both")
        else:
            with as_value_error():
                rows = read_map(Path(options["map_path"]), len(players))
            self._first = Bomberman.from_map(rules, len(players), rows)
        self.agents = [f"p{seat + 1}" for seat, kind in enumerate(self._kinds) if not kind]
        self.highest: Planes = np.empty(
            (len(HIGHEST), self._first.height, self._first.width), np.uint8
        )
        self.highest.T[:] = list(HIGHEST.values())

    def allocate(self, games: int, agent_axis: bool) -> Arrays:
        agents = (len(self.agents),) if agent_axis else ()
        return Arrays.allocate(games, agents, self.highest.shape, agents)

    def batch(self, arrays: Arrays, streaming: bool = False) -> BombermanBatch:
        return BombermanBatch(
            self._first, self._generated, self._kinds, self._max_turns, arrays, streaming
        )
