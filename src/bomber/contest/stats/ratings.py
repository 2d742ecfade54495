"""Ratings with their uncertainty: Bradley-Terry for two seats, Plackett-Luce for more."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import mul, sub
from typing import NamedTuple

import msgspec

from bomber._core import PlackettLuce, StrengthFit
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
    value: float
    error95: float


def plackett_luce(skills: PlackettLuce) -> list[Rating]:
    return [Rating(mean, Z95 * deviation) for mean, deviation in skills.skills()]


def bradley_terry(records: Sequence[Mapping[int, Record]]) -> list[Rating]:
    """The most probable Elo ratings for `records[entrant][opponent]`, about their mean."""
    fit = StrengthFit(records, PRIOR_PRECISION)
    errors = Errors(fit, range(len(records))).about_field()
    return [
        Rating(ELO_PER_LOGIT * strength, error)
        for strength, error in zip(fit.strengths(), errors, strict=True)
    ]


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
        return _in_elo((own + shared) * (each != entrant) for each, own in enumerate(self._own))

    def _about(self, weights: list[float], variances: list[float]) -> list[float]:
        covariances = self._fit.covariances(weights)
        shared = sum(map(mul, weights, covariances))
        return [own - 2 * both + shared for own, both in zip(variances, covariances, strict=True)]


def _in_elo(variances: Iterable[float]) -> list[float]:
    return [ELO_PER_LOGIT * Z95 * math.sqrt(max(variance, 0)) for variance in variances]
