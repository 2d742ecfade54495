"""The Bomberman games behind an environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from bomber._core import Bomberman, BombermanBatch
from bomber.api.arguments import name_of
from bomber.batch.arrays import Arrays, Planes
from bomber.batch.episodes import Episodes, FilePath
from bomber.batch.pictures import BLUE, GREEN, ORANGE, PURPLE, WALL, Image, make_tiles, tiled
from bomber.games.bomberman.client.observation import BombermanObservation, ask_bomberman
from bomber.games.bomberman.env.observations import (
    EVENTS,
    highest_planes,
    highest_whole_planes,
    is_safe,
)
from bomber.games.bomberman.env.options import KINDS
from bomber.games.bomberman.moves import RADIO_WORDS, Move
from bomber.games.bomberman.state import BombermanState, continued_state, core_game, save_replay

_CACHED_BYTES = 8 << 20  # about what a processor's cache keeps from one step to the next
_BLACK = 20, 20, 24
_TILES = make_tiles(
    {
        "#": WALL,
        "R": ("block", (176, 140, 96)),
        "*": ("fill", (250, 190, 40)),
        "o": ("disc", _BLACK),
        "b": ("diamond", _BLACK),
        "r": ("diamond", ORANGE),
        "k": ("diamond", GREEN),
        "1": ("disc", BLUE),
        "2": ("disc", PURPLE),
        "3": ("disc", GREEN),
        "4": ("disc", ORANGE),
    }
)


class BombermanEpisodes(Episodes[BombermanState, BombermanBatch]):
    def __init__(
        self, games: int, options: dict[str, Any], *, agent_axis: bool, threads: int = 1
    ) -> None:
        """`options` come from `settled`. A lone agent has no axis in the arrays, unless asked."""
        rules, players, rows = options["rules"], options["players"], options.get("map_path")
        self._origin: tuple[Any, ...]  # a `BombermanState`'s origin, without the seed
        if rows:
            self._origin = "map", rules, len(players), list(rows)
            first = Bomberman.from_map(rules, len(players), rows)
        else:
            width, height = options["size"]
            self._origin = "seed", rules, len(players), width, height
            first = Bomberman.generate(rules, len(players), width, height, 0)
        self._players, self._max_turns = players, options.get("max_turns", 800)
        self._functions = {seat: each for seat, each in enumerate(players) if callable(each)}
        self.names = [f"p{seat + 1}" for seat, each in enumerate(players) if each == "agent"]
        self.agents = len(self.names)
        self.choices = (len(Move), RADIO_WORDS, RADIO_WORDS) if rules.radio else (len(Move),)
        self.highest = highest_planes(first, owners := bool(options.get("owners")))
        self.state_space = Box(0, highest_whole_planes(first), dtype=np.uint8)

        agents = (self.agents,) if agent_axis or self.agents != 1 else ()
        arrays = Arrays.allocate(
            games, agents, self.highest.shape, agents, (3,) if rules.radio else ()
        )
        self.info = {"playing": arrays.masks}
        if options.get("events"):
            self.info["events"] = np.zeros((*arrays.masks.shape, len(EVENTS)), np.int32)
        if (masks := options.get("masks")) is not None:
            self.info["action_mask"] = np.zeros((*arrays.masks.shape, len(Move)), np.bool_)

        def make_part(part: slice) -> BombermanBatch:
            info = {name: array[part] for name, array in self.info.items()}
            return BombermanBatch(
                first,
                not rows,
                [len(KINDS) if callable(each) else KINDS.index(each) for each in players],
                self._max_turns,
                arrays.part(part),
                arrays.observations.nbytes > _CACHED_BYTES,
                events=info.get("events"),
                action_masks=info.get("action_mask"),
                safe=masks is not None and is_safe(masks),
                owners=owners,
                nodes=options.get("nodes", 1000),
            )

        super().__init__(arrays, make_part, threads)

    def step(self) -> None:
        if self._functions:
            for games, core in self._parts:
                for place in filter(core.is_going, range(len(games))):
                    self._ask_functions(core, place)
        super().step()

    def get_state(self, index: int) -> BombermanState:
        core, place = self._locate(index)
        is_placed, actions = core.history(place)
        if is_placed:
            return continued_state(self._starts[index], core.game(place), actions)
        origin = self._origin
        if origin[0] == "seed":
            origin += (self.arrays.seeds[index].item(),)
        return continued_state(origin, core.game(place), actions)

    def save_replay(self, index: int, path: FilePath, names: Sequence[str]) -> None:
        usual = [each if isinstance(each, str) else name_of(each) for each in self._players]
        save_replay(self.get_state(index), path, names or usual, self._max_turns)

    def whole_planes(self) -> Planes:
        planes = np.empty((self.count, *self.state_space.shape), np.uint8)
        for games, core in self._parts:
            core.whole_planes(planes[games.start : games.stop])
        return planes

    def action_masks(self) -> NDArray[np.bool_]:
        if (moves := self.info.get("action_mask")) is None:
            raise ValueError("there are no masks: make it with masks='legal' or masks='safe'")
        words = np.ones((*moves.shape[:-1], sum(self.choices[1:])), np.bool_)
        return np.concatenate([moves, words], axis=-1)

    def picture(self, index: int, render_mode: str) -> str | Image:
        core, place = self._locate(index)
        rows = core.game(place).rows()
        return "\n".join(rows) if render_mode == "ansi" else tiled(rows, _TILES)

    def _ask_functions(self, core: BombermanBatch, place: int) -> None:
        game = core.game(place)
        for seat, function in self._functions.items():
            if game.alive(seat):
                action = ask_bomberman(function, BombermanObservation(game.view(seat), seat))
                core.give(place, seat, bytes(action[: len(self.choices)]))

    def _progress(self, index: int) -> tuple[Any, ...]:
        core, place = self._locate(index)
        return self.get_state(index), core.progress(place)

    def _resume(self, index: int, start: BombermanState, progress: object = None) -> None:
        core, place = self._locate(index)
        core.place(place, core_game(start), progress)
        self._starts[index] = start.copy()
