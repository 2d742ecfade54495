"""Weaker play on purpose: a shallow look at every move, judged with some error."""

from bomber._core import Random, U3tLine

FULL_SKILL = 20


def skill_depth(skill: int) -> int:
    return 1 + skill // 2


def misjudge(lines: list[U3tLine], skill: int, rng: Random) -> U3tLine:
    """The line that looks best once each one's expected result has had noise added."""
    spread = (1 - skill / FULL_SKILL) ** 2
    return max(lines, key=lambda line: line.expected + spread * rng.below(1000) / 1000)
