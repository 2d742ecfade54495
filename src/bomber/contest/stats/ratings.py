"""Bradley-Terry ratings, with their uncertainty. A game counts between each two of its seats."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import mul, sub
from typing import NamedTuple

import msgspec

from bomber._core import StrengthFit
from bomber.contest.stats.elo import ELO_PER_LOGIT, Z95

# A normal prior, 1,000 Elo wide, centres the ratings on 0 and keeps a perfect score finite.
PRIOR_PRECISION = (ELO_PER_LOGIT / 1000) ** 2
EXACT_ERRORS_UP_TO = 1500  # entrants; the cost grows with the cube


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
    """In Elo: above the anchor if there is one, and else above the mean of all."""

    value: float
    error95: float
    field_error95: float  # of its lead over the mean of those who play now


Records = Sequence[Mapping[int, Record]]  # by entrant, then by opponent


def pair_worth(seats: int) -> float:
    """The pairs at one table share their luck, so each says less than a game of two does."""
    return 3 / (seats + 1)


def fit_of(records: Records, seats: int) -> StrengthFit:
    return StrengthFit(records, PRIOR_PRECISION, pair_worth(seats))


def elos_of(fit: StrengthFit, anchor: int | None) -> list[float]:
    strengths = fit.strengths()
    zero = 0 if anchor is None else strengths[anchor]
    return [ELO_PER_LOGIT * (strength - zero) for strength in strengths]


def ratings_of(fit: StrengthFit, field: Collection[int], anchor: int | None = None) -> list[Rating]:
    errors = Errors(fit, field)
    about_field = errors.about_field()
    about_zero = about_field if anchor is None else errors.about_entrant(anchor)
    return list(map(Rating, elos_of(fit, anchor), about_zero, about_field))


class Errors:
    """Half the widths of 95% intervals, in Elo. `field` is the entrants whose mean is meant."""

    def __init__(self, fit: StrengthFit, field: Collection[int]) -> None:
        self._fit = fit
        self._own = [1 / information for information in fit.information()]
        self._exact = fit.variances() if len(self._own) <= EXACT_ERRORS_UP_TO else None
        self._field = [(each in field) / (len(field) or 1) for each in range(len(self._own))]

    def about_field(self) -> list[float]:
        return _in_elo(self._about(self._field, self._exact) if self._exact else self._own)

    def about_entrant(self, entrant: int) -> list[float]:
        alone = [float(each == entrant) for each in range(len(self._own))]
        if self._exact:
            return _in_elo(self._about(alone, self._exact))
        lead = list(map(sub, alone, self._field))
        shared = sum(map(mul, lead, self._fit.covariances(lead)))
        return _in_elo(0 if each == entrant else own + shared for each, own in enumerate(self._own))

    def _about(self, weights: list[float], variances: list[float]) -> list[float]:
        covariances = self._fit.covariances(weights)
        shared = sum(map(mul, weights, covariances))
        return [own - 2 * both + shared for own, both in zip(variances, covariances, strict=True)]


def _in_elo(variances: Iterable[float]) -> list[float]:
    return [ELO_PER_LOGIT * Z95 * math.sqrt(max(variance, 0)) for variance in variances]
