"""The running score of a two-bot match, in pairs of games, and its sequential test."""

from bomber.arena.plan import GameRecord, Sprt
from bomber.arena.stats.sprt import log_likelihood_ratio, verdict

# Tests thin out by one pair for each so many played. That bounds their cost and the trace's
# length, and delays a verdict by at most this fraction of the match.
_THINNING = 2000
_HOPELESS_REPEATS = 50  # pairs


class PairStats:
    def __init__(self, test: Sprt | None) -> None:
        self.pentanomial = [0] * 5  # pairs in which the first bot scored 0, 1/2, 1, 3/2 and 2
        self.trace: list[tuple[int, float]] = []  # (game number, LLR) at each test
        self.pairs_differ = False  # one pair played again and again is evidence only once
        self.has_ended = False  # whether the test needs no more games, with or without a verdict
        self._test = test
        self._twin: tuple[int, int, object] = 0, 0, None  # its number, half points and course
        self._first_pair: object = None

    def add(self, game: GameRecord, half_points: int) -> None:
        """Count the first bot's score in a game. A game whose twin failed forms no pair."""
        number = game.fixture.number
        # Without a digest, only the result tells games apart.
        course = game.digest or (half_points, game.result and game.result.turns)
        if number % 2:
            self._twin = number, half_points, course
            return
        twin, twin_half_points, twin_course = self._twin
        if twin != number - 1:
            return
        self.pentanomial[twin_half_points + half_points] += 1
        self._first_pair = self._first_pair or (twin_course, course)
        self.pairs_differ |= self._first_pair != (twin_course, course)
        pairs = sum(self.pentanomial)
        if self._test and pairs % (1 + pairs // _THINNING) == 0:
            llr = log_likelihood_ratio(self._test, self.pentanomial)
            self.trace.append((number, llr))
            if verdict(self._test, llr):
                self.has_ended = self.pairs_differ or pairs >= _HOPELESS_REPEATS
