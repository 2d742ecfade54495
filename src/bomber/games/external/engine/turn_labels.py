"""Finds out which bots answer only turns that are numbered."""

import dataclasses
from collections.abc import Sequence
from contextlib import closing

from bomber._core import Task
from bomber.match.dialect import Dialect
from bomber.match.journal import Journal
from bomber.match.seat import Seat
from bomber.match.seats.frames import FramesSeat
from bomber.match.spec import Clock
from bomber.system.reactor import Reactor, Steps


class TurnLabelWatch:
    """Follows the first turns of the bots that are new to `dialect`."""

    def __init__(self, dialect: Dialect, seats: Sequence[Seat]) -> None:
        self._dialect = dialect
        self.views: dict[FramesSeat, list[bytes]] = {
            seat: []
            for seat in seats
            if isinstance(seat, FramesSeat) and seat.name not in dialect.numbered
        }

    def needs_numbers(self, seat: Seat, view: bytes) -> bool:
        """Whether the seat has just failed at `view` only because its turn had no number."""
        if not isinstance(seat, FramesSeat) or seat not in self.views:
            return False
        views, dialect = self.views[seat], self._dialect
        views.append(view)
        has_answered = seat.moves == len(views)
        if has_answered and seat.numbers_actions and len(views) == 1:
            return False  # It may have sent that action before it read the turn.
        del self.views[seat]
        if seat.name in dialect.numbered or not (seat.asked_at and seat.has_read):
            return False
        is_suspect = not (has_answered or seat.numbered_turns or seat.status == "illegal")
        dialect.numbered[seat.name] = is_suspect and _answers_numbered(seat, views)
        dialect.doubts = 0
        return dialect.numbered[seat.name]


def _answers_numbered(original: FramesSeat, views: Sequence[bytes]) -> bool:
    """Show the same turns to a second copy of the bot, which is confined as the first is."""
    patience = original.context.clock.startup_ms or Clock().startup_ms
    with closing(Reactor()) as reactor:
        context = dataclasses.replace(
            original.context,
            reactor=reactor,
            journal=Journal(lambda seat, line: None),
            clock=Clock(original.context.clock.move_ms or patience, startup_ms=patience),
            warm=None,
        )
        with closing(FramesSeat(original.seating._replace(context=context))) as seat:
            task = Task(reactor, _show(seat, views))
            seat.numbered_turns, seat.wake = True, task.wake
            task.wake()
            reactor.run()
            return seat.moves == len(views)


def _show(seat: FramesSeat, views: Sequence[bytes]) -> Steps:
    seat.start()
    seat.begin()
    for view in views:
        if seat.status == "ok" and not seat.missed:
            seat.ask_about(view)
        while seat.waiting:
            yield
    seat.context.reactor.stop()
