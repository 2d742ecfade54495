"""Ratings and their intervals, by wins or by score. docs/rankings.md says what they mean."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property
from operator import mul
from statistics import fmean
from typing import NamedTuple

from bomber.contest.plan import Plan
from bomber.contest.stats.elo import ELO_PER_LOGIT, Z95, t95
from bomber.contest.stats.score_ratings import LeadStrengths, TableStrengths
from bomber.contest.stats.scores import ScoreRange
from bomber.contest.stats.sets import SetTotals
from bomber.contest.stats.strengths import Strengths
from bomber.contest.stats.win_ratings import WinStrengths


class Rating(NamedTuple):
    """Above the anchor if there is one, and else above the mean of the field."""

    value: float
    error95: float
    field_error95: float  # of its lead over the mean of the field


class Fit:
    """`field` is the entrants who play now."""

    def __init__(
        self,
        plan: Plan,
        totals: SetTotals,
        scores: ScoreRange,
        field: Collection[int],
        anchor: int | None,
    ) -> None:
        count, seats = len(plan.entrants), max(2, plan.table_size)
        self._totals, self._seats, self._unit = totals, seats, scores.width or 1.0
        self._scores = scores
        self._count, self._field, self._anchor = count, field, anchor
        self.strengths: WinStrengths | LeadStrengths
        self._parts: list[tuple[float, Strengths]]  # a rating is their weighted sum
        self._tables: TableStrengths | None = None
        if plan.ranked_by == "wins":
            self.strengths = WinStrengths(totals, count, seats, plan.meetings, anchor)
            self._parts, self._reach = [(ELO_PER_LOGIT, self.strengths)], Z95
            return
        self.strengths = leads = LeadStrengths(totals, count, seats, scores, anchor)
        self._tables = tables = TableStrengths(totals, count, seats, scores)
        # With these weights, a rating is the mean score in a round robin of the field.
        size = max(len(field), seats)
        unit = self._unit / (seats * (size - 1))
        self._parts = [(unit * (seats - 1) * size, leads)]
        if plan.seats == 1:  # Nobody's score depends on a rival, so the leads say it all.
            self._parts = [(self._unit, leads)]
        elif not tables.is_constant:
            self._parts.append((unit * (size - seats), tables))
        self._reach = t95(leads.freedom + 2)

    def values(self) -> list[float]:
        at_zero = self._field if self._anchor is None else [self._anchor]
        zero = fmean(self._expected[each] for each in at_zero)
        return [value - zero for value in self._expected]

    def ratings(self) -> list[Rating]:
        in_field = self._errors(None)
        errors = in_field if self._anchor is None else self._errors(self._anchor)
        if self._anchor is not None and (scoreless := self._scoreless):
            # The lead over one that never scores is as much in doubt as the other's mean score.
            for each in range(self._count):
                if (pair := {each, self._anchor}) & scoreless:
                    scoring = pair - scoreless
                    doubts = (math.hypot(in_field[n], self._shared_error) for n in scoring)
                    errors[each] = next(doubts, 0.0)
        return list(map(Rating, self.values(), errors, in_field))

    def expected_scores(self, ratings: Sequence[Rating]) -> list[tuple[float, float]]:
        """Each mean score in a round robin of the field, with half its 95% interval."""
        errors = (math.hypot(rating.field_error95, self._shared_error) for rating in ratings)
        return list(zip(self._expected, errors, strict=True))

    def error_of_mean_score(self, entrant: int) -> float | None:
        """Half its 95% interval, if the entrant's rivals are given and only the luck varies."""
        tables, leads, seats = self._tables, self.strengths, self._seats
        assert tables
        variance = leads.noise * leads.noise_ratios[entrant] * (seats - 1) / (2 * seats)
        variance += 0.0 if tables.is_constant else tables.noise / seats**2
        sets = self._totals.tallies[entrant].sets
        return self._reach * self._unit * math.sqrt(variance / sets) if sets else None

    @cached_property
    def _lapses(self) -> dict[int, tuple[float, float, float]]:
        """By entrant: their share of its sets, its mean lead in them, and the variance they add.

        They are kept out of the fit, where they would add to its rivals' ratings by chance.
        """
        found: dict[int, tuple[float, float, float]] = {}
        for number, tally in self._totals.tallies.items():
            if lapses := tally.lapses:
                share, lead = lapses.count / tally.sets, self._scores.value(lapses.mean)
                scatter = lapses.scatter(self._scores) + lapses.count * (1 - share) * lead**2
                variance = scatter / tally.sets**2
                # One that never scores has the worst score, whatever its seeds were.
                found[number] = (share, lead, variance) if share < 1 else (1, -math.inf, 0)
        return found

    @cached_property
    def _scoreless(self) -> set[int]:
        return {number for number, (share, _, _) in self._lapses.items() if share == 1}

    @cached_property
    def _fitted(self) -> Collection[int]:
        """The field, without those that never score, of which the fit knows nothing."""
        scoring = set(self._field) - self._scoreless
        return scoring if self._scoreless and len(scoring) > 1 else self._field

    @cached_property
    def _table_weights(self) -> list[float]:
        shares = ((each in self._fitted) / len(self._fitted) for each in range(self._count))
        return [*shares, 1 / self._seats]

    @cached_property
    def _shared_error(self) -> float:
        """Half the 95% interval of the field's mean score."""
        tables, weights = self._tables, self._table_weights
        assert tables
        if tables.is_constant:
            return 0.0
        variance = sum(map(mul, weights, tables.core.covariances(weights)))
        return self._reach * self._unit * math.sqrt(max(0.0, variance))

    @cached_property
    def _expected(self) -> list[float]:
        """The ratings, from any zero. By score they are the mean scores themselves."""
        values = [sum(w * part.values[n] for w, part in self._parts) for n in range(self._count)]
        if not (tables := self._tables):
            return values
        middle = fmean(values[each] for each in self._fitted)
        shift = tables.mean_score - middle
        if not tables.is_constant:
            shift += self._unit * sum(map(mul, self._table_weights, tables.values))
        for number, (share, lead, _) in self._lapses.items():
            values[number] += share * (middle + lead - values[number])
        # One that always has the worst score would else be given less, for meeting weak rivals.
        _, worst, best, _ = self._scores.parts
        return [min(max(value + shift, worst), best) for value in values]

    def _errors(self, anchor: int | None) -> list[float]:
        parts = [(w, part.variances_about(self._fitted, anchor)) for w, part in self._parts]
        variances = [sum(w * w * own[n] for w, own in parts) for n in range(self._count)]
        at_zero = self._field if anchor is None else [anchor]
        for number, (share, _, _) in self._lapses.items():
            variances[number] *= (1 - share) ** 2
        for number, (_, _, variance) in self._lapses.items():
            in_zero = (number in at_zero) / len(at_zero)
            for each in range(self._count) if in_zero else [number]:
                variances[each] += ((each == number) - in_zero) ** 2 * variance
        return [self._reach * math.sqrt(variance) for variance in variances]
