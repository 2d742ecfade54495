"""Environments for reinforcement learning; docs/environments.md is their manual."""

from bomber.system.installation import how_to_add

try:
    import gymnasium
    import pettingzoo  # type: ignore[import-untyped]  # noqa: F401
except ModuleNotFoundError as error:
    message = f"bomber.envs needs {error.name}; {how_to_add('envs')}"
    raise ModuleNotFoundError(message, name=error.name) from None

from bomber.envs import bomberman, u3t

__all__ = ["bomberman", "u3t"]

gymnasium.register(
    "bomber/Bomberman-v0",
    "bomber.envs.bomberman:gym_env",
    vector_entry_point="bomber.envs.bomberman:vector_env",
)
gymnasium.register(
    "bomber/U3t-v0", "bomber.envs.u3t:gym_env", vector_entry_point="bomber.envs.u3t:vector_env"
)
