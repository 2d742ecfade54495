"""The built-in Ultimate Tic-Tac-Toe players."""

import os
from functools import cache
from typing import ClassVar, Protocol

from bomber._core import Random, U3t, U3tNetwork, U3tSearch
from bomber.games.u3t.u3tp import MOVE_NAMES

DEFAULT_MOVE_MS = 1000
DEFAULT_OVERHEAD_MS = 5


class U3tBot(Protocol):
    thinks: ClassVar[bool]  # whether `choose` takes real time, which it spends without the GIL

    def __init__(self, seed: int) -> None: ...

    def choose(self, position: U3t, move_ms: int, nodes: int) -> str:
        """A move such as `35`. A limit of 0 is none; with neither, a search takes a second."""


class RandomU3tBot(U3tBot):
    thinks = False

    def __init__(self, seed: int) -> None:
        self._rng = Random(seed)

    def choose(self, position: U3t, move_ms: int, nodes: int) -> str:
        return MOVE_NAMES[position.random_move(self._rng)]


class SearchU3tBot(U3tBot):
    thinks = True

    def __init__(self, seed: int) -> None:
        self._search = U3tSearch(load_network())

    def choose(self, position: U3t, move_ms: int, nodes: int) -> str:
        limit = thinking_ms(move_ms if move_ms or nodes else DEFAULT_MOVE_MS, DEFAULT_OVERHEAD_MS)
        return MOVE_NAMES[self._search.run(position, hard_ms=limit, nodes=nodes).move]


BOTS: dict[str, type[U3tBot]] = {"random": RandomU3tBot, "search": SearchU3tBot}
NAMES = tuple(BOTS)


def make_bot(name: str, seed: int) -> U3tBot:
    """A player for one game. `name` is one of NAMES."""
    if name not in BOTS:
        raise ValueError(f"no built-in u3t bot is called {name!r}; there are {', '.join(BOTS)}")
    return BOTS[name](seed)


def thinking_ms(move_ms: float, overhead_ms: float) -> float:
    """The part of a move's time to search for. The overhead never takes more than half."""
    return max(move_ms - overhead_ms, move_ms / 2)


@cache
def load_network() -> U3tNetwork:
    # importlib.resources, and even pathlib, would lengthen the engine's start.
    with open(os.path.join(os.path.dirname(__file__), "u3t.net"), "rb") as file:
        return U3tNetwork(file.read())
