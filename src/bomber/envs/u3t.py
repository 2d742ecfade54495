"""The u3t environments."""

from bomber.games.u3t.env.environments import U3tAecEnv, U3tEnv, env, gym_env, planes, vector_env
from bomber.games.u3t.env.episodes import PLANES

__all__ = ["PLANES", "U3tAecEnv", "U3tEnv", "env", "gym_env", "planes", "vector_env"]
