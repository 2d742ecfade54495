"""Plays games on this machine."""

import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from bomber.contest.executors.job import Executor, Job, Played
from bomber.contest.executors.player import JobPlayer, job_player
from bomber.contest.executors.worker import ATTEMPTS, Worker, WorkerLostError, answering
from bomber.contest.plan import Plan
from bomber.errors import HostError
from bomber.match.run import OwnSeats, thinking_bots
from bomber.system.cores import core_shares, usable_cores
from bomber.system.workers import MOST_WORKERS

# While games end this quickly, jobs are queued at each worker to hide the round trip.
_QUICK_SECONDS = 0.01
_QUICK_QUEUE = 16
_WORKERS_PER_CORE = 4  # Any more games must mostly wait, so threads will do for them.


def cores_per_game(plan: Plan) -> int:
    """How many bots think at once at the busiest table that the entrants can form."""
    bots, spec = plan.entrants, plan.spec(())
    busiest_first = sorted(
        range(len(bots)),
        key=lambda each: (
            bots[each].is_builtin,
            not spec.searches(bots[each]),
        ),
    )
    return thinking_bots(plan.spec(tuple(busiest_first[: plan.seats])))


def fitting_workers(plan: Plan, wanted: int | None, say: Callable[[str], None]) -> int:
    """As many of the wanted workers as leave a core for each thinking bot; None wants all."""
    cores, needed = usable_cores(), cores_per_game(plan)
    most = max(1, cores // needed)
    if needed > cores:
        freezes = plan.limits.freezes and not plan.game.starts_bots
        way = "think one after another" if freezes else "must share cores"
        say(f"{needed} bots act at once in a game, which is more than the cores, so they {way}")
    if wanted and wanted > most:
        say(
            f"playing {most} at once, not {wanted}: with {cores} cores, more would "
            "cost the bots thinking time (--oversubscribe allows it)"
        )
    return min(wanted or most, most)


@contextmanager
def local_executor(
    plan: Plan, directory: Path, workers: int, pinned: bool = False, own_seats: OwnSeats = None
) -> Iterator[Executor]:
    if workers == 1:
        with job_player(plan, directory, own_seats) as player:
            yield _InProcess(player)
    elif own_seats or workers > _WORKERS_PER_CORE * usable_cores():
        from bomber.contest.executors.threads import Threads

        with closing(Threads(plan, directory, workers, own_seats)) as threads:
            yield threads
    else:
        workers = min(workers, MOST_WORKERS)
        with closing(
            _Pool(plan, directory, core_shares(workers) if pinned else [[]] * workers)
        ) as pool:
            yield pool


class _InProcess:
    def __init__(self, player: JobPlayer) -> None:
        self._player = player
        self._jobs: list[Job] = []

    def has_room(self) -> bool:
        return not self._jobs

    def submit(self, job: Job) -> None:
        self._jobs.append(job)

    def take(self) -> Played:
        return self._player.play(self._jobs.pop())


class _Pool:
    """Starts workers as they are needed, and replaces one that dies."""

    def __init__(self, plan: Plan, directory: Path, cores: Sequence[Collection[int]]) -> None:
        """There is a worker for each set of `cores`. An empty set is all of them."""
        self._plan, self._directory, self._size = plan, directory, len(cores)
        self._free_cores = list(cores)
        self._queues: dict[Worker, deque[Job]] = {}
        self._ready: list[Worker] = []
        self._losses = Counter[int]()  # of workers, by the game that they were playing
        self._depth = 1
        self._last_end: dict[Worker, float] = {}

    def has_room(self) -> bool:
        return sum(map(len, self._queues.values())) < self._size * self._depth

    def submit(self, job: Job) -> None:
        if len(self._queues) < self._size and all(self._queues.values()):
            worker = Worker(self._plan, self._directory, self._free_cores.pop())
            self._queues[worker] = deque()
        worker = min(self._queues, key=lambda each: len(self._queues[each]))
        self._queues[worker].append(job)
        worker.send(job)

    def take(self) -> Played:
        while True:
            self._ready = self._ready or answering(self._queues)
            worker = self._ready.pop()
            try:
                played = worker.receive()
            except WorkerLostError:
                self._replace(worker)
                continue
            self._queues[worker].popleft()
            now = time.perf_counter()
            quick = now - self._last_end.get(worker, 0) < _QUICK_SECONDS
            self._depth = min(self._depth + 1, _QUICK_QUEUE) if quick else 1
            self._last_end[worker] = now
            return played

    def close(self) -> None:
        for worker in self._queues:
            worker.dismiss()
        for worker in self._queues:
            worker.close()

    def _replace(self, worker: Worker) -> None:
        worker.close()
        self._free_cores.append(worker.cores)
        if jobs := self._queues.pop(worker):
            number = jobs[0].fixture.number
            self._losses[number] += 1
            if self._losses[number] == ATTEMPTS:
                raise HostError(f"game {number}: its worker died {ATTEMPTS} times")
        for job in jobs:
            self.submit(job)
