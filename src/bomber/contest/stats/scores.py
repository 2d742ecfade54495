"""Scores as a contest counts them.

A seat that is put out takes the contest's worst score, which later games may lower. So a score is
kept in parts, and becomes a number only when it is read.
"""

import math
from collections.abc import Sequence
from operator import mul, sub

import msgspec

from bomber.match.result import Result

# A number, plus so many times each of the contest's worst score, its best and its mean.
Score = Sequence[float]

PARTS = 4
WORST, BEST, MEAN = (0.0, 1.0, 0.0, 0.0), (0.0, 0.0, 1.0, 0.0), (0.0, 0.0, 0.0, 1.0)
_LARGEST = 1e50  # and its inverse is the smallest, so that floats can hold every square


class ScoreRange(msgspec.Struct):
    """The worst, the best and the mean of the scores that a contest's games have given."""

    worst: float | None = None
    best: float | None = None
    total: float = 0.0
    count: int = 0

    def add(self, result: Result, declared: Sequence[float] | None) -> None:
        """The range that the game has `declared` counts once a seat has been put out."""
        scores = [_bounded(p.score) for p in result.players if p.score is not None]
        self.total, self.count = self.total + sum(scores), self.count + len(scores)
        if declared and any(player.status != "ok" for player in result.players):
            scores += declared
        if scores:
            self.worst = min(scores) if self.worst is None else min(self.worst, *scores)
            self.best = max(scores) if self.best is None else max(self.best, *scores)

    @property
    def parts(self) -> Score:
        """What the parts of a score are worth. With no scores, a loss is 0 and a win 1."""
        worst, best = self.worst or 0.0, 1.0 if self.best is None else self.best
        return 1.0, worst, best, self.total / self.count if self.count else (worst + best) / 2

    @property
    def width(self) -> float:
        return self.parts[2] - self.parts[1]

    def value(self, score: Score) -> float:
        _, worst, best, mean = self.parts
        return score[0] + score[1] * worst + score[2] * best + score[3] * mean


def scores_of(result: Result) -> list[Score]:
    """By seat. If the game gave none, a win gets the best, a loss the worst, a draw the mean."""
    scores: list[Score] = []
    has_stalled = len(result.players) == 1 and result.winner is None
    for player in result.players:
        if player.status != "ok" or (player.score is None and (player.rank > 1 or has_stalled)):
            scores.append(WORST)
        elif player.score is None:
            scores.append(MEAN if result.winner is None else BEST)
        else:
            scores.append((_bounded(player.score), 0.0, 0.0, 0.0))
    return scores


def merit_alone(result: Result) -> float:
    """Of a game for one. It orders the games of one seed before the contest's range is known."""
    [score] = scores_of(result)
    return -math.inf if score is WORST else math.inf if score is BEST else score[0]


class Moments(msgspec.Struct, array_like=True):
    """The mean and the scatter of some scores."""

    count: int = 0
    mean: list[float] = msgspec.field(default_factory=lambda: [0.0] * PARTS)
    products: list[float] = msgspec.field(default_factory=lambda: [0.0] * PARTS**2)  # of deviations

    def add(self, score: Score, times: int = 1) -> None:
        deviations, share = list(map(sub, score, self.mean)), times / (self.count + times)
        for row, deviation in enumerate(deviations):
            if deviation:
                self.mean[row] += share * deviation
                for column, other in enumerate(deviations):
                    self.products[PARTS * row + column] += self.count * share * deviation * other
        self.count += times

    def scatter(self, scores: ScoreRange, about: float | None = None) -> float:
        """The sum of the squared distances from `about`, or else from the mean."""
        weights = [row * column for row in scores.parts for column in scores.parts]
        offset = 0.0 if about is None else scores.value(self.mean) - about
        return max(0.0, sum(map(mul, self.products, weights))) + self.count * offset**2

    def deviation_of_mean(self, scores: ScoreRange) -> float | None:
        """None if there are too few scores to tell."""
        count = self.count
        return math.sqrt(self.scatter(scores) / (count - 1) / count) if count > 1 else None


def _bounded(score: float) -> float:
    return 0.0 if abs(score) * _LARGEST < 1 else max(-_LARGEST, min(_LARGEST, float(score)))
