"""The Bomberman environments. Pickles made by 0.1.0 look for the classes here."""

from bomber.games.bomberman.env.environments import (
    PLANES,
    BombermanEnv,
    BombermanParallelEnv,
    gym_env,
    parallel_env,
    planes,
    vector_env,
)

__all__ = [
    "PLANES",
    "BombermanEnv",
    "BombermanParallelEnv",
    "gym_env",
    "parallel_env",
    "planes",
    "vector_env",
]
