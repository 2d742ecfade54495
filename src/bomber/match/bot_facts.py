"""Picks a bot's `FACT NAME VALUE` lines out of its stderr, and passes the rest to its log."""

from collections.abc import Callable

from bomber._core import SeatClock
from bomber.match.facts import UNREAD, Facts, add_line
from bomber.match.journal import Log

# What a bot may write in a game. Reading a line costs the host time.
FREE_LINES, LINES_PER_MOVE = 10_000, 32
LINE_BYTES = 1024

_WORD = b"FACT "
_MARK = b"\n" + _WORD


class FactReader:
    """Takes one bot's stderr for one game."""

    def __init__(self, log: Log, seat: SeatClock) -> None:
        self._log, self._seat = log, seat
        self._facts: Facts = {}
        self._lines = self._unread = 0
        # The start of a line that may be a fact. None within any other line.
        self._held: bytes | None = b""

    @property
    def full(self) -> bool:
        return self._log.full

    @property
    def has_any(self) -> bool:
        return bool(self._lines or self._held)

    def tracer(self, arrow: str) -> Callable[[bytes], None] | None:
        return self._log.tracer(arrow)

    def write(self, data: bytes) -> None:
        if self._held is None:
            rest_of_line, newline, data = data.partition(b"\n")
            self._log.write(rest_of_line + newline)
            if not newline:
                return
        else:
            data = self._held + data
        end = data.rfind(b"\n") + 1
        lines, last = data[:end], data[end:]
        others, self._held = self._without_facts(lines), last
        if last.startswith(_WORD) and len(last) > LINE_BYTES:
            others, self._held = others + self._without_facts(last + b"\n")[:-1], None
        elif not _WORD.startswith(last[: len(_WORD)]):
            others, self._held = others + last, None
        self._log.write(others)

    def end(self) -> None:
        """No more will come, so a last line counts without its newline."""
        if self._held:
            self.write(b"\n")

    def discard(self, why: str) -> None:
        """Refuse all the lines so far."""
        self._facts = {}
        self._refuse(why, self._lines - self._unread)

    def facts(self) -> Facts:
        self.end()
        return {**self._facts, UNREAD: self._unread} if self._unread else self._facts

    def _without_facts(self, lines: bytes) -> bytes:
        """Take the facts from whole lines. A line that is refused stays in the log."""
        if _WORD not in lines:
            return lines
        most = FREE_LINES + LINES_PER_MOVE * self._seat.moves
        marked = b"\n" + lines[:-1]
        count = marked.count(_MARK)
        taken = min(count, max(0, most - self._lines))
        self._lines += taken
        first, *parts = marked.split(_MARK, taken)
        others = [first]
        for part in parts:
            line, newline, following = part.partition(b"\n")
            others.append(newline + following if self._add(line) else _MARK + part)
        if taken < count:
            limit = f"{FREE_LINES:,} lines, and {LINES_PER_MOVE} for each move"
            self._refuse(f"a game takes {limit}", count - taken)
        return b"".join([*others, b"\n"])[1:]

    def _add(self, line: bytes) -> bool:
        try:
            if len(_WORD) + len(line) > LINE_BYTES:
                raise ValueError(f"a line may have {LINE_BYTES:,} bytes")
            add_line(self._facts, line.decode(errors="replace"))
        except ValueError as error:
            self._refuse(str(error), 1)
            return False
        return True

    def _refuse(self, why: str, lines: int) -> None:
        if not self._unread:
            self._log.remark(f"a FACT line is left out: {why}; `{UNREAD}` counts such lines")
        self._unread += lines
