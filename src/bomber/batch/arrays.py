"""The arrays that the core's batches read and fill, and the seeds that go into them."""

import os
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bomber._core import next_game_seed
from bomber.api.arguments import whole
from bomber.match.spec import MOST_SEED

MOST_GAMES = 1 << 24

Planes = NDArray[np.uint8]


class Arrays(NamedTuple):
    """What a batch shares with the core. The first axis of each array is the games."""

    actions: NDArray[np.uint8]
    observations: Planes
    masks: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    seeds: NDArray[np.uint64]

    @classmethod
    def allocate(
        cls,
        games: int,
        agents: tuple[int, ...],
        planes: tuple[int, ...],
        mask: tuple[int, ...],
        action: tuple[int, ...] = (),
    ) -> Self:
        games = whole("num_envs", games, 1, MOST_GAMES)
        return cls(
            np.zeros((games, *agents, *action), np.uint8),
            np.zeros((games, *agents, *planes), np.uint8),
            np.zeros((games, *mask), np.bool_),
            np.zeros((games, *agents), np.float32),
            np.zeros(games, np.bool_),
            np.zeros(games, np.bool_),
            np.frombuffer(os.urandom(8 * games), np.uint64) & np.uint64(MOST_SEED),
        )

    def part(self, games: slice) -> Self:
        parts: list[Any] = [array[games] for array in self]
        return type(self)(*parts)


def chosen_seed(seed: int | None, last: int) -> int:
    """The seed of the game that `reset(seed=seed)` starts, after the game of `last`."""
    return next_game_seed(last) if seed is None else whole("seed", seed, 0, MOST_SEED)
