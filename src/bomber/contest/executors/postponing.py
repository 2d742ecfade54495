"""Plays a game again later, if a user's own bot says that its service is down."""

from collections import defaultdict
from collections.abc import Callable

from bomber.contest.executors.job import Executor, Job, Played
from bomber.contest.plan import Fixture
from bomber.errors import OutageError

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60.0  # in seconds; each is twice the last


class Postponing:
    """An executor that gives back no game which an outage broke off.

    A game keeps its place among those in play while it waits, so a service that is down is not
    asked by ever more games. OutageError says that a game has waited for `most_seconds` in vain.
    """

    def __init__(self, executor: Executor, most_seconds: int, say: Callable[[str], None]) -> None:
        self._executor, self._most_seconds, self._say = executor, most_seconds, say
        self._jobs: dict[Fixture, Job] = {}
        self._waited = defaultdict[Fixture, float](float)

    def has_room(self) -> bool:
        return self._executor.has_room()

    def submit(self, job: Job) -> None:
        self._jobs[job.fixture] = job
        self._executor.submit(job)

    def take(self) -> Played:
        while True:
            played = self._executor.take()
            job = self._jobs.pop(played.game.fixture)
            if not played.outage:
                return played
            self._postpone(job, played.outage)

    def _postpone(self, job: Job, outage: OutageError) -> None:
        number, left = job.fixture.number, self._most_seconds - self._waited[job.fixture]
        if left <= 0:
            raise OutageError(
                f"game {number} was not played: {outage}\nit waited for {self._most_seconds} s"
                " (--outage-s); with --out, the same command goes on from here"
            )
        pause = min(2 * job.pause or _FIRST_PAUSE, _LONGEST_PAUSE, left)
        self._waited[job.fixture] += pause
        self._say(f"game {number} starts again in {pause:g} s, because {outage}")
        self.submit(job._replace(pause=pause, spent=outage.spent))
