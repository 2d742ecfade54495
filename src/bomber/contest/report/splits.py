"""Each entrant's results in each group of a fact, and which groups differ by more than luck."""

import math
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple

import msgspec

from bomber.contest.report.columns import ABSENT, LABELS, SEAT, Columns, Heading
from bomber.contest.report.groups import Group, Groups, groups_of, seat_groups
from bomber.contest.stats.elo import Z95, t95
from bomber.match.facts import Fact

FALSE_ALARMS = 0.05  # the chance that luck alone marks anything in a whole report


class GroupSums(NamedTuple):
    """What the core adds up for a group. A result is the score, or else 1, one half or 0."""

    losses: int
    draws: int
    wins: int
    sets: int
    mean: float
    variance: float  # of the mean, from the scatter of whole sets
    lead: float  # the sum of its results, each less the entrant's mean against the same rivals
    weight: float  # what the lead would be if each result here were 1 higher than elsewhere
    lead_variance: float
    worst: list[int]  # places among the scored games


class Row(msgspec.Struct, gc=False):
    """One entrant in one group."""

    name: str
    group: Fact | None
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float | None  # A draw counts half.
    win_rate_low95: float | None
    win_rate_high95: float | None
    mean_score: float | None
    score_error95: float | None
    difference: float | None  # from its other games against the same rivals
    stands_out: Literal["better", "worse"] | None
    worst_games: list[int]


class Split(msgspec.Struct):
    """One entrant's results by one fact."""

    entrant: int
    rows: list[Row]
    groups: list[Group]  # for each row
    total: float | None = None  # of the numbers that its bot gave, also in void games
    mean: float | None = None  # over the scored games in which it gave one


class Splitter:
    def __init__(self, columns: Columns) -> None:
        self.columns, self._seats = columns, columns.seats
        self.entrants = [n for n in range(len(columns.roster.versions)) if self._seats.count(n)]
        self.by_score = columns.has_scores and columns.plan.ranked_by == "score"
        self._fact_counts = Counter(each.source == "bot" for each in columns.headings)

    def splits(
        self,
        heading: Heading,
        entrants: Sequence[int] | None = None,
        with_totals: bool = False,
        hides_rare: bool = False,
    ) -> Iterator[Split]:
        """`with_totals` adds up a bot's fact, and leaves out the entrants that never gave it.

        `hides_rare` names no value of the game's that only one set may have, such as a seed.
        """
        column, plan, shared = self.columns.values(heading), self.columns.plan, None
        if heading is SEAT:
            shared = seat_groups(plan.seats)
        elif heading.source == "game":
            shared = groups_of(column.values, column.labels, hides_rare * plan.set_size)
        with_totals &= heading.source == "bot"
        void = self.columns.void_amounts(heading) if with_totals else {}
        everyone, numbers = sorted({*self.entrants, *void}), self.columns.numbers
        for entrant in everyone if entrants is None else entrants:
            values = self._seats.own_values(entrant, column.values)
            if with_totals and entrant not in void and _are_absent(values):
                continue
            # Bots count in their own units, and a range must not tell of a rival's numbers.
            groups = shared or groups_of(values, column.labels)
            rows = self._rows(heading, entrant, values, groups)
            codes = {column.labels[cut]: cut for cut in groups.cuts if cut in column.labels}
            behind = [
                Group(heading, groups, codes, place, (row.losses, row.draws, row.wins), numbers)
                for place, row in rows.items()
            ]
            split = Split(entrant, list(rows.values()), behind)
            if with_totals:
                amounts = list(filter(LABELS.__gt__, values))
                if amounts or entrant in void:
                    total = math.fsum(amounts)
                    split.total = _rounded(total + void.get(entrant, 0), 15)
                    split.mean = _rounded(total / len(amounts)) if amounts else None
            yield split

    def _rows(
        self, heading: Heading, entrant: int, values: "memoryview[float]", groups: Groups
    ) -> dict[int, Row]:
        """By their places among the groups."""

        def sums(by_score: bool) -> dict[int, GroupSums]:
            cuts = array("d", groups.cuts)
            found = self._seats.split(entrant, values, cuts, groups.members, by_score)
            return {place: GroupSums._make(each) for place, each in enumerate(found) if each}

        columns, rows = self.columns, {}
        by_wins, by_score = sums(False), sums(True) if columns.has_scores else {}
        bar = self._bar(heading, len(by_wins))
        for place, won in by_wins.items():
            measured = by_score[place] if self.by_score else won
            is_marked = measured.lead**2 > bar**2 * measured.lead_variance > 0
            rate, low, high = _win_rate(won) if columns.plan.seats > 1 else (None, None, None)
            score, error = _mean_score(by_score[place]) if by_score else (None, None)
            rows[place] = Row(
                columns.roster.versions[entrant].label,
                groups.names[place],
                won.wins + won.draws + won.losses,
                won.wins,
                won.draws,
                won.losses,
                rate,
                low,
                high,
                score,
                error,
                _difference(measured),
                ("better" if measured.lead > 0 else "worse") if is_marked else None,
                [*dict.fromkeys(map(columns.numbers.__getitem__, measured.worst))],
            )
        return rows

    def _bar(self, heading: Heading, groups: int) -> float:
        """How many standard errors mark a group, by Bonferroni's rule.

        The bots' facts have half of the chance, so no bot changes the marks of the seat or of the
        game's facts. Two groups are one comparison.
        """
        facts = self._fact_counts[heading.source == "bot"]
        tests = facts * max(1, len(self.entrants)) * (groups if groups > 2 else 1)
        return -NormalDist().inv_cdf(FALSE_ALARMS / 2 / tests / 2)


def _are_absent(values: "memoryview[float]") -> bool:
    return values.tobytes() == array("d", [ABSENT]).tobytes() * len(values)


def _win_rate(sums: GroupSums) -> tuple[float, float, float]:
    """With Wilson's interval, for as many unrelated games as would scatter as the sets do."""
    games, sets = sums.wins + sums.draws + sums.losses, sums.sets
    rate, worth = (sums.wins + sums.draws / 2) / games, float(sets)
    if sets > 1 and sums.variance > 0:
        variance = sums.variance * sets / (sets - 1) * (t95(sets - 1) / Z95) ** 2
        worth = min(games, max(sets, rate * (1 - rate) / variance))
    pull = Z95**2 / worth
    middle = (rate + pull / 2) / (1 + pull)
    half = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return round(rate, 5), round(max(0.0, middle - half), 5), round(min(1.0, middle + half), 5)


def _mean_score(sums: GroupSums) -> tuple[float, float | None]:
    if sums.sets < 2 or not sums.variance:
        return _rounded(sums.mean, 12), None
    error = t95(sums.sets - 1) * math.sqrt(sums.variance * sums.sets / (sums.sets - 1))
    return _rounded(sums.mean, 12), _rounded(error, 4)


def _difference(sums: GroupSums) -> float | None:
    if not sums.weight:
        return None
    is_rounding = sums.lead**2 < 1e-6 * sums.lead_variance
    return 0.0 if is_rounding else _rounded(sums.lead / sums.weight, 4)


def _rounded(number: float, digits: int = 6) -> float:
    return float(f"{number:.{digits}g}")
