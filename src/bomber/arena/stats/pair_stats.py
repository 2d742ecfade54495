"""The running score of a two-bot match, in pairs of games, and its sequential test."""

from bomber.arena.plan import Fixture, Sprt
from bomber.arena.stats.sprt import Verdict, log_likelihood_ratio, verdict

# Tests thin out by one pair for each so many played. That bounds their cost and the trace's
# length, and delays a verdict by at most this fraction of the match.
_THINNING = 2000


class PairStats:
    def __init__(self, test: Sprt | None) -> None:
        self.pentanomial = [0] * 5  # pairs in which the first bot scored 0, 1/2, 1, 3/2 and 2
        self.trace: list[tuple[int, float]] = []  # (game number, LLR) at each test
        self.verdict: Verdict | None = None
        self._test = test
        self._first_of_pair = (0, 0)  # the game's number, and its half points

    def add(self, fixture: Fixture, half_points: int) -> None:
        """Count the first bot's score in a game. A game whose twin failed forms no pair."""
        if fixture.number % 2:
            self._first_of_pair = fixture.number, half_points
            return
        twin, twin_half_points = self._first_of_pair
        if twin != fixture.number - 1:
            return
        self.pentanomial[twin_half_points + half_points] += 1
        pairs = sum(self.pentanomial)
        if self._test and pairs % (1 + pairs // _THINNING) == 0:
            llr = log_likelihood_ratio(self._test, self.pentanomial)
            self.trace.append((fixture.number, llr))
            self.verdict = verdict(self._test, llr)
