"""Who won an engine's game: by its scores, or by the WINNER lines that it showed to the seats."""

from bomber._core import winner_in
from bomber.games.external.ranking import ranked
from bomber.match.referee import Outcome


class Verdict:
    def __init__(self, seats: int) -> None:
        self._seats = seats
        self.told: dict[int, int] = {}  # seat to winner, both from 1, as of the seat's latest frame
        self.scores: list[float] | None = None
        self.is_deserted = False  # whether it was ended because every seat was out
        self.has_failed = False  # whether the engine failed once a seat was out

    def hear(self, seat: int, body: bytes) -> None:
        """Note the winner that a frame for `seat` names. ValueError if there is no such seat."""
        winner = winner_in(body)
        if winner is None:
            self.told.pop(seat, None)
        elif winner > self._seats:
            raise ValueError(f"it names WINNER {winner} in a game of {self._seats} seats")
        else:
            self.told[seat] = winner

    @property
    def all_told(self) -> bool:
        return len(self.told) == self._seats

    @property
    def named(self) -> set[int]:
        """The winners. Some engines tell the losers -1, or tell each seat something else.

        So a named winner counts for more than a draw. A seat that is told of its own win counts
        for more than one that only others are told of.
        """
        named = {winner for winner in self.told.values() if winner > 0}
        return {seat for seat in named if self.told.get(seat) == seat} or named

    def outcome(self) -> Outcome:
        if self.has_failed:  # A contest's rule then puts the seats that are out last.
            return Outcome((1,) * self._seats, "forfeit", drawn=True)
        if self.scores:
            return ranked(self.scores, (), "scores", are_scores=True)
        named = self.named
        behind = len(named) + 1
        ranks = tuple(1 if seat in named else behind for seat in range(1, self._seats + 1))
        if len(named) == 1:
            return Outcome(ranks, "winner")
        cut = "all_out" if self.is_deserted else "max_turns"
        return Outcome(ranks, "draw" if self.told else cut, drawn=True)
