"""The first bot's lead over the others in a match, set by set, and its sequential test."""

from collections import Counter
from collections.abc import Sequence

from bomber.contest.plan import GameRecord, Plan
from bomber.contest.stats.elo import Estimate, estimate, t95, t_cdf
from bomber.contest.stats.scores import Moments, ScoreRange
from bomber.contest.stats.sets import PlayedSet
from bomber.contest.stats.sprt import ratio_by_score, ratio_by_wins, verdict

# Tests thin out by one set for each so many played. That bounds their cost and the trace's
# length, and delays a verdict by at most this fraction of the match.
_THINNING = 2000
_MOST_REPEATS = 50  # sets that only repeat others, after which the test ends with no verdict


class PairStats:
    def __init__(self, plan: Plan, scores: ScoreRange) -> None:
        self.trace: list[tuple[int, float]] = []  # (game number, LLR) at each test
        self.sets = 0
        self.sets_differ = False  # one set played again and again is evidence only once
        self.has_ended = False  # whether the test needs no more games, with or without a verdict
        self._test, self._scores, self._games = plan.sprt, scores, plan.seats
        self._shares = Counter[float]()  # sets, by the share of its meetings that the first won
        worst, best = plan.game.score_range or (0, 0)
        self._declared_width = best - worst
        self._leads = Moments() if plan.ranked_by == "score" else None  # one for each set
        self._results: set[object] = set()  # of the sets, until two differ
        self._digests: set[object] = set()  # likewise
        self._starts = plan.game.starts
        # How each opening first went, until one has gone two ways.
        self._courses: dict[int, int] | None = {} if self._starts > 1 else None
        self._repeats = Counter[tuple[float, tuple[float, ...]]]()  # the sets held back until then

    @property
    def repeats(self) -> int:
        """The sets that are no evidence, since every opening that came again went as before."""
        return self._repeats.total()

    @property
    def pentanomial(self) -> list[int] | None:
        """With two seats, the sets in which the first bot scored 0, 1/2, 1, 3/2 and 2."""
        shares = self._shares.copy()
        for (share, _), sets in self._repeats.items():
            shares[share] += sets
        return [shares[step / 4] for step in range(5)] if self._games == 2 else None

    def add(self, games: Sequence[GameRecord], played: PlayedSet) -> None:
        self.sets += 1
        share, lead = played.share_of_first, played.lead_of_first if self._leads else None
        if self._is_repeat(games):
            self._repeats[share, tuple(lead or ())] += 1
        else:
            self._count(share, lead or ())
        if not self.sets_differ:
            endings = ((each.result.winner, each.result.turns) for each in games if each.result)
            self._results.add((share, *endings, *(lead or ())))
            if None not in (digests := tuple(each.digest for each in games)):
                self._digests.add(digests)
            self.sets_differ = max(len(self._results), len(self._digests)) > 1
        if self._test and self.sets % (1 + self.sets // _THINNING) == 0:
            self.trace.append((games[-1].fixture.number, llr := self.llr()))
            is_repeating = self._digests and not self.sets_differ
            self.has_ended = (
                self.sets >= _MOST_REPEATS if is_repeating else bool(verdict(self._test, llr))
            )
            self.has_ended |= self.repeats >= _MOST_REPEATS

    def _is_repeat(self, games: Sequence[GameRecord]) -> bool:
        if self._courses is None:
            return False
        fixture, digests = games[0].fixture, tuple(each.digest for each in games)
        start = hash((fixture.seed % self._starts, fixture.entrants))
        if start not in self._courses:
            self._courses[start] = hash(digests)
            return False
        if None not in digests and self._courses[start] == hash(digests):
            return True
        # There is chance in the games, so those that went alike were evidence too.
        for share, lead in self._repeats.elements():
            self._count(share, lead)
        self._courses, self._repeats = None, Counter()
        return False

    def _count(self, share: float, lead: Sequence[float]) -> None:
        self._shares[share] += 1
        if self._leads and lead:
            self._leads.add(lead)

    def llr(self) -> float:
        assert self._test
        if not (leads := self._leads):
            return ratio_by_wins(self._test, self._shares, self._games)
        mean, scatter = self._scores.value(leads.mean), leads.scatter(self._scores)
        width, widest = self._scores.width, max(self._scores.width, self._declared_width)
        return ratio_by_score(self._test, leads.count, mean, scatter, width, widest, self._games)

    def elo(self) -> Estimate:
        return estimate(self._shares)

    def score_lead(self) -> Estimate:
        """How much more the first bot scores in a game, if the match is ranked by score."""
        if not (self._leads and (sets := self._leads.count)):
            return Estimate()
        lead = self._scores.value(self._leads.mean)
        if not (deviation := self._leads.deviation_of_mean(self._scores)):
            return Estimate(lead)
        return Estimate(lead, t95(sets - 1) * deviation, t_cdf(lead / deviation, sets - 1))
