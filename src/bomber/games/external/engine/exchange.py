"""The dispatcher's side of the talk with an engine: which frame is due, and what it means. No I/O.

| State | What happens | Next state |
|---|---|---|
| SETTINGS_DUE | `receive` the settings | TURN_DUE |
| TURN_DUE | `receive` a seat's frame | ACTION_DUE |
| ACTION_DUE | `answer` | TURN_DUE, or OVER once every seat has been told the result |
"""

from bomber.errors import EngineError, ProtocolError
from bomber.games.external.engine.verdict import Verdict
from bomber.protocols.frames import NO_ACTION, excerpt

SETTINGS_DUE, TURN_DUE, ACTION_DUE, OVER = range(4)


class Exchange:
    def __init__(self, seats: int, action_label: str) -> None:
        self.state = SETTINGS_DUE
        self.due = b"settings"  # the label of the engine's next frame
        self.turn = self.seat = 1  # of the latest frame, or of the one that is due
        self.turns_played = 0  # without those that only name the winner
        self.settings = self.view = b""
        self.verdict = Verdict(seats)
        self._seats = seats
        self._action_label = action_label
        self._place = " 1 1"  # the turn and the seat, as labels carry them

    def receive(self, label: bytes, body: bytes) -> None:
        if label != self.due:
            raise ProtocolError(f"sent {excerpt(b'START ' + label)}")
        if self.state == SETTINGS_DUE:
            self.state, self.due, self.settings = TURN_DUE, b"turn 1 1", body
            return
        self.state, self.view, verdict = ACTION_DUE, body, self.verdict
        if verdict.told or body.find(b"WINNER") >= 0:
            try:
                verdict.hear(self.seat, body)
            except ValueError as error:
                raise EngineError(f"the engine named {error}") from None
        if self.seat not in verdict.told:
            self.turns_played = self.turn

    def answer(self, action: str | None) -> bytes:
        """The frame to send."""
        label = self._action_label + self._place
        if self.seat < self._seats:
            self.seat += 1
            self.state = TURN_DUE
        elif self.verdict.told and self.verdict.all_told:
            self.state = OVER
        else:
            self.turn, self.seat, self.state = self.turn + 1, 1, TURN_DUE
        self._place = place = f" {self.turn} {self.seat}"
        self.due = b"turn" + place.encode()
        return f"START {label}\n{action or NO_ACTION}\nSTOP {label}\n".encode()
