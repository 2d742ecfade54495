"""The Bomberman environments."""

from bomber.games.bomberman.env.environments import (
    BombermanEnv,
    BombermanParallelEnv,
    gym_env,
    parallel_env,
    vector_env,
)
from bomber.games.bomberman.env.observations import (
    EVENTS,
    PLANES,
    STATE_PLANES,
    action_mask,
    planes,
)
from bomber.games.bomberman.env.options import MapRows  # noqa: F401  # for pickles

__all__ = [
    "EVENTS",
    "PLANES",
    "STATE_PLANES",
    "BombermanEnv",
    "BombermanParallelEnv",
    "action_mask",
    "gym_env",
    "parallel_env",
    "planes",
    "vector_env",
]
