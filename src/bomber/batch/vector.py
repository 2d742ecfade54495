"""Gymnasium's vector interface over the core's batches, for any game."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from bomber._core import Batch
from bomber.api.arguments import whole
from bomber.batch.arrays import MOST_SEED, Arrays, Planes, chosen_seed
from bomber.batch.pictures import METADATA, checked_mode
from bomber.batch.threads import BatchThreads

MOST_THREADS = 256


class BatchedEnv(VectorEnv[Planes, Any, NDArray[Any]]):
    """Every call returns the same arrays, filled afresh; copy what you keep."""

    def __init__(
        self,
        arrays: Arrays,
        make_batch: Callable[[Arrays], Any],
        *,
        threads: int,
        moves: int,
        highest: Planes,
        mask_name: str,
        render_mode: str | None,
        render: Callable[[Any, str], Any],
    ) -> None:
        self.metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = checked_mode(render_mode)
        self._render = render
        self.num_envs = games = len(arrays.seeds)
        parts = min(whole("threads", threads, 1, MOST_THREADS), games)
        self._starts = [games * part // parts for part in range(parts + 1)]
        self._batches = [make_batch(arrays.part(*ends)) for ends in pairwise(self._starts)]
        self._threads = BatchThreads(self._batches)
        self._arrays, self._moves, self._mask_name = arrays, moves, mask_name
        self._everywhere = np.ones(games, np.bool_)
        highest = np.broadcast_to(highest, arrays.observations.shape[1:])
        self.single_observation_space = Box(0, highest, dtype=np.uint8)
        self.action_space = MultiDiscrete(np.full(arrays.actions.shape, moves))
        self.single_action_space = (
            MultiDiscrete(self.action_space.nvec[0]) if arrays.actions.ndim > 1 else Discrete(moves)
        )

    @cached_property
    def observation_space(self) -> Space[Planes]:  # type: ignore[override]
        """Made on first use, as its bounds take four times the memory of the observations."""
        return batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Any = None
    ) -> tuple[Planes, dict[str, Any]]:
        """Game `i` gets the seed `seed + i`, or `seed[i]` of a list."""
        games = self.num_envs
        if options and "reset_mask" in options:
            raise ValueError("there is no reset_mask: a game that has ended starts again itself")
        if seed is None:
            seed = [None] * games
        elif not isinstance(seed, Sequence):
            first = whole("seed", seed, 0, MOST_SEED - games + 1)
            super().reset(seed=first)
            seed = range(first, first + games)
        if len(seed) != games:
            raise ValueError(f"{games} games take {games} seeds, not {len(seed)}")
        self._arrays.seeds[:] = list(map(chosen_seed, seed, self._arrays.seeds.tolist()))
        self._threads.run(Batch.reset)
        return self._arrays.observations, self._info()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Planes, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        arrays, given = self._arrays, np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"the actions must be integers, not {given.dtype}")
        if given.shape != arrays.actions.shape:
            raise ValueError(f"the actions' shape is {given.shape}, not {arrays.actions.shape}")
        if given.min() < 0 or given.max() >= self._moves:
            raise ValueError(f"an action must be from 0 to {self._moves - 1}")
        arrays.actions[:] = given
        self._threads.run(Batch.step)
        ends = arrays.terminated, arrays.truncated
        return arrays.observations, arrays.rewards, *ends, self._info()

    def _info(self) -> dict[str, Any]:
        return {
            "seed": self._arrays.seeds,
            "_seed": self._everywhere,
            self._mask_name: self._arrays.masks,
            f"_{self._mask_name}": self._everywhere,
        }

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        return tuple(
            self._render(batch.game(index), self.render_mode)
            for batch, (start, stop) in zip(self._batches, pairwise(self._starts), strict=True)
            for index in range(stop - start)
        )

    def close_extras(self, **options: Any) -> None:
        self._threads.close()
