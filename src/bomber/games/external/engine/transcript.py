"""An engine's game in a replay. Its command is never run, so only its frames are checked."""

from bomber.games.external.engine.verdict import Verdict
from bomber.match.referee import Outcome
from bomber.replay.records import Turn
from bomber.replay.replayer import Replayer


class EngineTranscript(Replayer):
    """Each seat's frame is a record of its own."""

    checked = "the engine's frames are in order"

    def __init__(self, seats: int) -> None:
        self.acting = (0,)
        self._seats = seats
        self._begun = 0
        self._verdict = Verdict(seats)

    def follow(self, turn: Turn) -> None:
        # The seat is taken from the record: a live game repeats its first record if the engine
        # is started again with the other action label.
        [seat], self._begun = turn.seats, turn.turn
        self.turn = turn.turn - (seat < self._seats)
        self.acting = (seat % self._seats,)
        try:
            self._verdict.hear(seat, str(turn.state).encode())
        except ValueError as error:
            raise ValueError(f"it names {error}") from None

    def check_length(self, turns: int) -> None:
        # Turns that only name the winner do not count.
        if not 0 <= turns <= self._begun:
            raise ValueError(f"the replay has {self._begun} turns, not {turns}")

    def views(self) -> list[str]:
        return []

    def outcome(self) -> Outcome:
        return self._verdict.outcome("max_turns")
