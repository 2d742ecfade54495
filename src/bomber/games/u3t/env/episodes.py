"""The u3t games behind an environment."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from bomber._core import U3t, U3tBatch, U3tSearch, u3t_planes
from bomber.api.arguments import name_of, whole
from bomber.batch.arrays import Arrays, Planes
from bomber.batch.episodes import Episodes, FilePath
from bomber.batch.pictures import BLUE, ORANGE, WALL, Image, make_tiles, tiled
from bomber.games.u3t.client.observation import U3tFunction, U3tObservation, ask_u3t
from bomber.games.u3t.network import load_network
from bomber.games.u3t.rules import U3tRules
from bomber.games.u3t.state import U3tState, core_position, save_replay
from bomber.games.u3t.u3tp import GRID_PLACES, MOVE_NUMBERS, grid_lines

PLANES = ("own", "other", "own_board", "other_board", "full_board", "legal")  # the core's order
SHAPE = len(PLANES), 9, 9
MOVES = 81
_NO_OPPONENT, _RANDOM, _GIVEN = range(3)  # the core's kinds; the last one's replies come from here
_LEGAL = "diamond", (200, 200, 190)
_TILES = make_tiles({"#": WALL, "X": ("cross", BLUE), "O": ("ring", ORANGE), "+": _LEGAL})

Opponent = Literal["random", "search"] | U3tFunction


def planes_for(position: U3t, side: int) -> Planes:
    out = np.empty(SHAPE, np.uint8)
    u3t_planes(position, side, out)
    return out


class U3tEpisodes(Episodes[U3tState, U3tBatch]):
    choices = (MOVES,)

    def __init__(
        self, games: int, opponent: Opponent | None, nodes: int, rules: U3tRules, threads: int = 1
    ) -> None:
        if not callable(opponent) and opponent not in ("random", "search", None):
            raise ValueError(f"the opponent is 'random', 'search' or a function, not {opponent!r}")
        self._first, self._opponent = U3tState(rules), opponent
        self._nodes = whole("nodes", nodes, 1)
        self._search = U3tSearch(load_network()) if opponent == "search" else None
        self._kind = (
            _NO_OPPONENT if opponent is None else _RANDOM if opponent == "random" else _GIVEN
        )
        self.highest = np.ones(SHAPE, np.uint8)
        self.state_space = Box(0, 1, SHAPE, np.uint8)
        arrays = Arrays.allocate(games, (), SHAPE, (MOVES,))
        self.info = {"action_mask": arrays.masks}
        codingame = rules == "codingame"
        super().__init__(
            arrays, lambda part: U3tBatch(codingame, self._kind, arrays.part(part)), threads
        )

    def reset(self, seeds: Sequence[int | None], states: Sequence[U3tState] = ()) -> None:
        super().reset(seeds, states)
        self._reply()

    def step(self) -> None:
        if self._kind == _GIVEN and any(core.awaiting_reply() for _, core in self._parts):
            raise RuntimeError("the opponent's last move was cut short: call reset()")
        super().step()
        self._reply()

    def restart_ended(self) -> None:
        super().restart_ended()
        self._reply()

    def get_state(self, index: int) -> U3tState:
        """The position reached. If an illegal move lost the game, it is the one before that."""
        start, moves = self._history(index)
        state = start.copy()
        with suppress(ValueError):
            for move in moves:
                state.step(move)
        return state

    def set_state(self, index: int, state: U3tState) -> None:
        core_position(state)  # which checks its type
        super().set_state(index, state)

    def save_replay(self, index: int, path: FilePath, names: Sequence[str]) -> None:
        (start, moves), opponent = self._history(index), self._opponent
        if opponent and not names:
            core, place = self._locate(index)
            side = start.to_move if core.history(place)[0] else self.arrays.seeds[index].item() % 2
            usual = ["agent", opponent if isinstance(opponent, str) else name_of(opponent)]
            names = usual[::-1] if side else usual
        save_replay(core_position(start), moves, path, names)

    def whole_planes(self) -> Planes:
        """Each game as X sees it, with the legal moves of whoever is to move."""
        out = np.empty((self.count, *SHAPE), np.uint8)
        for index, planes in enumerate(out):
            core, place = self._locate(index)
            position = core.game(place)
            planes[:] = planes_for(position, 0)
            planes[-1] = planes_for(position, position.to_move)[-1]
        return out

    def action_masks(self) -> NDArray[np.bool_]:
        return self.arrays.masks.copy()

    def picture(self, index: int, render_mode: str) -> str | Image:
        core, place = self._locate(index)
        position = core.game(place)
        if render_mode == "ansi":
            return "\n".join(grid_lines(position.text()))
        cells = np.array(list(position.text()[:81]))
        cells[[GRID_PLACES[move] for move in position.legal_moves()]] = "+"
        walled = np.insert(np.insert(cells.reshape(9, 9), [3, 6], "#", 0), [3, 6], "#", 1)
        return tiled(["".join(row) for row in walled], _TILES)

    def _history(self, index: int) -> tuple[U3tState, bytes]:
        core, place = self._locate(index)
        is_placed, moves = core.history(place)
        return self._starts[index] if is_placed else self._first, moves

    def _reply(self) -> None:
        if self._kind == _GIVEN:
            for _, core in self._parts:
                for place in core.awaiting_reply():
                    core.reply(place, self._choose(core.game(place)))

    def _choose(self, position: U3t) -> int:
        if callable(self._opponent):
            return MOVE_NUMBERS[ask_u3t(self._opponent, U3tObservation(position))]
        assert self._search
        self._search.clear()  # so that its move depends on the position alone
        return self._search.run(position, nodes=self._nodes).move

    def _progress(self, index: int) -> tuple[Any, ...]:
        core, place = self._locate(index)
        start, moves = self._history(index)
        return start if core.history(place)[0] else None, moves, core.progress(place)

    def _resume(
        self, index: int, start: U3tState | None, moves: bytes = b"", random: int | None = None
    ) -> None:
        core, place = self._locate(index)
        core.place(place, core_position(start or self._first), moves, random, start is not None)
        self._starts[index] = (start or self._first).copy()
