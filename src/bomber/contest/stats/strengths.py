"""Strengths that are drawn from one field, whose spread is estimated with them.

A fixed prior would not do. One that is too wide stretches the gaps between near rivals, and its
intervals then miss the truth.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from operator import mul
from statistics import fmean

from bomber._core import StrengthFit

EXACT_VARIANCES_UP_TO = 1500  # strengths; the cost grows with the cube

_EXACT_STEPS_UP_TO = 100
_SAMPLES = 24
_MOST_STEPS, _TOLERANCE = 2000, 2e-4
_OWN_NOISE_SETS = 10  # after which an entrant's own noise counts as much as the field's


class Strengths(ABC):
    """A subclass sets these attributes up, and then calls `settle`."""

    core: StrengthFit
    members: Collection[int]  # those who have played, and are taken to be of the field
    outsiders: Mapping[int, float]  # the others, each with what widens its prior, as a deviation
    count: int
    noise: float  # the variance of what one set shows
    spread_doubt: float  # the deviation of the spread's logarithm, before any game
    widest_spread = math.inf

    @property
    @abstractmethod
    def usual_spread(self) -> float:
        """The spread that is expected before any game."""

    @abstractmethod
    def step(self) -> float:
        """Bring the strengths up to date with `priors` and `noise`. Returns how far that is off."""

    @abstractmethod
    def measured_noise(self) -> float: ...

    @abstractmethod
    def residuals(self) -> Sequence[tuple[float, float]]:
        """Each entrant's squared errors, and what they should be for a noise of 1."""

    @property
    @abstractmethod
    def usual_exposure(self) -> float:
        """What one set adds to the second of `residuals`."""

    def settle(self) -> None:
        """Find the strengths, and the spread and the noise under which they are most likely."""
        self.spread, core = self.usual_spread, self.core
        self.has_settled = False
        for _ in range(_MOST_STEPS):
            self.priors = [self.spread**-2] * self.count
            for number, widening in self.outsiders.items():
                self.priors[number] = 1 / (self.spread**2 + widening**2)
            distance = self.step()
            self.values = core.strengths()
            is_small = self.count <= _EXACT_STEPS_UP_TO
            variances = core.variances() if is_small else core.rough_variances()
            # How many strengths the games have fixed, as opposed to the prior.
            self.known = max(1e-9, sum(1 - variances[n] / self.spread**2 for n in self.members))
            spread, noise = self._likely_spread(), self.measured_noise()
            if (
                max(distance, abs(spread / self.spread - 1), abs(noise / self.noise - 1))
                < _TOLERANCE
            ):
                self.has_settled = True
                return
            self.spread, self.noise = spread, noise

    def variances_about(self, field: Collection[int], anchor: int | None) -> list[float]:
        """Of each lead over the anchor, or with None over the mean of the `field`."""
        weights = [(each in field) / len(field) for each in range(self.count)]
        with_mean = self.core.covariances(weights)
        of_mean = sum(map(mul, weights, with_mean))
        own = [v - 2 * both + of_mean for v, both in zip(self._variances, with_mean, strict=True)]
        scales, slopes = self._noise_scales, self._slopes
        zero_slope = sum(map(mul, weights, slopes)) if anchor is None else slopes[anchor]
        variances = list(map(mul, own, scales))
        if anchor is not None:
            lead = [(each == anchor) - weight for each, weight in enumerate(weights)]
            covariances = self.core.covariances(lead)
            with_mean_of = sum(map(mul, weights, covariances))
            of_anchor = (covariances[anchor] - with_mean_of) * scales[anchor]
            for each, covariance in enumerate(covariances):
                both = (covariance - with_mean_of) * math.sqrt(scales[each] * scales[anchor])
                variances[each] = 0.0 if each == anchor else variances[each] + of_anchor - 2 * both
        # The spread is itself in doubt, and a wider one would stretch every lead.
        doubt = 1 / (2 * self.known**2 / max(1, len(self.members) - 1) + self.spread_doubt**-2)
        return [
            max(0.0, variance) + doubt * (slope - zero_slope) ** 2
            for variance, slope in zip(variances, slopes, strict=True)
        ]

    def _likely_spread(self) -> float:
        squares = sum(self.values[number] ** 2 for number in self.members)
        logarithm, usual = math.log(self.spread), math.log(self.usual_spread)
        # One step of Newton's method on the logarithm, whose prior is normal.
        pull, ratio = self.spread_doubt**-2, squares / self.spread**2
        slope = ratio - self.known - pull * (logarithm - usual)
        return min(self.widest_spread, self.spread * math.exp(slope / (ratio + self.known + pull)))

    @cached_property
    def _variances(self) -> list[float]:
        if self.count <= EXACT_VARIANCES_UP_TO:
            return self.core.variances()
        return self.estimated_variances()

    def estimated_variances(self) -> list[float]:
        """Each strength's own doubt is known. That which it takes from its rivals is sampled."""
        inherited = [0.0] * self.count
        for sample in range(_SAMPLES):
            errors = self.core.sampled_errors(sample)
            mean = fmean(errors)
            for number, error in enumerate(errors):
                inherited[number] += (error - mean) ** 2 / _SAMPLES
        with_mean = self.core.covariances([1 / self.count] * self.count)
        of_mean, parts = fmean(with_mean), (self.core.information(), inherited, with_mean)
        return [1 / own + more + 2 * both - of_mean for own, more, both in zip(*parts, strict=True)]

    @cached_property
    def _slopes(self) -> list[float]:
        """How each strength grows with the logarithm of the spread."""
        pulls = zip(self.priors, self.values, strict=True)
        return self.core.covariances(2 * (prior * self.spread) ** 2 * v for prior, v in pulls)

    @cached_property
    def noise_ratios(self) -> list[float]:
        """Each entrant's noise, as a multiple of the field's.

        It changes only the intervals. As a weight, it would let wild losses count for less.
        """
        usual = _OWN_NOISE_SETS * self.usual_exposure
        return [
            (max(0.0, errors) / self.noise + usual) / (exposure + usual)
            for errors, exposure in self.residuals()
        ]

    def widening(self, variance: float) -> float:
        """How far a strength's true variance exceeds that which the curvature gives."""
        return 1.0

    @cached_property
    def _noise_scales(self) -> list[float]:
        parts = zip(self.noise_ratios, self.core.information(), self.priors, strict=True)
        return [
            1 + (ratio * self.widening(1 / whole) - 1) * (1 - prior / whole)
            for ratio, whole, prior in parts
        ]
