"""The built-in Ultimate Tic-Tac-Toe players."""

import os
from functools import cache
from typing import Protocol

from bomber._core import Random, U3t, U3tNetwork, U3tSearch
from bomber.protocols.u3tp import MOVE_NAMES

NAMES = ("random", "search")

DEFAULT_MOVE_MS = 1000
DEFAULT_OVERHEAD_MS = 5


class U3tBot(Protocol):
    thinks: bool  # whether `choose` takes real time, which it spends without the GIL

    def choose(self, position: U3t, move_ms: int, nodes: int) -> str:
        """A move such as `35`. A limit of 0 is none; with neither, a search takes a second."""


class RandomBot:
    thinks = False

    def __init__(self, seed: int) -> None:
        self._rng = Random(seed)

    def choose(self, position: U3t, move_ms: int, nodes: int) -> str:
        return MOVE_NAMES[position.random_move(self._rng)]


class SearchBot:
    thinks = True

    def __init__(self) -> None:
        self._search = U3tSearch(load_network())

    def choose(self, position: U3t, move_ms: int, nodes: int) -> str:
        limit = thinking_ms(move_ms if move_ms or nodes else DEFAULT_MOVE_MS, DEFAULT_OVERHEAD_MS)
        return MOVE_NAMES[self._search.run(position, hard_ms=limit, nodes=nodes).move]


def make_bot(name: str, seed: int) -> U3tBot:
    """A player for one game. `name` is one of NAMES."""
    match name:
        case "random":
            return RandomBot(seed)
        case "search":
            return SearchBot()
    raise ValueError(f"no built-in u3t bot is called {name!r}; there are {', '.join(NAMES)}")


def thinking_ms(move_ms: float, overhead_ms: float) -> float:
    """The part of a move's time to search for. The overhead never takes more than half."""
    return max(move_ms - overhead_ms, move_ms / 2)


@cache
def load_network() -> U3tNetwork:
    # importlib.resources, and even pathlib, would lengthen the engine's start.
    with open(os.path.join(os.path.dirname(__file__), "u3t.net"), "rb") as file:
        return U3tNetwork(file.read())
