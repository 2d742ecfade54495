"""The built-in Ultimate Tic-Tac-Toe players."""

from __future__ import annotations

from bomber._core import Random, U3t, U3tSearch
from bomber.games.u3t.network import DEFAULT_MOVE_MS, DEFAULT_OVERHEAD_MS, load_network, thinking_ms
from bomber.games.u3t.u3tp import MOVE_NAMES

TYPE_CHECKING = False  # importing `typing` would lengthen a bot's start
if TYPE_CHECKING:
    from typing import ClassVar


class RandomU3tBot:
    thinks: ClassVar[bool] = False

    def __init__(self, seed: int, seat: int) -> None:
        self._rng = Random(seed)

    def choose(self, position: U3t, move_ms: int, nodes: int) -> str:
        return MOVE_NAMES[position.random_move(self._rng)]


class SearchU3tBot:
    thinks: ClassVar[bool] = True

    def __init__(self, seed: int, seat: int) -> None:
        self._search = U3tSearch(load_network())

    def choose(self, position: U3t, move_ms: int, nodes: int) -> str:
        limit = thinking_ms(move_ms if move_ms or nodes else DEFAULT_MOVE_MS, DEFAULT_OVERHEAD_MS)
        return MOVE_NAMES[self._search.run(position, hard_ms=limit, nodes=nodes).move]


BOTS: dict[str, type[RandomU3tBot | SearchU3tBot]] = {
    "random": RandomU3tBot,
    "search": SearchU3tBot,
}
NAMES = tuple(BOTS)


def make_bot(name: str, seed: int) -> RandomU3tBot | SearchU3tBot:
    """A player for one game. `name` is one of NAMES."""
    if name not in BOTS:
        raise ValueError(f"no built-in u3t bot is called {name!r}; there are {', '.join(BOTS)}")
    return BOTS[name](seed, 0)
