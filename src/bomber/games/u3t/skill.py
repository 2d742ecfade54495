"""Weaker play on purpose: a shallow look at every move, judged with some error."""

from bomber._core import Random, U3t, U3tLine, U3tSearch, U3tStop
from bomber.games.u3t.network import load_network
from bomber.games.u3t.u3tp import MOVE_NAMES

FULL_SKILL = 20
_SKILLS = (0, 4, 8, 12, 16, FULL_SKILL)  # the engine's Skill, by level
TOP_LEVEL = len(_SKILLS)


def skill_depth(skill: int) -> int:
    return 1 + skill // 2


def misjudge(lines: list[U3tLine], skill: int, rng: Random) -> U3tLine:
    """The line that looks best once each one's expected result has had noise added."""
    spread = (1 - skill / FULL_SKILL) ** 2
    return max(lines, key=lambda line: line.expected + spread * rng.below(1000) / 1000)


class Opponent:
    """Our engine at one of the levels that a person can choose."""

    def __init__(self, level: int, seed: int) -> None:
        self.stop = U3tStop()
        self._skill = _SKILLS[level - 1]
        self._random = Random(seed)
        self._search = U3tSearch(load_network())

    def choose(self, position: U3t, move_ms: int, nodes: int) -> str:
        if self._skill == FULL_SKILL:
            return MOVE_NAMES[self._search.run(position, hard_ms=move_ms, stop=self.stop).move]
        depth, moves = skill_depth(self._skill), len(position.legal_moves())
        report = self._search.run(
            position, hard_ms=move_ms, depth=depth, multipv=moves, stop=self.stop
        )
        return MOVE_NAMES[misjudge(report.lines, self._skill, self._random).pv[0]]
