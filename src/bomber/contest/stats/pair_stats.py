"""The running score of a two-bot match, in pairs of games, and its sequential test."""

from bomber.contest.plan import GameRecord, Sprt
from bomber.contest.stats.sprt import log_likelihood_ratio, verdict

# Tests thin out by one pair for each so many played. That bounds their cost and the trace's
# length, and delays a verdict by at most this fraction of the match.
_THINNING = 2000
_MOST_REPEATS = 50  # identical pairs, after which the test ends with no verdict


class PairStats:
    def __init__(self, test: Sprt | None) -> None:
        self.pentanomial = [0] * 5  # pairs in which the first bot scored 0, 1/2, 1, 3/2 and 2
        self.trace: list[tuple[int, float]] = []  # (game number, LLR) at each test
        self.pairs_differ = False  # one pair played again and again is evidence only once
        self.has_ended = False  # whether the test needs no more games, with or without a verdict
        self._test = test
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
        if not self.pairs_differ:
            turns = (each.result and each.result.turns for each in (twin, game))
            self._results.add((twin_half_points, half_points, *turns))
            if twin.digest is not None and game.digest is not None:
                self._digests.add((twin.digest, game.digest))
            self.pairs_differ = max(len(self._results), len(self._digests)) > 1
        pairs = sum(self.pentanomial)
        if self._test and pairs % (1 + pairs // _THINNING) == 0:
            llr = log_likelihood_ratio(self._test, self.pentanomial)
            self.trace.append((number, llr))
            is_repeating = self._digests and not self.pairs_differ
            self.has_ended = (
                pairs >= _MOST_REPEATS if is_repeating else bool(verdict(self._test, llr))
            )
