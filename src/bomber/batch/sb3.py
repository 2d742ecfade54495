"""A batch as Stable-Baselines3 takes it, which is not Gymnasium's vector interface."""

# The package is also checked without the `rl` extra.
# mypy: disable-error-code="import-not-found, misc"

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from bomber.batch.arrays import Planes
from bomber.batch.episodes import Info, state_option
from bomber.batch.vector import BatchedEnv


class Sb3Batch(VecEnv):
    """A game that ends starts again in the same step, and its last observation goes in its info."""

    def __init__(self, batch: BatchedEnv) -> None:
        if not isinstance(batch, BatchedEnv):
            raise TypeError(
                "for_sb3 takes a vector_env; Stable-Baselines3 takes a gym_env as it is"
            )
        if len(batch.single_observation_space.shape or ()) > 3:
            raise ValueError(
                "Stable-Baselines3 takes one agent a row: make the batch with flat=True"
            )
        self.batch = batch
        super().__init__(batch.num_envs, batch.single_observation_space, batch.single_action_space)

    def reset(self) -> Planes:
        states = list(map(state_option, self._options[:: self.batch.rows_per_game]))
        if 0 < states.count(None) < len(states):
            raise ValueError("give a state for every game, or for none")
        options = {"state": None if None in states else states}
        seen, _ = self.batch.reset(seed=self._seeds[0], options=options)
        self._reset_seeds()
        self._reset_options()
        return seen.copy()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Planes, NDArray[Any], NDArray[Any], list[Info]]:
        seen, rewards, terminated, truncated, info = self.batch.step(self._actions)
        rewards, ended = rewards.copy(), terminated | truncated
        names = [name for name in info if not name.startswith("_")]
        rows = zip(*(info[name].copy() for name in names), strict=True)
        infos = [dict(zip(names, row, strict=True)) for row in rows]
        for row in np.flatnonzero(ended).tolist():
            infos[row]["terminal_observation"] = seen[row].copy()
            infos[row]["terminal_state"] = self.batch.get_state(row // self.batch.rows_per_game)
            # An agent that died earlier was not cut off, so its value must not be bootstrapped.
            infos[row]["TimeLimit.truncated"] = bool(
                truncated[row] and not terminated[row] and infos[row].get("playing", 1)
            )
        if ended.any():
            seen, _ = self.batch.restart_ended()
        return seen.copy(), rewards, ended, infos

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f"the games of a batch have no method {method_name}")
        rows = getattr(self.batch, method_name)()
        return rows if indices is None else [rows[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.batch, attr_name)] * len(self._get_indices(indices))

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise AttributeError("the games of a batch have no attributes of their own")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False] * len(self._get_indices(indices))

    def get_images(self) -> Any:
        return self.batch.render()

    def close(self) -> None:
        self.batch.close()
