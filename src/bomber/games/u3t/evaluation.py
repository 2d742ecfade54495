"""Our u3t engine as the page shows its opinion."""

from typing import Literal

import msgspec

from bomber._core import U3t, U3tSearch
from bomber.games.u3t.network import load_network
from bomber.games.u3t.u3tp import MOVE_NAMES

_ANALYSIS_NODES = 100_000  # a count and not a time, so that a graph is the same everywhere
_LINE_MOVES = 8


class Evaluation(msgspec.Struct):
    score: float  # the expected result for X, from -1 to 1
    proved: Literal["win", "loss", "draw"] | None  # for the side to move
    line: list[str]


def evaluate(position: U3t) -> Evaluation:
    if position.result is not None:
        return Evaluation(position.result, None, [])
    best = U3tSearch(load_network(), 4).run(position, nodes=_ANALYSIS_NODES).lines[0]
    score = -best.expected if position.to_move else best.expected
    return Evaluation(round(score, 3), best.proved, [MOVE_NAMES[m] for m in best.pv[:_LINE_MOVES]])
