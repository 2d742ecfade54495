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
        self._first_results: object = None
        self._first_digests: object = None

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
        has_digests = twin.digest is not None and game.digest is not None
        if not self.pairs_differ:
            # Games from store version 1 have no digests, so only their results tell them apart.
            results = (
                twin_half_points,
                half_points,
                *(g.result and g.result.turns for g in (twin, game)),
            )
            digests = (twin.digest, game.digest) if has_digests else self._first_digests
            self._first_results = self._first_results or results
            self._first_digests = self._first_digests or digests
            self.pairs_differ = (results, digests) != (self._first_results, self._first_digests)
        pairs = sum(self.pentanomial)
        if self._test and pairs % (1 + pairs // _THINNING) == 0:
            llr = log_likelihood_ratio(self._test, self.pentanomial)
            self.trace.append((number, llr))
            has_verdict = verdict(self._test, llr) is not None
            if self.pairs_differ:
                self.has_ended = has_verdict
            else:  # a store of version 1 went on to its verdict, and keeps all those games
                self.has_ended = pairs >= _MOST_REPEATS and (has_digests or has_verdict)
