"""Batched stepping and observation planes. docs/environments.md gives planes and rewards.

An array is any writable, contiguous buffer. ValueError if its size in bytes is wrong.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias, final

from typing_extensions import disjoint_base

from bomber._core import Bomberman, U3t

_Array: TypeAlias = Any  # before Python 3.12, NumPy's stubs do not say that an array is a buffer

def next_game_seed(seed: int) -> int:
    """The seed of the game that follows the one of `seed`. It is below 2**63."""

def bomberman_open_moves(game: Bomberman, seat: int) -> list[int]:
    """The moves that the board, as it is, does not turn into a stay."""

def bomberman_planes(game: Bomberman, seat: int, out: _Array) -> None: ...
def u3t_planes(position: U3t, side: int, out: _Array) -> None: ...

@disjoint_base
class Batch:
    """Games that run without the GIL, on the arrays of `bomber.envs.arrays.Arrays`.

    It does one thing at a time: a call made during another raises RuntimeError.
    """

    def reset(self) -> None:
        """Start the game of each seed."""
    def step(self) -> None:
        """Play a turn of each game. One that had ended starts again with the next seed."""

@final
class BombermanBatch(Batch):
    def __new__(
        cls,
        first: Bomberman,
        generated: bool,
        kinds: Sequence[int],
        max_turns: int,
        arrays: Sequence[_Array],
        streaming: bool,
    ) -> BombermanBatch:
        """Games start as `first` does, on a map of their own seed if `generated`.

        A seat's kind is 0 for an agent, or 1, 2 or 3 for `idle`, `random` or `simple`. An agent's
        mask says whether it is still in the game; an action that is no move is a stay.
        `streaming` writes observations past the caches, which is faster if they do not fit there.
        """
    def game(self, index: int) -> Bomberman:
        """A copy."""

@final
class U3tBatch(Batch):
    def __new__(cls, codingame: bool, opposed: bool, arrays: Sequence[_Array]) -> U3tBatch:
        """If `opposed`, `random` plays O for an even seed and X for an odd one.

        The mask is of the legal moves; any other action loses.
        """
    def game(self, index: int) -> U3t:
        """A copy."""
