"""A bot of an old-style CodinGame referee, which answers with a set number of lines."""

from typing import ClassVar, cast

from bomber._core import LineReader, excerpt
from bomber.entries.checking.checks import Checks, WireAdvice
from bomber.errors import ProtocolError
from bomber.games.external.codingame.referee import LineReferee
from bomber.match.seats.codingame import launcher
from bomber.match.seats.process import SHORT_ACTION, ProcessSeat, UnaskedAnswerError
from bomber.match.seats.seating import Seating

_LINE_BYTES = 32 << 10  # a referee written in Go fails on 64 KiB, which would void the game


class LinesSeat(ProcessSeat):
    def __init__(self, seating: Seating) -> None:
        super().__init__(seating, (*launcher(), *seating.command))
        self.warm = False
        self.margin = seating.context.clock.margin_ms / 1000
        self.read = self._read_lines
        self._referee = cast(LineReferee, seating.referee)  # or a replay in its place
        self._reader = LineReader(_LINE_BYTES)
        self._lines: list[str] = []

    def ask(self) -> None:
        self.prompt(self._referee.view(self.index))

    def sample_input(self) -> bytes:
        return bytes(self._referee.unsent[self.index]) or b"0\n"

    def _read_lines(self, data: bytes) -> None:
        for line in self._reader.feed(data):
            self._read_line(line)

    def _read_line(self, line: bytes) -> None:
        self.has_answered = True
        if not self.waiting:
            raise UnaskedAnswerError(
                f"printed {excerpt(line)} when no line was due; use stderr for notes"
            )
        text = line.removesuffix(b"\r").decode(errors="replace")
        # Java ends a line at these too, so the rest would be taken for the rival's move.
        if any(mark in text for mark in "\r\x85\u2028\u2029"):
            raise ProtocolError(f"put a line break inside the line {excerpt(line)}")
        self._lines.append(text)
        if len(self._lines) == self._referee.lines_wanted:
            action, self._lines = "\n".join(self._lines), []
            if len(action) > SHORT_ACTION:
                self.spend_room(action, len(action))
            self.answer(action)


class LinesChecks(Checks):
    advice: ClassVar = {
        "codingame": WireAdvice("Answer each turn with the lines that the game asks for.")
    }
    hides_faults = True
    last_line = rb".+"
