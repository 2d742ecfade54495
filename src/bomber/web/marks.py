"""The turns of a game that are worth a visit: deaths, faults and the host's other remarks."""

from msgspec.structs import replace

from bomber.match.journal import Line
from bomber.replay.notes import public_words, status_in
from bomber.web.messages import Mark
from bomber.web.scenes import Death

MARK_LIMIT = 200
_TEXT_LIMIT = 400


class Marks:
    def __init__(self) -> None:
        self._marks: list[Mark] = []
        self._unplaced: list[Mark] = []  # their turn is known only once it has been played
        self._remarked_on: int | None = None  # the seat of the last line, if that was a remark

    def add_line(self, seat: int, line: Line, turn: int, is_placed: bool) -> None:
        """Mark a line that changes a seat's status, or that begins one of the host's remarks.

        Unless it `is_placed`, the next call of `place` says which turn it belongs to.
        """
        status = status_in(line)
        if status or (line.is_remark and seat != self._remarked_on):
            self._add_remark(Mark(turn, seat, line.text[:_TEXT_LIMIT], status), is_placed)
        self._remarked_on = seat if line.is_remark else None

    def add_death(self, death: Death, turn: int) -> None:
        killers = [seat + 1 for seat in death.killers]
        self._marks.append(Mark(turn, death.seat + 1, "died", None, killers))

    def place(self, turn: int) -> None:
        """Put the marks that have no turn yet in `turn`."""
        for mark in self._unplaced:
            mark.turn = turn
        self._unplaced, self._remarked_on = [], None

    def shown(self, *, reasons: bool, killers: bool) -> list[Mark]:
        shown = []
        for mark in sorted(self._marks, key=lambda mark: mark.turn):
            if mark.killers is not None:
                shown.append(mark if killers else replace(mark, killers=None))
            elif reasons:
                shown.append(mark)
            elif mark.status:
                shown.append(replace(mark, text=public_words(mark.status)))
        return shown

    def _add_remark(self, mark: Mark, is_placed: bool) -> None:
        # Past the limit a seat keeps one more, its latest change of status, which the page needs.
        if len(self._marks) >= MARK_LIMIT:
            if not mark.status:
                return
            self._marks[MARK_LIMIT:] = [
                old for old in self._marks[MARK_LIMIT:] if old.seat != mark.seat or not old.status
            ]
        self._marks.append(mark)
        if not is_placed:
            self._unplaced.append(mark)
