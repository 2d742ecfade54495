"""Ratings by wins, under the Bradley-Terry model. A set counts between each two of its entrants."""

import math
from collections.abc import Sequence

from bomber._core import StrengthFit
from bomber.contest.stats.elo import ELO_PER_LOGIT
from bomber.contest.stats.sets import SetTally, SetTotals
from bomber.contest.stats.strengths import Strengths

_ANCHOR_WIDENING = 600 / ELO_PER_LOGIT  # a baseline is often far from those who are graded by it
_TAIL, _KNEE = 0.6, 0.4
_USUAL_NOISE_WEIGHT = 2.0  # that of four even sets, from both sides


class WinStrengths(Strengths):
    """In logits. The noise is relative to that of one game with no draws.

    So draws and paired starts lower it, and games of a set that go alike raise it.
    """

    usual_spread = 200 / ELO_PER_LOGIT
    spread_doubt = 1.2
    widest_spread = 1500 / ELO_PER_LOGIT  # if the better bot always wins, no spread is wide enough

    def __init__(
        self, totals: SetTotals, count: int, seats: int, meetings: int, anchor: int | None
    ) -> None:
        unit, tallies = 0.5 / meetings, totals.tallies
        self.core = StrengthFit(
            count, [(a, b, met.sets, unit * met.lead) for (a, b), met in totals.pairings.items()]
        )
        self.count, self._seats = count, seats
        self.members = [number for number in tallies if tallies[number].sets and number != anchor]
        self.outsiders = {} if anchor is None else {anchor: _ANCHOR_WIDENING}
        self.noise = self._usual_noise = 1 / meetings
        self._squares = [unit**2 * tallies.get(n, SetTally()).squares for n in range(count)]
        self._pairs = sum(tally.sets for tally in tallies.values()) * (seats - 1)
        decided = sum(tally.decided for tally in tallies.values())
        net_squares = sum(tally.net_squares for tally in tallies.values())
        self._overlap = net_squares / decided if decided else seats / 2
        self._evenness = 1.0
        self.settle()

    @property
    def worth(self) -> float:
        """The games that one set of two entrants is worth.

        The pairs at one table share their luck, the more so the closer the entrants are.
        """
        return 1 / (self.noise * (1 + (self._overlap - 1) * math.pow(self._evenness, 0.4)))

    @property
    def usual_exposure(self) -> float:
        return (self._seats - 1) / 4

    def step(self) -> float:
        length = self.core.step_logistic(self.priors, self.worth)
        self._exposure = sum(self.core.exposures())
        self._evenness = 4 * self._exposure / self._pairs if self._pairs else 1.0
        return length

    def widening(self, variance: float) -> float:
        """Few or one-sided games leave a long tail. calibration.py set the constants."""
        return 1 + _TAIL * variance / (_KNEE + variance)

    def measured_noise(self) -> float:
        errors = max(0.0, sum(self._squares) + sum(self.core.misfits()))
        weight = _USUAL_NOISE_WEIGHT
        return (errors + weight * self._usual_noise) / (self._exposure + weight)

    def residuals(self) -> Sequence[tuple[float, float]]:
        parts = zip(self._squares, self.core.misfits(), self.core.exposures(), strict=True)
        return [(squares + misfit, exposure) for squares, misfit, exposure in parts]
