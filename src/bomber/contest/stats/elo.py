"""What a match's scores say about the first bot's lead."""

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

Z95 = NormalDist().inv_cdf(0.975)
ELO_PER_LOGIT = 400 / math.log(10)


class Estimate(NamedTuple):
    """A figure that the games cannot give is None."""

    lead: float | None = None
    error95: float | None = None  # half the width of the 95% interval
    los: float | None = None  # the likelihood of superiority


def t95(freedom: float) -> float:
    """What takes the place of Z95 when the variance is measured too: Student's t, within 0.3%."""
    terms = Z95, 2.372, 2.823, 2.556, 1.590, 1.405
    return sum(term / freedom**power for power, term in enumerate(terms))


def t_cdf(t: float, freedom: float) -> float:
    """Student's distribution, by Wallace's approximation."""
    size = math.sqrt(freedom * math.log1p(t * t / freedom)) * (8 * freedom + 1) / (8 * freedom + 3)
    return NormalDist().cdf(math.copysign(size, t))


def moments(weights: Mapping[float, float]) -> tuple[float, float]:
    """The mean and variance of the keys."""
    total = sum(weights.values())
    mean = sum(score * weight for score, weight in weights.items()) / total
    return mean, sum((score - mean) ** 2 * weight for score, weight in weights.items()) / total


def estimate(counts: Mapping[float, int]) -> Estimate:
    """From the number of sets with each score, from 0 to 1."""
    if not (sets := sum(counts.values())):
        return Estimate()
    score, variance = moments(counts)
    if sets in counts.values():  # All have the same score.
        return Estimate(_elo(score))
    deviation = math.sqrt(variance / sets)
    low, high = _elo(score - Z95 * deviation), _elo(score + Z95 * deviation)
    error = None if low is None or high is None else (high - low) / 2
    return Estimate(_elo(score), error, NormalDist().cdf((score - 0.5) / deviation))


def _elo(score: float) -> float | None:
    return ELO_PER_LOGIT * math.log(score / (1 - score)) if 0 < score < 1 else None
