"""Plays many games that mostly wait, each on a thread of this process."""

from contextlib import suppress
from copy import copy
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

from msgspec.structs import replace

from bomber.contest.executors.job import Job, Played
from bomber.contest.executors.player import job_player
from bomber.contest.plan import Plan
from bomber.match.blame import host_failures
from bomber.match.run import OwnSeats
from bomber.system.alarm import Alarm, Stopped
from bomber.system.resources import allow_open_files

_FILES_PER_SEAT = 8  # a program's pipes and connection, and those of its start
_FILES_PER_GAME = 16  # its reactor, its replay, and the process of its rules
_SPARE_FILES = 64
_LOOK_SECONDS = 0.25  # a long wait misses a Ctrl-C on Windows, or one that another thread got


class Threads:
    """An executor that starts threads as they are needed. `close` breaks their games off."""

    def __init__(self, plan: Plan, directory: Path, size: int, own_seats: OwnSeats) -> None:
        allow_open_files(size * (_FILES_PER_SEAT * plan.seats + _FILES_PER_GAME) + _SPARE_FILES)
        self._plan, self._directory, self._size, self._own_seats = plan, directory, size, own_seats
        self._threads: list[Thread] = []
        self._jobs = SimpleQueue[Job | None]()  # None ends a thread
        self._ended = SimpleQueue[Played | BaseException]()
        self._in_play = 0
        self._alarm = Alarm()

    def has_room(self) -> bool:
        return self._in_play < self._size

    def submit(self, job: Job) -> None:
        self._in_play += 1
        if self._in_play > len(self._threads):
            # A daemon, so that a second Ctrl-C ends Python even if a function never returns.
            thread = Thread(target=self._work, name="game", daemon=True)
            with host_failures():
                thread.start()
            self._threads.append(thread)
        self._jobs.put(job)

    def take(self) -> Played:
        ended = None
        while ended is None:
            with suppress(Empty):
                ended = self._ended.get(timeout=_LOOK_SECONDS)
        self._in_play -= 1
        if isinstance(ended, BaseException):
            raise ended
        return ended

    def close(self) -> None:
        self._alarm.ring()
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join()
        self._alarm.close()
        self._plan.game.end_spare_processes()

    def _work(self) -> None:
        try:
            # Its own game has its own dialect, which must not change under a game in play.
            plan = replace(self._plan, game=copy(self._plan.game))
            with job_player(plan, self._directory, self._own_seats) as player:
                for job in iter(self._jobs.get, None):
                    with self._alarm.heard(), suppress(Stopped):
                        self._ended.put(player.play(job))
        except BaseException as error:
            self._ended.put(error)
