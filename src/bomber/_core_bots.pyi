"""The built-in Bomberman bots. They use only `game.view(seat)`, and return a `moves.Move`."""

from typing import final

from bomber._core import Random
from bomber._core_bomberman import Bomberman

def bomberman_simple_move(game: Bomberman, seat: int, random: Random) -> int: ...

@final
class BombermanSearch:
    """It does one thing at a time: a call made while `choose` runs raises RuntimeError."""

    def __new__(cls, seed: int) -> BombermanSearch: ...
    def choose(self, game: Bomberman, seat: int, ms: float = 0, nodes: int = 0) -> int:
        """Search without the GIL. A limit of 0 is none; with no clock, a seed repeats its moves."""

    @property
    def nodes(self) -> int:
        """Of the latest search."""
