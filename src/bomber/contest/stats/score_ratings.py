"""Ratings by score. A score is the mean of its table plus a lead, and each is fitted apart.

The luck of a deal cancels in the leads of a set. The means of tables differ only where a game is
not zero-sum, and there they show who makes everyone score more.
"""

import math
from collections.abc import Sequence

from bomber._core import StrengthFit
from bomber.contest.stats.scores import MEAN, ScoreRange
from bomber.contest.stats.sets import SetTotals
from bomber.contest.stats.strengths import Strengths

_ANCHOR_WIDENING = 1.0  # in widths of the range of scores, which is the unit here
_LEAST_NOISE = 1e-12


class _ScoreStrengths(Strengths):
    spread_doubt = 1.5
    usual_exposure = 1.0
    sets: int

    @property
    def usual_spread(self) -> float:
        return 0.4 * math.sqrt(self.noise)

    @property
    def freedom(self) -> float:
        """The sets that are left to measure the noise by."""
        return max(0.0, self.sets - self.known - 1)

    def _with_floor(self, noise: float) -> float:
        """A few sets that agree do not show that there is no noise."""
        return noise + 1 / (2 + self.freedom) ** 3 + _LEAST_NOISE


class LeadStrengths(_ScoreStrengths):
    """The gap between two of them is the mean gap between their scores, when they meet."""

    def __init__(
        self, totals: SetTotals, count: int, seats: int, scores: ScoreRange, anchor: int | None
    ) -> None:
        unit, meetings = scores.width or 1.0, []
        self._sums, self._met, self._squares = [0.0] * count, [0] * count, [0.0] * count
        for pair, met in totals.pairings.items():
            own, other = met.summed_scores(scores)
            meetings.append((*pair, met.sets, (own - other) / unit))
        for number, tally in totals.tallies.items():
            if leads := tally.score_leads:
                self._met[number] = leads.count
                self._sums[number] = leads.count * scores.value(leads.mean) / unit
                self._squares[number] = leads.scatter(scores, 0) / unit**2
        self.core, self.count, self._seats = StrengthFit(count, meetings), count, seats
        self.members = [number for number in range(count) if self._met[number] and number != anchor]
        self.outsiders = {} if anchor is None else {anchor: _ANCHOR_WIDENING}
        self.sets = sum(self._met) // seats  # each set shows one lead less than it has seats
        self.noise = (1 + sum(self._squares)) / (1 + sum(self._met))
        self.settle()

    @property
    def worth(self) -> float:
        """The precision of the lead in one set. The pairs at a table share their noise."""
        return 2 / (self._seats * self.noise)

    def step(self) -> float:
        worth = self.worth
        information, sums = ([worth * each for each in part] for part in (self._met, self._sums))
        self.core.fit_linear(self.priors, information, worth, sums)
        return 0.0

    def measured_noise(self) -> float:
        errors = max(0.0, sum(self._squares) + sum(self.core.misfits()))
        return self._with_floor(errors / (sum(self._met) or 1))

    def residuals(self) -> Sequence[tuple[float, float]]:
        parts = zip(self._squares, self.core.misfits(), self._met, strict=True)
        rivals = self._seats - 1
        return [((squares + misfit) / rivals, met / rivals) for squares, misfit, met in parts]


class TableStrengths(_ScoreStrengths):
    """What each adds to the sum of a table's scores. One more, the last, is common to all."""

    def __init__(self, totals: SetTotals, count: int, seats: int, scores: ScoreRange) -> None:
        unit = scores.width or 1.0
        self._sets, self._sums = [0] * (count + 1), [0.0] * (count + 1)
        played = [(n, t.scores, t.score_leads) for n, t in totals.tallies.items()]
        moments = [(number, own, leads) for number, own, leads in played if own and leads]
        seated = sum(own.count for _, own, _ in moments)
        self.mean_score = sum(own.count * scores.value(own.mean) for _, own, _ in moments)
        self.mean_score = self.mean_score / seated if seated else scores.value(MEAN)
        squares = lead_squares = 0.0
        for number, own, leads in moments:
            above, lead = scores.value(own.mean) - self.mean_score, scores.value(leads.mean)
            self._sets[number] = own.count
            self._sums[number] = own.count * (seats * above - (seats - 1) * lead) / unit
            squares += seats * own.scatter(scores, self.mean_score) / unit**2
            lead_squares += leads.scatter(scores, 0) / unit**2
        self._squares = squares - lead_squares / 2  # of the tables' sums
        self.is_constant = self._squares <= 1e-9 * squares
        if self.is_constant:
            return
        self.sets = self._sets[count] = seated // seats
        self.members = [number for number, _, _ in moments]
        meetings = [(*pair, met.sets, 0.0) for pair, met in totals.pairings.items()]
        meetings += [(number, count, self._sets[number], 0.0) for number in self.members]
        self.core, self.count = StrengthFit(count + 1, meetings), count + 1
        self.outsiders = {count: seats * _ANCHOR_WIDENING}
        self.noise = (1 + self._squares) / (1 + self.sets)
        self.settle()

    def step(self) -> float:
        information, sums = ([n / self.noise for n in part] for part in (self._sets, self._sums))
        self.core.fit_linear(self.priors, information, -1 / self.noise, sums)
        return 0.0

    def measured_noise(self) -> float:
        parts = zip(self.values, self._sums, self.priors, strict=True)
        explained = sum(
            value * (total + value * prior * self.noise) for value, total, prior in parts
        )
        return self._with_floor(max(0.0, self._squares - explained) / max(1.0, self.freedom))

    def residuals(self) -> Sequence[tuple[float, float]]:
        return [(0.0, 0.0)] * self.count

    def estimated_variances(self) -> list[float]:
        return self.core.rough_variances()
