"""Says who should sit together, so that named teams meet each other equally often."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations, permutations
from math import inf

RETURN_SECONDS = 2.0  # after its game, for a team to join again
PATIENCE_SECONDS = 120.0  # for a better table

_NO_SUM = frozenset[str](), 0


class Pairing:
    """A team joins a table only if it has met those there no more than the average pair has met.

    The average is over those who wait, and those who play now and so will come back.
    """

    def __init__(self, meetings: Mapping[str, Counter[str]]) -> None:
        self._meetings = defaultdict[str, Counter[str]](Counter, meetings)
        self._expected: dict[str, float] = {}  # until when each absent team is expected back
        self._summed = _NO_SUM  # the last teams given to `_total`, and its answer

    def on_start(self, teams: Sequence[str]) -> None:
        for one, other in permutations(teams, 2):
            self._meetings[one][other] += 1
        self._expected |= dict.fromkeys(teams, inf)
        self._summed = _NO_SUM

    def on_end(self, teams: Sequence[str], now: float) -> None:
        self._expected |= dict.fromkeys(self._expected.keys() & teams, now + RETURN_SECONDS)

    def on_join(self, team: str, unseated: Iterable[str], now: float) -> None:
        """A team that is new, or was away, counts as at most one round behind the others.

        Otherwise they would all wait while it caught up.
        """
        if now < self._expected.pop(team, 0):
            return
        others = {*unseated, *self._coming(now)} - {team}
        meetings, pairs = self._meetings, partial(combinations, others, 2)
        if not all(meetings[one][other] for one, other in pairs()):  # quicker than `min`
            return
        rounds = min((meetings[one][other] for one, other in pairs()), default=0)
        for other in others:
            met = max(meetings[team][other], rounds - 1)
            meetings[team][other] = meetings[other][team] = met
        self._summed = _NO_SUM

    def next_for(
        self, seated: Collection[str], waiting: Mapping[str, float], now: float
    ) -> str | None:
        """Who should join the `seated`, if anybody. `waiting` says since when, the oldest first."""

        def met(team: str) -> int:
            return sum(self._meetings[other][team] for other in seated)

        choices = [team for team in waiting if team not in seated]
        if not choices:
            return None
        best = min(choices, key=met)
        if not met(best) or now >= waiting[best] + PATIENCE_SECONDS:
            return best
        if not (coming := self._coming(now)):
            return best
        teams = frozenset([*seated, *choices, *coming])
        pairs = len(teams) * (len(teams) - 1)
        return best if met(best) * pairs <= self._total(teams) * len(seated) else None

    def whole_table(self, size: int, waiting: Mapping[str, float], now: float) -> list[str] | None:
        for first in waiting:
            table = [first]
            while len(table) < size and (team := self.next_for(table, waiting, now)):
                table.append(team)
            if len(table) == size:
                return table
        return None

    def _coming(self, now: float) -> list[str]:
        return [team for team, until in self._expected.items() if now < until]

    def _total(self, teams: frozenset[str]) -> int:
        """Twice the number of meetings among `teams`."""
        if self._summed[0] != teams:
            rows = map(self._meetings.__getitem__, teams)
            self._summed = teams, sum(row[other] for row in rows for other in row.keys() & teams)
        return self._summed[1]
