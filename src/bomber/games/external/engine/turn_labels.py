"""Finds out which bots answer only turns that are numbered."""

import dataclasses
from collections.abc import Sequence
from contextlib import closing
from time import perf_counter

from bomber._core import Task
from bomber.match.dialect import Dialect, trial_patience_ms
from bomber.match.journal import Journal
from bomber.match.seat import Seat
from bomber.match.seats.frames import FramesSeat
from bomber.match.spec import Clock
from bomber.system.reactor import Reactor, Steps

_MOST_UNCLEAR = 3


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
        found = False if has_answered or seat.numbered_turns else _try_labels(seat, views)
        if found is None:
            # These turns may be what it fails on, so a later game's are tried too.
            dialect.unclear[seat.name] = dialect.unclear.get(seat.name, 0) + 1
            if dialect.unclear[seat.name] < _MOST_UNCLEAR:
                return False
        dialect.numbered[seat.name], dialect.doubts = bool(found), 0
        return bool(found)


def _try_labels(seat: FramesSeat, views: Sequence[bytes]) -> bool | None:
    """Whether the bot answers `views` only if they are numbered; None if it does not even then."""
    patience, began = seat.context.clock.startup_ms or Clock().startup_ms, perf_counter()
    if seat.status == "illegal" or not _copy_answers(seat, views, True, patience):
        return None
    # A bot that failed only by chance must not get another try at its game.
    patience = min(patience, trial_patience_ms(perf_counter() - began))
    return not _copy_answers(seat, views, False, patience)


def _copy_answers(
    original: FramesSeat, views: Sequence[bytes], numbered: bool, patience: int
) -> bool:
    """Show the same turns to another copy of the bot, which is confined as the first is."""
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
            seat.numbered_turns, seat.wake = numbered, task.wake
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
