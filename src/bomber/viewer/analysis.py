"""Our u3t engine as a commentator, and as an opponent that can be beaten."""

import random
from typing import Literal, NamedTuple

import msgspec

from bomber._core import U3t, U3tSearch, U3tStop
from bomber.bots.u3t import load_network
from bomber.protocols.u3tp import MOVE_NAMES

_ANALYSIS_NODES = 100_000  # a count and not a time, so that a graph is the same everywhere
_LINE_MOVES = 8


class Analysis(msgspec.Struct):
    score: float  # the expected result for X, from -1 to 1
    proved: Literal["win", "loss", "draw"] | None  # for the side to move
    line: list[str]


def analyse(position: U3t) -> Analysis:
    if position.result is not None:
        return Analysis(position.result, None, [])
    best = U3tSearch(load_network(), 4).run(position, nodes=_ANALYSIS_NODES).lines[0]
    score = -best.expected if position.to_move else best.expected
    return Analysis(round(score, 3), best.proved, [MOVE_NAMES[m] for m in best.pv[:_LINE_MOVES]])


class _Skill(NamedTuple):
    depth: int
    blur: float  # the spread of the error that is added to each move's expected result


_SKILLS = (_Skill(1, 1.0), _Skill(1, 0.3), _Skill(2, 0.15), _Skill(4, 0.07), _Skill(8, 0.02))
TOP_LEVEL = len(_SKILLS) + 1  # the engine at full strength


class Opponent:
    def __init__(self, level: int, seed: int) -> None:
        self.stop = U3tStop()
        self._level = level
        self._random = random.Random(seed)
        self._search = U3tSearch(load_network())

    def choose(self, position: U3t, move_ms: int, nodes: int) -> str:
        if self._level == TOP_LEVEL:
            return MOVE_NAMES[self._search.run(position, hard_ms=move_ms, stop=self.stop).move]
        depth, blur = _SKILLS[self._level - 1]
        moves = len(position.legal_moves())
        report = self._search.run(
            position, hard_ms=move_ms, depth=depth, multipv=moves, stop=self.stop
        )
        chosen = max(report.lines, key=lambda line: self._random.gauss(line.expected, blur))
        return MOVE_NAMES[chosen.pv[0]]
