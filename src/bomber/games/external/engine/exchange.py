"""The dispatcher's side of the talk with an engine: which frame is due, and what it means. No I/O.

| State | What happens | Next state |
|---|---|---|
| SETTINGS_DUE | `receive` the settings | TURN_DUE |
| TURN_DUE | `receive` a seat's frame | ACTION_DUE |
| ACTION_DUE | `answer` | TURN_DUE, or OVER once one turn has told every seat the result |

Turns are counted here. A new one starts when the engine's number changes or a seat comes again.
"""

import re

from bomber._core import excerpt
from bomber.games.external.engine.verdict import Verdict
from bomber.protocols.frames import NO_ACTION

SETTINGS_DUE, TURN_DUE, ACTION_DUE, OVER = range(4)

_TURN = re.compile(rb"turn ([0-9]{1,18}) ([0-9]{1,9})")
_WINNER_LINE = re.compile(rb"^[ \t]*(WINNER\b.*?)[ \t]*$", re.MULTILINE)
_SEVERAL = re.compile(rb"WINNER(?:[ \t,]+[0-9]+){2,}")


class Exchange:
    def __init__(self, seats: int, action_label: str) -> None:
        self.state = SETTINGS_DUE
        self.due = b"settings"  # the label of the engine's next frame, in the usual order
        self.in_usual_order = True
        self.turn = self.seat = 0  # of the latest frame
        self.turns_played = 0  # without those that only name the winner
        self.settings = b""
        self.odd_line: bytes | None = None  # the latest that starts with WINNER and names nobody
        self.verdict = Verdict(seats)
        self._seats = seats
        self._action_label = action_label
        self._number = -1  # the engine's own, for the present turn
        self._served = 0  # a bit for each seat that has had a frame in it
        self._usual = 1, 1  # the number and the seat of `due`

    def seat_of(self, label: bytes) -> int | None:
        """The seat that a turn's label names, if the game has it."""
        found = _TURN.fullmatch(label)
        return int(found[2]) if found and 1 <= int(found[2]) <= self._seats else None

    def receive(self, label: bytes, body: bytes) -> None:
        """ValueError says what is wrong with the frame."""
        if label == self.due and self.state == TURN_DUE:
            number, seat = self._usual
        elif label == self.due:
            self.state, self.due, self.settings = TURN_DUE, b"turn 1 1", body
            return
        elif self.state == TURN_DUE and (named := self.seat_of(label)):
            number, seat, self.in_usual_order = int(label.split()[1]), named, False
        else:
            raise ValueError(f"it sent {excerpt(b'START ' + label)}")
        if number != self._number or self._served >> seat & 1:
            self.turn, self._number, self._served = self.turn + 1, number, 0
        self._served |= 1 << seat
        self.state, self.seat, verdict = ACTION_DUE, seat, self.verdict
        if verdict.told or body.find(b"WINNER") >= 0:
            verdict.hear(seat, body)
            if seat not in verdict.told and (found := _WINNER_LINE.search(body)):
                self._note_odd_line(found[1])
        if seat not in verdict.told:
            self.turns_played = self.turn

    def answer(self, action: str | None) -> bytes:
        """The frame to send."""
        number, seat, verdict = self._number, self.seat, self.verdict
        is_over = verdict.told and verdict.all_told and self._served.bit_count() == self._seats
        self.state = OVER if is_over else TURN_DUE
        self._usual = usual = (number, seat + 1) if seat < self._seats else (number + 1, 1)
        self.due = b"turn %d %d" % usual
        label = f"{self._action_label} {number} {seat}"
        return f"START {label}\n{action or NO_ACTION}\nSTOP {label}\n".encode()

    def _note_odd_line(self, line: bytes) -> None:
        if _SEVERAL.fullmatch(line):
            raise ValueError(
                f"{excerpt(line)} names several winners; end with a `result` frame, in which they"
                " have the same score"
            )
        self.odd_line = line
