"""Ends a game in play once its result is proved."""

from collections.abc import Sequence

from bomber.match.journal import Journal
from bomber.match.referee import PROVED, Referee
from bomber.match.seat import Seat


class Proving:
    """Asks a referee's prover between turns, when no bot's clock runs."""

    def __init__(self, seats: int, journal: Journal) -> None:
        self._count, self._journal = seats, journal
        self._acted: set[Seat] = set()

    def after_turn(
        self, turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        assert referee.prover
        self._acted.update(seats)
        # A bot that is out, or has yet to show that it can play, must not be given a win.
        are_all_playing = sum(seat.status == "ok" for seat in self._acted) == self._count
        if referee.acting and are_all_playing and (claim := referee.prover.find()):
            referee.end_as_proved(claim)
            self._journal.declare(PROVED, claim)
