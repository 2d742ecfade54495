"""What a game says while it runs: its programs' stderr and debug prints, and their faults."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bomber.text import printable

_BYTES_PER_LINE = 16  # of the cap, besides its text: showing a line costs the host time
_TAIL_BYTES = 4096
_TAIL_LINES = 16
_QUOTED_CHARACTERS = 300


class Line(NamedTuple):
    """A line of a journal, without its label."""

    text: str
    is_remark: bool  # in the host's voice, and not the program's


def seat_label(seat: int, name: str) -> str:
    """How the journal names a seat, which counts from 1."""
    return f"seat {seat} {name if len(name) <= 40 else '...' + name[-37:]}"


def without_label(line: str, label: str) -> Line:
    """Take from `line` the label that a `Log` added. A line without that label stays whole."""
    for prefix, is_remark in (f"{label}: ", True), (f"[{label}] ", False), (f"{label} ", False):
        if line.startswith(prefix):
            return Line(line[len(prefix) :], is_remark)
    return Line(line, False)


class Journal:
    """Hands each line to `emit` with its seat (from 1), or with 0 if it is not about a seat.

    `declare` takes the label and the body of what a referee states between turns, for the replay.
    `alert` also gets what the host must see even if logs are only kept.
    """

    def __init__(
        self,
        emit: Callable[[int, str], None],
        debug: bool = False,
        declare: Callable[[str, str], None] = lambda label, body: None,
        alert: Callable[[str], None] = lambda text: None,
    ) -> None:
        self._alert = alert
        self.debug = debug
        self.declare = declare
        self._emit = emit
        self._held: list[tuple[int, str]] | None = None

    def say(self, seat: int, line: str) -> None:
        if self._held is None:
            self._emit(seat, printable(line))
        else:
            self._held.append((seat, line))

    def warn(self, effect: str, text: str) -> None:
        """The game failed as `text` says, and is scored all the same. `effect` follows "game 3"."""
        self._alert(f"{effect}, because {text}")
        for line in text.split("\n"):
            self.say(0, line)

    def hold(self) -> None:
        """Keep lines back until `release`."""
        self._held = []

    def discard(self) -> None:
        """Drop the lines that were held back, and hold no more."""
        self._held = None

    def release(self) -> None:
        held, self._held = self._held or [], None
        for seat, line in held:
            self.say(seat, line)


class Log:
    """One program's own words: shown up to a cap, with the last of them kept for quoting."""

    def __init__(self, journal: Journal, seat: int, label: str, limit: int) -> None:
        self.label = label
        self.full = False
        # Hears the program's traffic: `<` for stdin, `>` for stdout, `tcp>` for a line on its
        # socket. It must be set before the program starts.
        self.tap: Callable[[str, bytes], None] | None = self._trace if journal.debug else None
        self._journal = journal
        self._seat = seat
        self._limit = limit
        self._room = limit
        self._unshown = bytearray()
        self._held = False
        self._tail = b""

    def write(self, data: bytes) -> None:
        self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        if self.full:
            return
        kept = data[: self._room]
        cost = len(kept) + _BYTES_PER_LINE * kept.count(b"\n")
        if cost > self._room:
            kept = kept[: len(kept) * self._room // cost]
        self._unshown += kept
        self._room = max(0, self._room - cost)
        if self._held:
            return
        self.full = len(kept) < len(data)
        if self.full:
            self.flush()
            self.remark(f"its log passed {self._limit >> 10} KiB (--log-kb); the rest is not shown")
        elif b"\n" in kept:
            self._show(self._unshown.rindex(b"\n") + 1)

    def hold(self) -> None:
        """Show nothing more unless `flush` is called."""
        self._held = not self._journal.debug

    def flush(self) -> None:
        self._show(len(self._unshown))

    def remark(self, text: str) -> None:
        """Say something about the program, in the host's voice."""
        for line in text.split("\n"):
            self._journal.say(self._seat, f"{self.label}: {line}")

    def last_lines(self) -> list[str]:
        return [line[:_QUOTED_CHARACTERS] for line in _lines(self._tail)[-_TAIL_LINES:]]

    def quote(self) -> str:
        """The last lines, to follow a message; empty if the program printed none."""
        lines = "".join(f"\n  | {printable(line)}" for line in self.last_lines())
        return f"\nits last lines:{lines}" if lines else ""

    def tracer(self, arrow: str) -> Callable[[bytes], None] | None:
        """What feeds the tap, if there is one, with the traffic of one pipe."""
        return partial(self.tap, arrow) if self.tap else None

    def _trace(self, arrow: str, data: bytes) -> None:
        for line in _lines(data):
            self._journal.say(self._seat, f"{self.label} {arrow} {line}")

    def _show(self, size: int) -> None:
        for line in _lines(self._unshown[:size]):
            self._journal.say(self._seat, f"[{self.label}] {line}")
        del self._unshown[:size]


def _lines(data: bytes | bytearray) -> list[str]:
    return [line.decode(errors="backslashreplace") for line in data.splitlines() if line.strip()]
