"""Plays a run's jobs one after another: in this process, or in the game's own if it has one."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from bomber.contest.executors.job import Job, Played, play, play_retrying
from bomber.contest.plan import GameRecord, Plan
from bomber.errors import GameError, HostError
from bomber.match.game import OwnProcess
from bomber.match.run import OwnSeats
from bomber.system.process import starting_many
from bomber.system.warm import WarmPrograms


class JobPlayer(Protocol):
    @property
    def keeps_programs(self) -> bool:
        """Whether bots from an earlier game may still be running, to be reused."""

    def play(self, job: Job) -> Played: ...

    def end_programs(self) -> None: ...


@contextmanager
def job_player(plan: Plan, directory: Path, own_seats: OwnSeats = None) -> Iterator[JobPlayer]:
    process = None if own_seats else plan.game.own_process()
    player = _Apart(plan, directory, process) if process else _Here(plan, directory, own_seats)
    with closing(player):
        yield player


class _Here:
    """Plays jobs in this process."""

    def __init__(self, plan: Plan, directory: Path, own_seats: OwnSeats = None) -> None:
        self._plan, self._directory, self._own_seats = plan, directory, own_seats
        self._resources = ExitStack()
        self._resources.enter_context(starting_many())
        self._warm = self._resources.enter_context(closing(WarmPrograms()))

    @property
    def keeps_programs(self) -> bool:
        return bool(self._warm.kept)

    def play(self, job: Job) -> Played:
        return play(self._plan, job, self._directory, self._warm, self._own_seats)

    def end_programs(self) -> None:
        self._warm.close()

    def close(self) -> None:
        self._resources.close()


class _Apart:
    """Sends each job to the game's process, where a `_Here` plays it.

    If that process crashes or hangs, the game is scored for nobody and the next gets a new process.
    """

    def __init__(self, plan: Plan, directory: Path, process: OwnProcess) -> None:
        self.keeps_programs = False
        self._plan, self._directory, self._process = plan, directory, process
        self._has_begun = False

    def play(self, job: Job) -> Played:
        self.keeps_programs = job.reuse
        return play_retrying(job, partial(self._play_once, job))

    def end_programs(self) -> None:
        self.keeps_programs = False
        if self._has_begun and self._process.is_running:
            with suppress(GameError, HostError):  # the programs ended with the process
                self._process.run(_end_programs_there)

    def close(self) -> None:
        with closing(self._process), suppress(GameError, HostError):
            if self._has_begun and self._process.is_running:
                self._process.run(_close_there)

    def _play_once(self, job: Job) -> Played:
        try:
            if not (self._has_begun and self._process.is_running):
                self._has_begun = False
                self._process.run(_begin_there, self._plan, self._directory)
                self._has_begun = True
            return self._process.run(_play_there, job)
        except GameError as failure:
            return Played(GameRecord(job.fixture, None, str(failure), self._recorded(job)), [])

    def _recorded(self, job: Job) -> str | None:
        """The replay of a game that ended its process, if any of it was written by then."""
        with suppress(OSError):
            if job.replay and (path := self._directory / job.replay).stat().st_size:
                return job.replay
            if job.replay:
                path.unlink()
        return None


# These run in the game's process.

_there: list[_Here] = []


def _begin_there(plan: Plan, directory: Path) -> None:
    _there.append(_Here(plan, directory))


def _play_there(job: Job) -> Played:
    return _there[-1].play(job)


def _end_programs_there() -> None:
    _there[-1].end_programs()


def _close_there() -> None:
    _there.pop().close()
