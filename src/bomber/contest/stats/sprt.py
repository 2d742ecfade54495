"""The generalized sequential probability ratio test.

Each hypothesis is stood for by the distribution of scores that fits the games best among those
with the hypothesis's Elo. The log-likelihood ratio (LLR) compares the two.
"""

import math
from collections.abc import Sequence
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


def log_likelihood_ratio(test: Sprt, counts: Sequence[int]) -> float:
    """From the counts of each outcome, worst first: three for games, or five for pairs."""
    if not any(counts):
        return 0.0
    weights = [count or _UNSEEN for count in counts]
    fit = _fit_logistic if test.model == "logistic" else _fit_normalized
    fits = zip(weights, fit(weights, test.elo0), fit(weights, test.elo1), strict=True)
    return sum(weight * math.log(p1 / p0) for weight, p0, p1 in fits)


def ratio_by_score(
    test: Sprt, pairs: int, mean: float, scatter: float, width: float, widest: float
) -> float:
    """The LLR from the first bot's leads in score, one for each pair, taken as normal.

    `scatter` is the sum of their squared deviations, and `width` that of the scores so far. A
    rare large loss may be yet to come, so a lead counts only as far as it would survive one game
    with the `widest` gap that there can be.
    """
    plain = _normal_ratio(test, pairs, mean, scatter, width)
    surprise = math.copysign(widest / 2, -plain) - mean
    scatter += surprise**2 * pairs / (pairs + 1)
    wary = _normal_ratio(test, pairs + 1, mean + surprise / (pairs + 1), scatter, width)
    return min(plain, wary, key=abs) if plain * wary > 0 else 0.0


def _normal_ratio(test: Sprt, pairs: int, mean: float, scatter: float, width: float) -> float:
    mean_square = scatter / (pairs or 1) + mean**2

    def logistic(elo: float) -> float:
        expected = width * math.tanh(elo / ELO_PER_LOGIT / 2)
        return -math.log(scatter + pairs * (mean - expected) ** 2 + _UNSEEN * width**2) / 2

    def normalized(elo: float) -> float:
        lead = elo * math.sqrt(2) / (2 * ELO_PER_LOGIT)  # in standard deviations
        seen = mean / math.sqrt(mean_square) if mean_square else 0.0
        precision = (lead * seen + math.sqrt((lead * seen) ** 2 + 4)) / 2  # the likeliest
        return math.log(precision) - (precision**2 - 2 * lead * seen * precision + lead**2) / 2

    likelihood = logistic if test.model == "logistic" and width else normalized
    return pairs * (likelihood(test.elo1) - likelihood(test.elo0))


def _scores(weights: list[float]) -> list[float]:
    return [step / (len(weights) - 1) for step in range(len(weights))]


def _fit_logistic(weights: list[float], elo: float) -> list[float]:
    expected = 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))
    return _fit_zero_mean(weights, [score - expected for score in _scores(weights)])


def _fit_normalized(weights: list[float], elo: float) -> list[float]:
    """The best fit whose mean is `lead` standard deviations above one half."""
    scores = _scores(weights)
    games_per_outcome = len(weights) // 2
    lead = elo * math.sqrt(games_per_outcome) / (2 * ELO_PER_LOGIT)
    # The constraint is not linear, so each pass solves its tangent at the fit before.
    # Starting from a mean and a deviation that obey it keeps every tangent solvable.
    deviation = 1 / (2 + 2 * abs(lead))
    mean = 0.5 + lead * deviation
    for _ in range(50):
        tangent = [
            score - 0.5 - lead * (deviation + (score - mean) ** 2 / deviation) / 2
            for score in scores
        ]
        fit = _fit_zero_mean(weights, tangent)
        before = deviation
        mean, variance = moments(fit)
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
