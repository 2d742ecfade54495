"""The dispatcher's side of the talk with an engine: which frame is due, and what it means. No I/O.

The settings come first. Then each seat's frame is received and answered, until one turn has told
every seat the result.
"""

import re

from bomber._core import EngineTurns, excerpt
from bomber.games.external.engine.verdict import Verdict

_TURN = re.compile(rb"turn ([0-9]{1,18}) ([0-9]{1,9})")
_WINNER_LINE = re.compile(rb"^[ \t]*(WINNER\b.*?)[ \t]*$", re.MULTILINE)
_SEVERAL = re.compile(rb"WINNER(?:[ \t,]+[0-9]+){2,}")


class UnexpectedFrameError(ValueError):
    """The engine sent a frame whose label was not due."""

    def __init__(self, label: bytes) -> None:
        super().__init__(f"it sent {excerpt(b'START ' + label)}")


class Exchange(EngineTurns):
    def __init__(self, seats: int, action_label: str) -> None:
        super().__init__(seats, action_label)
        self.in_usual_order = True
        self.settings = b""
        self.odd_line: bytes | None = None  # the latest that starts with WINNER and names nobody
        self.verdict = Verdict(seats)
        self._seats = seats

    @property
    def has_settings(self) -> bool:
        return self.due != b"settings"

    def seat_of(self, label: bytes) -> int | None:
        """The seat that a turn's label names, if the game has it."""
        found = _TURN.fullmatch(label)
        return int(found[2]) if found and 1 <= int(found[2]) <= self._seats else None

    def receive(self, label: bytes, body: bytes) -> None:
        """Take the engine's settings or a seat's turn. ValueError says what is wrong with it."""
        if label == self.due and self.awaits_turn:
            self.count_due()
        elif label == self.due:
            self.awaits_turn, self.due, self.settings = True, b"turn 1 1", body
            return
        elif self.awaits_turn and (named := self.seat_of(label)):
            self.in_usual_order = False
            self.count(int(label.split()[1]), named)
        else:
            raise UnexpectedFrameError(label)
        verdict = self.verdict
        verdict.hear(self.seat, body)
        self.is_ending, self.all_told = bool(verdict.told), verdict.all_told
        if self.seat not in verdict.told:
            if found := _WINNER_LINE.search(body):
                self._note_odd_line(found[1])
            self.turns_played = self.turn

    def _note_odd_line(self, line: bytes) -> None:
        if _SEVERAL.fullmatch(line):
            raise ValueError(
                f"{excerpt(line)} names several winners; end with a `result` frame, in which they"
                " have the same score"
            )
        self.odd_line = line
