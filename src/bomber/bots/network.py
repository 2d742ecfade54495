"""The Ultimate Tic-Tac-Toe network that ships in the package."""

from functools import cache
from pathlib import Path

from bomber._core import U3tNetwork

WEIGHTS = Path(__file__).with_name("u3t.weights")


@cache
def load_network() -> U3tNetwork:
    return U3tNetwork(WEIGHTS.read_bytes())
