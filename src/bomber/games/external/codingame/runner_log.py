"""What a new-style referee leaves behind: its log file, or else the scores that it printed."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import msgspec

MOST_BYTES = 256 << 20

_INTEGER = re.compile(rb"^[ \t]*(-?[0-9]{1,15})[ \t\r]*$", re.MULTILINE)
_COLOURING = re.compile("¤[A-Z]+¤|§[A-Z]+§")


class Tooltip(msgspec.Struct):
    turn: int | None = None  # the frame
    text: str = ""
    event: int | None = None  # the player


class Move(NamedTuple):
    seat: int
    output: str | None
    errors: str | None
    summary: str


class RunnerLog(msgspec.Struct):
    """A runner's log file. Its dicts are by player, and their lists by frame."""

    scores: dict[str, int] = {}
    outputs: dict[str, list[str | None]] = {}
    errors: dict[str, list[str | None]] = {}
    summaries: list[str | None] = []
    tooltips: list[Tooltip] = []
    uinput: list[str] = []
    fail_cause: str | None = msgspec.field(default=None, name="failCause")

    def moves(self, seats: int) -> Iterator[Move]:
        columns = [
            by_player.get(str(seat), [])
            for seat in range(seats)
            for by_player in (self.outputs, self.errors)
        ]
        for summary, *texts in zip_longest(self.summaries, *columns):
            for seat, (output, errors) in enumerate(zip(texts[::2], texts[1::2], strict=True)):
                if output is not None or errors:
                    yield Move(seat, output, errors, plain(summary or ""))

    def answered_last(self, seat: int, seats: int) -> bool:
        """Whether the seat printed anything in the turn of its last tooltip."""
        frames = [tooltip.turn for tooltip in self.tooltips if tooltip.event == seat]
        # Where all move at once, a tooltip is on the turn's last frame, whoever it is about.
        end = (frames[-1] or 0) + 1 if frames else 0
        outputs = self.outputs.get(str(seat), [])[max(0, end - seats) : end]
        return any(output and output.strip() for output in outputs)

    def reason(self, seat: int) -> str | None:
        """The seat's last tooltip, unless it played on after that, and so was not put out by it."""
        tooltips = [tooltip for tooltip in self.tooltips if tooltip.event == seat]
        if not tooltips:
            return None
        frame = tooltips[-1].turn
        played_on = frame is not None and any(self.outputs.get(str(seat), [])[frame + 1 :])
        return None if played_on else plain(tooltips[-1].text)


def plain(text: str) -> str:
    return re.sub(r"\$(\d)", lambda player: f"seat {int(player[1]) + 1}", _COLOURING.sub("", text))


def read_log(path: Path, printed: bytes, seats: int) -> RunnerLog:
    """Read the log, which must give each seat a score. ValueError says what is wrong."""
    log = RunnerLog()
    if path.exists():
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(f"its log is larger than the limit of {MOST_BYTES >> 20} MiB")
        try:
            log = msgspec.json.decode(path.read_text("utf-8", "replace"), type=RunnerLog)
        except (msgspec.DecodeError, RecursionError) as error:
            raise ValueError(f"its log is damaged: {error}") from None
    if log.fail_cause:
        raise ValueError(f"its log says {log.fail_cause[:300]!r}")
    if not log.scores:
        log.scores = {str(seat): int(line) for seat, line in enumerate(_INTEGER.findall(printed))}
        log.uinput = [printed.decode(errors="replace")]
    if log.scores.keys() != {*map(str, range(seats))}:
        raise ValueError(f"it gave {len(log.scores)} scores")
    return log
