"""The rules and the search of every built-in game."""

from typing import final

from bomber._core_bomberman import *  # noqa: F403
from bomber._core_bots import *  # noqa: F403
from bomber._core_envs import *  # noqa: F403
from bomber._core_u3t import *  # noqa: F403

@final
class Random:
    """A generator that gives the same numbers for a seed on every machine."""

    def __init__(self, seed: int) -> None: ...
    def below(self, bound: int) -> int:
        """A number from 0 to `bound` - 1; `bound` is less than 2**32."""
