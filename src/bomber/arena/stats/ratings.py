"""Ratings with their uncertainty: Bradley-Terry for two seats, openskill for more."""

import math
from collections.abc import Mapping, Sequence
from operator import mul
from typing import Any, NamedTuple

import msgspec

from bomber.arena.stats.elo import ELO_PER_LOGIT, Z95

# A normal prior, 1,000 Elo wide, centres the ratings on 0 and keeps a perfect score finite.
PRIOR_PRECISION = (ELO_PER_LOGIT / 1000) ** 2
EXACT_ERRORS_UP_TO = 300  # entrants; the cost grows with the cube

Vector = list[float]


class Record(msgspec.Struct, gc=False):
    """How often one entrant finished behind, level with and ahead of another."""

    losses: int = 0
    draws: int = 0
    wins: int = 0

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def games(self) -> int:
        return self.losses + self.draws + self.wins


class Rating(NamedTuple):
    value: float
    error95: float


class _Teams(list[Any]):
    """openskill copies its teams before it rates them, which takes longer than the rating."""

    def __deepcopy__(self, memo: object) -> "_Teams":
        return self


class Skills:
    """openskill's Plackett-Luce ratings. They depend on the order in which games are added."""

    def __init__(self, entrants: int) -> None:
        from openskill.models import PlackettLuce

        self._model = PlackettLuce(tau=0)  # a bot's skill does not drift
        self._skills = [self._model.rating() for _ in range(entrants)]

    def add(self, entrants: Sequence[int], ranks: Sequence[int]) -> None:
        teams = self._model.rate(_Teams([[self._skills[each]] for each in entrants]), list(ranks))
        for entrant, (skill,) in zip(entrants, teams, strict=True):
            self._skills[entrant] = skill

    def ratings(self) -> list[Rating]:
        return [Rating(skill.mu, Z95 * skill.sigma) for skill in self._skills]


def bradley_terry(records: Sequence[Mapping[int, Record]]) -> list[Rating]:
    """The most probable Elo ratings for `records[entrant][opponent]`, by Newton's method."""
    opponents = [list(row) for row in records]
    games = [[record.games for record in row.values()] for row in records]
    points = [sum(record.points for record in row.values()) for row in records]

    def slopes(strengths: Vector) -> tuple[Vector, _Curvature]:
        gradient, weights = [], []
        for own, met, counts, scored in zip(strengths, opponents, games, points, strict=True):
            chances = [0.5 + 0.5 * math.tanh((own - strengths[other]) / 2) for other in met]
            gradient.append(scored - _dot(counts, chances) - PRIOR_PRECISION * own)
            weights.append([n * p * (1 - p) for n, p in zip(counts, chances, strict=True)])
        return gradient, _Curvature(opponents, weights)

    strengths = [0.0] * len(records)
    for _ in range(200):
        gradient, curvature = slopes(strengths)
        step = curvature.solve(gradient)
        longest = max(map(abs, step))
        # The curvature holds only nearby, so a long step is cut short.
        strengths = _add(strengths, step, 1 / max(1, longest / 2))
        if longest < 1e-4:
            break
    return [
        Rating(ELO_PER_LOGIT * strength, ELO_PER_LOGIT * Z95 * math.sqrt(max(variance, 0)))
        for strength, variance in zip(strengths, curvature.variances(), strict=True)
    ]


class _Curvature:
    """The negated Hessian of the log posterior: sparse, symmetric and positive definite."""

    def __init__(self, opponents: list[list[int]], weights: list[Vector]) -> None:
        self._diagonal = [sum(row) + PRIOR_PRECISION for row in weights]
        self._rows = list(zip(self._diagonal, opponents, weights, strict=True))

    def solve(self, target: Vector) -> Vector:
        """Preconditioned conjugate gradients, to the accuracy that a Newton step needs."""
        solution = direction = [0.0] * len(target)
        residual, enough, size = target, 1e-4 * _dot(target, target), 1.0
        for _ in target:
            if _dot(residual, residual) <= enough + 1e-20:
                break
            scaled = [part / own for part, own in zip(residual, self._diagonal, strict=True)]
            size, before = _dot(residual, scaled), size
            direction = _add(scaled, direction, size / before)
            image = self._times(direction)
            length = size / _dot(direction, image)
            solution = _add(solution, direction, length)
            residual = _add(residual, image, -length)
        return solution

    def variances(self) -> Vector:
        """Of each strength about the mean of all."""
        count = len(self._rows)
        if count > EXACT_ERRORS_UP_TO:
            return [1 / own for own in self._diagonal]
        factor = self._cholesky()
        variances = []
        for start in range(count):
            column: Vector = []  # of the factor's inverse, from its diagonal down
            for row in factor[start:]:
                column.append(((0 if column else 1) - _dot(row[start:], column)) / row[-1])
            variances.append(_dot(column, column) - 1 / (count * PRIOR_PRECISION))
        return variances

    def _times(self, vector: Vector) -> Vector:
        return [
            own * part - sum(map(mul, weights, map(vector.__getitem__, met)))
            for part, (own, met, weights) in zip(vector, self._rows, strict=True)
        ]

    def _cholesky(self) -> list[Vector]:
        factor: list[Vector] = []
        for own, met, weights in self._rows:
            weight_of = dict(zip(met, weights, strict=True))
            row: Vector = []
            for other, above in enumerate(factor):
                row.append((-weight_of.get(other, 0) - _dot(row, above)) / above[-1])
            factor.append([*row, math.sqrt(own - _dot(row, row))])
        return factor


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    """Over the length of the shorter."""
    total: float = sum(map(mul, left, right))
    return total


def _add(base: Vector, other: Vector, times: float) -> Vector:
    return [one + times * two for one, two in zip(base, other, strict=True)]
