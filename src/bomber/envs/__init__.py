"""Environments for reinforcement learning; docs/researcher.md is their manual."""

from functools import partial
from typing import Any

from bomber.system.installation import how_to_add

try:
    import gymnasium
    import pettingzoo  # type: ignore[import-untyped]  # noqa: F401
except ModuleNotFoundError as error:
    message = f"bomber.envs needs {error.name}; {how_to_add('envs')}"
    raise ModuleNotFoundError(message, name=error.name) from None

from bomber.envs import bomberman, u3t

__all__ = ["bomberman", "for_sb3", "u3t"]

# A pickle names the module of a class or a function, so that must be the public one.
for _module in bomberman, u3t:
    for _value in filter(callable, map(vars(_module).get, _module.__all__)):
        _value.__module__ = _module.__name__


def for_sb3(batch: Any) -> Any:
    """A `vector_env` as a Stable-Baselines3 `VecEnv`."""
    from bomber.batch.sb3 import Sb3Batch

    return Sb3Batch(batch)


# Gymnasium's own vector environments return copies, so those that it makes of ours do too.
_bomberman_batch = partial(bomberman.vector_env, copy=True)
_u3t_batch = partial(u3t.vector_env, copy=True)

gymnasium.register(
    "bomber/Bomberman-v0",
    "bomber.envs.bomberman:gym_env",
    vector_entry_point="bomber.envs:_bomberman_batch",
)
gymnasium.register(
    "bomber/U3t-v0", "bomber.envs.u3t:gym_env", vector_entry_point="bomber.envs:_u3t_batch"
)
