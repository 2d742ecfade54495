"""A referee that keeps to a replay, whatever the seats answer."""

from collections.abc import Iterator, Sequence

from bomber.match.referee import Outcome, Referee, StateRecord
from bomber.match.result import Result
from bomber.replay.records import Event, Statement, Turn
from bomber.replay.replayer import Replayer


class RecordedReferee(Referee):
    """The events must have been checked, as `Playback` does."""

    def __init__(self, replayer: Replayer, events: Iterator[Event], result: Result | None) -> None:
        self.upcoming: Turn | None = None
        self.played: Turn | None = None  # the latest record
        self._replayer, self._events, self._result = replayer, events, result
        self._advance()
        self._settings = (self.upcoming and self.upcoming.settings) or ""

    def settings(self) -> bytes:
        return self._settings.encode()

    def view(self, seat: int) -> bytes:
        assert self.upcoming
        return self._replayer.shown(seat, self.upcoming)

    def play(self, actions: Sequence[str | None]) -> None:
        assert self.upcoming
        self._replayer.follow(self.upcoming)
        self.played, self.turn = self.upcoming, self.upcoming.turn
        self._advance()

    def outcome(self) -> Outcome:
        assert self._result
        ranks = tuple(player.rank for player in self._result.players)
        return Outcome(ranks, self._result.reason, drawn=self._result.winner is None)

    def record(self) -> StateRecord:
        assert self.played
        return self.played.state

    def _advance(self) -> None:
        self.upcoming, self.acting = None, ()
        for event in self._events:
            if isinstance(event, Statement):
                self._replayer.hear(event)
            elif isinstance(event, Turn):
                self.upcoming, self.acting = event, [seat - 1 for seat in event.seats]
                return
