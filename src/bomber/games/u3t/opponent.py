"""Our u3t engine as an opponent that can be beaten."""

from bomber._core import Random, U3t, U3tSearch, U3tStop
from bomber.games.u3t.network import load_network
from bomber.games.u3t.skill import FULL_SKILL, misjudge, skill_depth
from bomber.games.u3t.u3tp import MOVE_NAMES

_SKILLS = (0, 4, 8, 12, 16, FULL_SKILL)  # the engine's Skill, by level
TOP_LEVEL = len(_SKILLS)


class Opponent:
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
