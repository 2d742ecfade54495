"""Gymnasium's vector interface over the core's batches, for any game."""

import operator
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from bomber.api.arguments import whole
from bomber.batch.arrays import Planes
from bomber.batch.episodes import Episodes, FilePath, Info, state_option
from bomber.batch.pictures import METADATA, checked_mode
from bomber.match.spec import MOST_SEED


class BatchedEnv(VectorEnv[Planes, Any, NDArray[Any]]):
    """Many games that step in one call.

    Unless `copy`, every call returns the same arrays, filled afresh. With `flat`, each agent is a
    row of its own. `remake` makes a new batch with the same options, for a pickle.
    """

    def __init__(
        self,
        episodes: Episodes[Any, Any],
        remake: Callable[[], "BatchedEnv"],
        *,
        render_mode: str | None,
        copy: bool,
        flat: bool = False,
        max_episode_steps: int | None = None,
    ) -> None:
        self._most_steps = 0
        if max_episode_steps is not None:
            self._most_steps = whole("max_episode_steps", max_episode_steps, 1, 1 << 30)
            episodes.limit_steps(self._most_steps)
        self.metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = checked_mode(render_mode)
        self.state_space = episodes.state_space
        self._episodes, self._remake, self._copies = episodes, remake, copy
        self.rows_per_game = episodes.agents if flat else 1
        self.num_envs = episodes.count * self.rows_per_game
        self._actions = self._rows(episodes.arrays.actions)
        self._everywhere = np.ones(self.num_envs, np.bool_)
        shape = self._rows(episodes.arrays.observations).shape[1:]
        self.single_observation_space = Box(
            0, np.broadcast_to(episodes.highest, shape), dtype=np.uint8
        )
        self.action_space = MultiDiscrete(np.full(self._actions.shape, episodes.choices))
        self.single_action_space = (
            MultiDiscrete(self.action_space.nvec[0])
            if self._actions.ndim > 1
            else Discrete(episodes.choices[0])
        )

    @cached_property
    def observation_space(self) -> Space[Planes]:  # type: ignore[override]
        """Made on first use, as its bounds take four times the memory of the observations."""
        return batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Any = None
    ) -> tuple[Planes, Info]:
        """Game `i` gets the seed `seed + i`, or `seed[i]` of a list."""
        games = self._episodes.count
        states = state_option(options)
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
        if states is not None and not isinstance(states, Sequence):
            states = [states] * games
        if states is not None and len(states) != games:
            raise ValueError(f"{games} games take {games} states, not {len(states)}")
        self._episodes.reset(seed, states or ())
        return self._observe()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Planes, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        arrays, choices, given = self._episodes.arrays, self._episodes.choices, np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"the actions must be integers, not {given.dtype}")
        if given.shape != self._actions.shape:
            raise ValueError(f"the actions' shape is {given.shape}, not {self._actions.shape}")
        if given.min() < 0 or (given.max() >= min(choices) and (given >= choices).any()):
            limits = " and ".join(f"from 0 to {count - 1}" for count in dict.fromkeys(choices))
            raise ValueError(f"an action must be {limits}")
        self._actions[:] = given
        self._episodes.step()
        if self._most_steps:  # As Gymnasium's TimeLimit does, also for a game that has just ended.
            arrays.truncated[self._episodes.steps >= self._most_steps] = True
        seen, info = self._observe()
        terminated, truncated = self._by_game(arrays.terminated), self._by_game(arrays.truncated)
        return seen, self._by_agent(arrays.rewards), terminated, truncated, info

    def restart_ended(self) -> tuple[Planes, Info]:
        """Start the next game now in place of each that has ended, and not in the next step."""
        self._episodes.restart_ended()
        return self._observe()

    def get_state(self, game: int) -> Any:
        return self._episodes.get_state(game)

    def set_state(self, game: int, state: Any) -> tuple[Planes, Info]:
        """Start one game's episode afresh from `state`. Returns what `reset` does."""
        self._episodes.set_state(game, state)
        return self._observe()

    def state(self) -> Planes:
        """Each whole game as planes, for a central critic."""
        return self._episodes.whole_planes()

    def action_masks(self) -> NDArray[np.bool_]:
        return self._by_agent(self._episodes.action_masks())

    def save_replay(self, game: int, path: FilePath, names: Sequence[str] = ()) -> None:
        self._episodes.save_replay(game, path, names)

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        games = range(self._episodes.count)
        return tuple(self._episodes.picture(index, self.render_mode) for index in games)

    def close_extras(self, **options: Any) -> None:
        self._episodes.close()

    def __reduce__(self) -> tuple[Any, ...]:
        # `remake` is an argument, so that `deepcopy` copies an opponent with a state of its own.
        stored = {"progress": self._episodes.progress(), "steps": self._episodes.steps.tolist()}
        return operator.call, (self._remake,), stored

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self._episodes.resume(stored["progress"])
        self._episodes.steps[:] = stored.get("steps", 0)  # older pickles have none

    def _observe(self) -> tuple[Planes, Info]:
        arrays = self._episodes.arrays
        info = {"seed": self._by_game(arrays.seeds), "_seed": self._everywhere}
        for name, array in self._episodes.info.items():
            info[name], info[f"_{name}"] = self._by_agent(array), self._everywhere
        return self._by_agent(arrays.observations), info

    def _rows(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(self.num_envs, *array.shape[2:]) if self.rows_per_game > 1 else array

    def _by_agent(self, array: NDArray[Any]) -> NDArray[Any]:
        return self._rows(array.copy() if self._copies else array)

    def _by_game(self, array: NDArray[Any]) -> NDArray[Any]:
        is_new = self._copies or self.rows_per_game > 1
        return array.repeat(self.rows_per_game) if is_new else array
