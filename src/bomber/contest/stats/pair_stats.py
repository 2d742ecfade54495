"""The running score of a two-bot match, in pairs of games, and its sequential test."""

from operator import sub

from bomber.contest.plan import GameRecord, Plan
from bomber.contest.stats.elo import Estimate, t95, t_cdf
from bomber.contest.stats.scores import Moments, ScoreRange
from bomber.contest.stats.sets import played_set
from bomber.contest.stats.sprt import log_likelihood_ratio, ratio_by_score, verdict

# Tests thin out by one pair for each so many played. That bounds their cost and the trace's
# length, and delays a verdict by at most this fraction of the match.
_THINNING = 2000
_MOST_REPEATS = 50  # identical pairs, after which the test ends with no verdict


class PairStats:
    def __init__(self, plan: Plan, scores: ScoreRange) -> None:
        self.pentanomial = [0] * 5  # pairs in which the first bot scored 0, 1/2, 1, 3/2 and 2
        self.trace: list[tuple[int, float]] = []  # (game number, LLR) at each test
        self.pairs_differ = False  # one pair played again and again is evidence only once
        self.has_ended = False  # whether the test needs no more games, with or without a verdict
        self._test, self._scores = plan.sprt, scores
        worst, best = plan.game.score_range or (0, 0)
        self._declared_width = best - worst
        self._leads = Moments() if plan.ranked_by == "score" else None  # the mean of each pair
        self._twin: tuple[GameRecord, int] | None = None  # with its half points
        self._results: set[object] = set()  # of the pairs, until two differ
        self._digests: set[object] = set()  # likewise

    def add(self, game: GameRecord, half_points: int) -> None:
        """Count the first bot's score in a game. A game whose twin failed forms no pair."""
        number = game.fixture.number
        if number % 2:
            self._twin = game, half_points
            return
        if not self._twin or self._twin[0].fixture.number != number - 1:
            return
        twin, twin_half_points = self._twin
        self.pentanomial[twin_half_points + half_points] += 1
        lead: list[float] = []
        if self._leads and (scores := played_set([twin, game], with_scores=True).scores):
            self._leads.add(lead := list(map(sub, *scores)))
        if not self.pairs_differ:
            turns = (each.result and each.result.turns for each in (twin, game))
            self._results.add((twin_half_points, half_points, *turns, *lead))
            if twin.digest is not None and game.digest is not None:
                self._digests.add((twin.digest, game.digest))
            self.pairs_differ = max(len(self._results), len(self._digests)) > 1
        pairs = sum(self.pentanomial)
        if self._test and pairs % (1 + pairs // _THINNING) == 0:
            self.trace.append((number, llr := self.llr()))
            is_repeating = self._digests and not self.pairs_differ
            self.has_ended = (
                pairs >= _MOST_REPEATS if is_repeating else bool(verdict(self._test, llr))
            )

    def llr(self) -> float:
        assert self._test
        if not (leads := self._leads):
            return log_likelihood_ratio(self._test, self.pentanomial)
        mean, scatter = self._scores.value(leads.mean), leads.scatter(self._scores)
        width, widest = self._scores.width, max(self._scores.width, self._declared_width)
        return ratio_by_score(self._test, leads.count, mean, scatter, width, widest)

    def score_lead(self) -> Estimate:
        """How much more the first bot scores in a game, if the match is ranked by score."""
        if not (self._leads and (pairs := self._leads.count)):
            return Estimate()
        lead = self._scores.value(self._leads.mean)
        if not (deviation := self._leads.deviation_of_mean(self._scores)):
            return Estimate(lead)
        return Estimate(lead, t95(pairs - 1) * deviation, t_cdf(lead / deviation, pairs - 1))
