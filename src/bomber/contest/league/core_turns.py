"""Lets the processes that play a league's games take turns with the machine's cores.

Sharing them at the same time would make bots lose rated games on time. One lock is held during a
turn. Whoever waits for it holds a second, which tells the first and keeps it from going again.
"""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import perf_counter

from bomber.contest.league.game_copy import ENTRIES
from bomber.contest.plan import Fixture, Plan
from bomber.contest.record import Recorder
from bomber.contest.schedules.fixed import FixedSchedule
from bomber.contest.store.database import explaining_files
from bomber.system.locks import try_lock, wait_for_lock

TURN_SECONDS = 3.0  # after which no more games start, if another process waits

_LOOK_SECONDS = 0.1


class CoreTurns:
    def __init__(self, directory: Path) -> None:
        self._held, self._wanted = (directory / ENTRIES / each for each in ("cores", "cores-next"))
        self._next_look = 0.0
        self._is_wanted = False

    @contextmanager
    def turn(self) -> Iterator[None]:
        with ExitStack() as stack:
            with explaining_files(self._held):
                self._held.parent.mkdir(exist_ok=True)
                with self._wanted.open("ab") as wanted:
                    wait_for_lock(wanted)
                    wait_for_lock(stack.enter_context(self._held.open("ab")))
            self._next_look, self._is_wanted = perf_counter() + TURN_SECONDS, False
            yield

    def must_give_way(self) -> bool:
        """Once true, it stays so for the rest of the turn."""
        if not self._is_wanted and (now := perf_counter()) >= self._next_look:
            self._next_look = now + _LOOK_SECONDS
            with explaining_files(self._wanted), self._wanted.open("ab") as wanted:
                self._is_wanted = not try_lock(wanted)
        return self._is_wanted


class InTurns(FixedSchedule):
    """For a challenge or a final. It ends a stretch whenever the league's run wants the cores."""

    def __init__(self, directory: Path, recorder: Recorder) -> None:
        super().__init__(recorder)
        self._cores, self._has_more = CoreTurns(directory), True

    def plans(self) -> Generator[Plan, None, None]:
        for plan in super().plans():
            while self._has_more and not self.is_decided:
                with self._cores.turn():
                    yield plan

    def next_fixture(self) -> Fixture | None:
        gives_way = self._cores.must_give_way()
        fixture = None if gives_way else super().next_fixture()
        self._has_more = gives_way or bool(fixture)
        return fixture
