"""The generalized sequential probability ratio test.

Each hypothesis is stood for by the distribution of scores that fits the games best among those
with the hypothesis's Elo. The log-likelihood ratio (LLR) compares the two.
"""

import math
from collections.abc import Mapping
from typing import Literal

from bomber.contest.plan import Sprt
from bomber.contest.stats.elo import ELO_PER_LOGIT, moments

Verdict = Literal["H0", "H1"]

_UNSEEN = 1e-3  # the count given to an outcome that has not happened, so that it stays possible


def bounds(test: Sprt) -> tuple[float, float]:
    """The LLRs at which H0 and H1 are accepted."""
    return math.log(test.beta / (1 - test.alpha)), math.log((1 - test.beta) / test.alpha)


def verdict(test: Sprt, llr: float) -> Verdict | None:
    lower, upper = bounds(test)
    return "H0" if llr <= lower else "H1" if llr >= upper else None


def ratio_by_wins(test: Sprt, counts: Mapping[float, int], games: int) -> float:
    """The LLR from the number of sets with each score, from 0 to 1. A set has so many `games`."""
    if not any(counts.values()):
        return 0.0
    steps = 2 * min(games, 2)
    weights = {step / steps: _UNSEEN for step in range(steps + 1)}
    weights |= {score: count for score, count in counts.items() if count}

    def fit(elo: float) -> list[float]:
        is_logistic = test.model == "logistic"
        return _fit_logistic(weights, elo) if is_logistic else _fit_normalized(weights, elo, games)

    fits = zip(weights.values(), fit(test.elo0), fit(test.elo1), strict=True)
    return sum(weight * math.log(p1 / p0) for weight, p0, p1 in fits)


def ratio_by_score(
    test: Sprt, sets: int, mean: float, scatter: float, width: float, widest: float, games: int = 2
) -> float:
    """The LLR from the first bot's leads in score, one for each set, taken as normal.

    `scatter` is the sum of their squared deviations, and `width` that of the scores so far. A
    rare large loss may be yet to come, so a lead counts only as far as it would survive one game
    with the `widest` gap that there can be. The first bot has so many `games` in a set.
    """
    plain = _normal_ratio(test, sets, mean, scatter, width, games)
    surprise = math.copysign(widest / games, -plain) - mean
    scatter += surprise**2 * sets / (sets + 1)
    wary = _normal_ratio(test, sets + 1, mean + surprise / (sets + 1), scatter, width, games)
    return min(plain, wary, key=abs) if plain * wary > 0 else 0.0


def _normal_ratio(
    test: Sprt, sets: int, mean: float, scatter: float, width: float, games: int
) -> float:
    mean_square = scatter / (sets or 1) + mean**2

    def logistic(elo: float) -> float:
        expected = width * math.tanh(elo / ELO_PER_LOGIT / 2)
        return -math.log(scatter + sets * (mean - expected) ** 2 + _UNSEEN * width**2) / 2

    def normalized(elo: float) -> float:
        lead = elo * math.sqrt(games) / (2 * ELO_PER_LOGIT)  # in standard deviations
        seen = mean / math.sqrt(mean_square) if mean_square else 0.0
        precision = (lead * seen + math.sqrt((lead * seen) ** 2 + 4)) / 2  # the likeliest
        return math.log(precision) - (precision**2 - 2 * lead * seen * precision + lead**2) / 2

    likelihood = logistic if test.model == "logistic" and width else normalized
    return sets * (likelihood(test.elo1) - likelihood(test.elo0))


def _fit_logistic(weights: Mapping[float, float], elo: float) -> list[float]:
    expected = 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))
    return _fit_zero_mean([*weights.values()], [score - expected for score in weights])


def _fit_normalized(weights: Mapping[float, float], elo: float, games: int) -> list[float]:
    """The best fit whose mean is `lead` standard deviations above one half."""
    lead = elo * math.sqrt(games) / (2 * ELO_PER_LOGIT)
    # The constraint is not linear, so each pass solves its tangent at the fit before.
    # Starting from a mean and a deviation that obey it keeps every tangent solvable.
    deviation = 1 / (2 + 2 * abs(lead))
    mean = 0.5 + lead * deviation
    for _ in range(50):
        tangent = [
            score - 0.5 - lead * (deviation + (score - mean) ** 2 / deviation) / 2
            for score in weights
        ]
        fit = _fit_zero_mean([*weights.values()], tangent)
        before = deviation
        mean, variance = moments(dict(zip(weights, fit, strict=True)))
        deviation = math.sqrt(variance)
        if math.isclose(deviation, before, rel_tol=1e-6):
            break
    return fit


def _fit_zero_mean(weights: list[float], values: list[float]) -> list[float]:
    """The distribution most likely to give `weights` among those where `values` average 0."""
    pairs = list(zip(weights, values, strict=True))
    low, high, multiplier = -1 / max(values), -1 / min(values), 0.0
    # Newton's method finds the Lagrange multiplier, bisecting when a step leaves the bracket.
    for _ in range(100):
        residual = slope = 0.0
        for weight, value in pairs:
            term = value / (1 + multiplier * value)
            residual += weight * term
            slope += weight * term * term
        if residual * residual < 1e-14 * slope:
            break
        low, high = (multiplier, high) if residual > 0 else (low, multiplier)
        multiplier += residual / slope
        if not low < multiplier < high:
            multiplier = (low + high) / 2
    fit = [weight / (1 + multiplier * value) for weight, value in pairs]
    total = sum(fit)
    return [share / total for share in fit]
