"""What a game's notes tell: who said what, and when a bot failed or came back."""

from typing import get_args

from bomber.match.journal import Line, seat_label, without_label
from bomber.match.result import CAME_BACK, Status
from bomber.replay.records import Header, Note
from bomber.text import printable


def line_of(note: Note, header: Header) -> Line:
    return without_label(note.text, label_of(note.seat, header))


def status_in(line: Line) -> Status | None:
    """The status that the seat has from this line on, if the line changes it."""
    if not line.is_remark:
        return None
    if line.text.startswith(CAME_BACK):
        return "ok"
    statuses: tuple[Status, ...] = get_args(Status)
    return next((each for each in statuses if line.text.partition(":")[0] == each), None)


def public_words(status: Status) -> str:
    """A status in words for anyone. The note's own may quote a bot's output or its address."""
    return CAME_BACK if status == "ok" else status


def status_note(seat: int, status: Status, header: Header) -> Note:
    """The note that gives a seat's new status, and no reason."""
    return Note(seat, f"{label_of(seat, header)}: {public_words(status)}")


def label_of(seat: int, header: Header) -> str:
    if 0 < seat <= len(header.players):
        return printable(seat_label(seat, header.players[seat - 1]))
    return header.game.name
