"""Tunes a bot's parameters by simultaneous perturbation (SPSA).

In each set, one copy of the bot has every parameter moved a step up or down at random, and the
other has the opposite. The values then move towards the copy that did better. Nothing depends on
how many games are still to come, so a run can be stopped, or given more, at any time.
"""

import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bomber.contest.plan import Fixture, Parameter, Plan, Tuning, Values
from bomber.contest.stats.scores import ScoreRange
from bomber.contest.stats.sets import PlayedSet

# Lengths are in shares of a parameter's range. benchmarks/tuning.py measures the choice.
# How far each copy is from the present values. Far ones tell more, but lead to what does best when
# blurred, so the distance shrinks: to a tenth by 20,000 games.
_FIRST_PROBE, _PROBE_DECAY = 0.25, 0.15
_GAIN, _DELAY = 0.5, 25  # set n moves a value by about _GAIN / sqrt(n + _DELAY)
_FEWEST_SETS = 4  # in a step
_DIGITS = 4  # of a range, that a bot is given


class Step(NamedTuple):
    games: int  # so far
    present: dict[str, float]  # around which the next step's games are played
    tuned: dict[str, float]  # the mean of those so far, in which later ones weigh more


def steps(sets: int) -> Iterator[range]:
    """The sets of each step, from 0. Those of one step can be played at once."""
    first = 0
    while first < sets:
        after = first + _step_size(first)
        yield range(first, min(after, sets))
        first = after


def _step_size(first: int) -> int:
    return max(_FEWEST_SETS, math.isqrt(first))


def shown(parameter: Parameter, value: float) -> str:
    """As a bot is given it: with no exponent, and with no point if it must be whole."""
    digits = _DIGITS - math.floor(math.log10(parameter.high - parameter.low))
    text = f"{value:z.{0 if parameter.is_whole else max(0, digits)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def first_values(tuning: Tuning) -> dict[str, str]:
    return {each.name: shown(each, each.start) for each in tuning.parameters}


class Spsa:
    """Sets must be added in the schedule's order."""

    def __init__(self, plan: Plan, scores: ScoreRange) -> None:
        assert isinstance(plan.format, Tuning)
        self._plan, self._scores, self._parameters = plan, scores, plan.format.parameters
        self._present = [
            (each.start - each.low) / (each.high - each.low) for each in self._parameters
        ]
        self._around = self._present[:]  # as they were when this step began
        self._mean, self._weight = self._present[:], 0.0
        self._step = range(_step_size(0))
        self._squares, self._leads = 0.0, 0
        self._history: list[Step] = []
        self._games = 0

    @property
    def history(self) -> list[Step]:
        """The start of each step, and the present."""
        return [*self._history, self.latest]

    @property
    def latest(self) -> Step:
        return Step(self._games, self._named(self._present), self._named(self._mean))

    def values(self, fixture: Fixture) -> Values:
        """For each seat. Every game of the earlier steps must have been played."""
        self._reach(index := fixture.round - 1)
        copies = [
            {
                each.name: shown(each, value)
                for each, value in zip(self._parameters, own, strict=True)
            }
            for own in zip(*self._probes(index), strict=True)
        ]
        return tuple(copies[entrant] for entrant in fixture.entrants)

    def add(self, last: Fixture, played: PlayedSet) -> None:
        self._reach(index := last.round - 1)
        if not self._history:
            self._history.append(self.latest)
        lead = played.share_of_first - 0.5
        if self._plan.ranked_by == "score" and (score := played.lead_of_first):
            lead = self._scores.value(score)
        # In units of its own scatter, so that the size of a game's scores does not matter.
        self._leads += 1
        self._squares += (lead * lead - self._squares) / min(self._leads, 200)
        move = _GAIN / math.sqrt(index + _DELAY) * lead / (math.sqrt(self._squares) or 1)
        self._weight += (weight := index + 1)
        for place, (first, second) in enumerate(self._probes(index)):
            moved = self._present[place] + move * ((first > second) - (first < second))
            self._present[place] = now = min(1.0, max(0.0, moved))
            self._mean[place] += (now - self._mean[place]) * weight / self._weight
        self._games = last.number

    def _reach(self, index: int) -> None:
        """Begin the step of the set with this index."""
        while index >= self._step.stop:
            self._history.append(self.latest)
            first, self._around = self._step.stop, self._present[:]
            self._step = range(first, first + _step_size(first))

    def _probes(self, index: int) -> Iterator[tuple[float, float]]:
        """Each parameter's value for the two copies."""
        dice = random.Random(f"{self._plan.seed} {index}")
        probe = _FIRST_PROBE * (1 + index / _DELAY) ** -_PROBE_DECAY
        for each, share in zip(self._parameters, self._around, strict=True):
            width, sign, rounding = (
                each.high - each.low,
                1 if dice.random() < 0.5 else -1,
                dice.random(),
            )
            centre, step = each.low + share * width, probe * width
            step = max(step, 0.5) if each.is_whole else step
            pair = centre + sign * step, centre - sign * step
            if each.is_whole:  # up or down by chance, so that the mean is right
                pair = math.floor(pair[0] + rounding), math.floor(pair[1] + rounding)
            first, second = (min(each.high, max(each.low, value)) for value in pair)
            yield first, second

    def _named(self, shares: Sequence[float]) -> dict[str, float]:
        named = {}
        for each, share in zip(self._parameters, shares, strict=True):
            text = shown(each, each.low + share * (each.high - each.low))
            named[each.name] = int(text) if each.is_whole else float(text)
        return named
