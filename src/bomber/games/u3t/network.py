"""Our network, and the time that a search with it takes."""

import os
from functools import cache

from bomber._core import U3tNetwork

DEFAULT_MOVE_MS = 1000
DEFAULT_OVERHEAD_MS = 5


def thinking_ms(move_ms: float, overhead_ms: float) -> float:
    """The part of a move's time to search for. The overhead never takes more than half."""
    return max(move_ms - overhead_ms, move_ms / 2)


@cache
def load_network() -> U3tNetwork:
    # importlib.resources, and even pathlib, would lengthen the engine's start.
    with open(os.path.join(os.path.dirname(__file__), "u3t.net"), "rb") as file:
        return U3tNetwork(file.read())
