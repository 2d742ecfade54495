"""Plays games on a Dask cluster, on those of its workers that are fit to."""

import asyncio
import logging
import os
import queue
import time
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import distributed

from bomber.contest.executors import cluster_worker
from bomber.contest.executors.job import Job, Played, play
from bomber.contest.executors.placement import Placement, Tries
from bomber.contest.executors.shipping import pack
from bomber.contest.executors.worker import ATTEMPTS, WorkerLostError
from bomber.contest.plan import Fixture, GameRecord, Plan
from bomber.errors import BomberError, HostError
from bomber.system.installation import source_digest
from bomber.system.programs import why_unrunnable
from bomber.system.warm import WarmPrograms

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
_FIT_WORKER_SECONDS = 10  # the wait for one, while only unfit ones are there


class _Try(NamedTuple):
    job: Job
    worker: str = ""  # its address; empty while the job waits for one
    losses: int = 0  # of workers that had it
    tries: Tries = MappingProxyType({})  # whose results did not count


class Cluster:
    """The client's end, an executor. It chooses each game's worker itself."""

    def __init__(
        self,
        plan: Plan,
        directory: Path,
        address: str,
        most_games: int | None,
        say: Callable[[str], None],
    ) -> None:
        self._directory, self._address, self._say = directory, address, say
        self._plan, self._most_games = plan, most_games
        self._name = f"bomber-{uuid.uuid4().hex}"
        self._playing: dict[Any, _Try] = {}  # by future
        self._waiting: list[_Try] = []
        self._ended = queue.SimpleQueue[Any]()
        self._threads: dict[str, int] = {}  # of each fit worker
        self._unfit: set[str] = set()
        self._placement = Placement([bot.name for bot in plan.entrants], say, self._play_here)
        self._was_empty = False
        self._counted_at, self._hopeful_at = 0.0, time.perf_counter()
        self._fetch_seconds = 5.0
        if plan.game.starts_bots:
            say(f"note: give each worker thread {plan.seats} cores, or a game's bots share theirs")
        programs = enumerate(plan.programs)
        self._files = cluster_worker.WorkerFiles(
            pack(plan),
            {index for index, program in programs if program and not why_unrunnable(program)},
            {
                name: os.environ[name]
                for name in cluster_worker.DASK_VARIABLES
                if name in os.environ
            },
        )
        self._client = _connect(address)
        try:
            cleanup = cluster_worker.SchedulerCleanup(self._name, self._client.id)
            self._client.register_plugin(cleanup, name=self._name)
        except Exception as error:  # whatever the other machine raised
            self._client.close()
            raise HostError(
                f"{address}: the scheduler needs this version of bomber: {_words(error)}"
            ) from None

    def has_room(self) -> bool:
        self._recount()
        most = self._most_games or 2 * (sum(self._threads.values()) or 1)
        return len(self._playing) + len(self._waiting) < most

    def submit(self, job: Job) -> None:
        self._recount()
        self._place(_Try(job))

    def take(self) -> Played:
        while True:
            self._recount()
            with suppress(queue.Empty):
                future = self._ended.get(timeout=_RECOUNT_SECONDS)
                if future in self._playing and (played := self._collect(future)):
                    return played

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self._client.cancel(list(self._playing))
            self._run(list(self._threads), cluster_worker.clear, self._name)
        self._client.close()

    def _place(self, attempt: _Try) -> None:
        allowed = self._placement.choices(
            attempt.job.fixture.entrants, self._threads, attempt.tries
        )
        if not allowed:
            self._waiting.append(attempt)
            return
        load = Counter(each.worker for each in self._playing.values())
        worker = min(sorted(allowed), key=lambda each: load[each] / self._threads[each])
        try:
            task = cluster_worker.play, self._name, attempt.job, self._place_on_machine(worker)
            future = self._client.submit(*task, pure=False, workers=[worker])
        except Exception as error:  # Dask has no class for a closed client
            raise self._lost(error) from None
        self._playing[future] = attempt._replace(worker=worker)
        future.add_done_callback(self._ended.put)

    def _place_on_machine(self, worker: str) -> cluster_worker.Place:
        machine = urlsplit(worker).hostname
        beside = [each for each in self._threads if urlsplit(each).hostname == machine]
        first = sum(self._threads[each] for each in beside if each < worker)
        return cluster_worker.Place(first, sum(self._threads[each] for each in beside))

    def _collect(self, future: Any) -> Played | None:
        """None if the game must be played again."""
        attempt = self._playing.pop(future)
        worker = attempt.worker
        try:
            outcome: tuple[Played, bytes] = future.result(self._fetch_seconds)
        except TimeoutError:  # its worker has just died, or its replay is slow to come
            self._fetch_seconds *= 2
            self._playing[future] = attempt
            self._ended.put(future)
            return None
        except (WorkerLostError, distributed.KilledWorker, cluster_worker.NotSetUpError) as error:
            if isinstance(error, cluster_worker.NotSetUpError):
                self._threads.pop(worker, None)
            self._place_again(attempt)
            return None
        except BomberError as error:
            self._dismiss(worker, str(error))
            self._place(attempt)
            return None
        except Exception as error:
            raise self._lost(error) from None
        played, replay = outcome
        if played.outage:
            return played
        if tries := self._placement.review(played.game, worker, self._threads, attempt.tries):
            self._place(attempt._replace(tries=tries))
            return None
        if played.game.replay:
            self._save(self._directory / played.game.replay, replay)
        return played

    def _play_here(self, fixture: Fixture) -> GameRecord | None:
        with suppress(BomberError):  # this machine need not be able to play
            return play(self._plan, Job(fixture, None), self._directory, WarmPrograms()).game
        return None

    def _place_again(self, attempt: _Try) -> None:
        if attempt.losses + 1 == ATTEMPTS:
            raise HostError(f"game {attempt.job.fixture.number}: its workers kept dying")
        self._place(attempt._replace(losses=attempt.losses + 1))

    def _recount(self) -> None:
        """Workers may join and leave at any time."""
        if time.perf_counter() - self._counted_at < _RECOUNT_SECONDS:
            return
        try:
            present: dict[str, int] = self._client.nthreads()
            self._admit([each for each in present if each not in {*self._threads, *self._unfit}])
            self._unfit &= present.keys()
            self._threads = {each: present[each] for each in present.keys() - self._unfit}
            stranded = [key for key, each in self._playing.items() if each.worker not in present]
            if stranded:
                self._client.cancel(stranded)
        except Exception as error:
            raise self._lost(error) from None
        if not present and not self._was_empty:
            self._say(f"waiting for a worker: dask worker {self._address}")
        self._was_empty, self._counted_at = not present, time.perf_counter()
        waiting, self._waiting = self._waiting, []
        for attempt in waiting:
            self._place(attempt)
        for future in stranded:
            self._place_again(self._playing.pop(future))
        if self._playing or not self._waiting or not present:
            self._hopeful_at = self._counted_at
        elif self._counted_at - self._hopeful_at > _FIT_WORKER_SECONDS:
            number = self._waiting[0].job.fixture.number
            raise HostError(f"{self._address}: none of its workers can play game {number}")

    def _admit(self, workers: list[str]) -> None:
        # A lambda travels as code, so it runs whichever bomber the worker has, or none.
        digests = self._run(
            workers, lambda: import_module("bomber.system.installation").source_digest()
        )
        for worker in workers:
            if digests.get(worker) != source_digest():
                self._dismiss(worker, "it does not have the same version of bomber as this machine")
        workers = [worker for worker in workers if worker not in self._unfit]
        outcomes = self._run(workers, cluster_worker.set_up, self._name, self._files)
        for worker, outcome in outcomes.items():
            if outcome is not None:
                self._dismiss(worker, _words(outcome))

    def _run(self, workers: list[str], function: Any, *arguments: object) -> dict[str, Any]:
        """What each worker returns or raises."""
        if not workers:
            return {}
        return dict(self._client.run(function, *arguments, workers=workers, on_error="return"))

    def _dismiss(self, worker: str, why: str) -> None:
        self._threads.pop(worker, None)
        if worker not in self._unfit:
            self._unfit.add(worker)
            self._say(f"worker {worker} is left out: {why}")

    def _lost(self, error: Exception) -> HostError:
        return HostError(f"{self._address}: the cluster failed: {_words(error)}")

    @staticmethod
    def _save(path: Path, replay: bytes) -> None:
        try:
            path.write_bytes(replay)
        except OSError as error:
            raise HostError(f"{path}: {error.strerror}") from None


def _words(error: object) -> str:
    return str(error) if isinstance(error, BomberError) else f"{type(error).__name__}: {error}"


def _connect(address: str) -> Any:
    """Asks first who is there: a Client hangs on a malformed address, or on a web server's."""
    dask: Any = distributed  # which is mostly untyped
    # These report a lost worker with tracebacks. We say what it means for the run.
    for name in "distributed.client", "asyncio":
        logging.getLogger(name).setLevel(logging.CRITICAL)

    async def identity() -> Any:
        security = dask.Security().get_connection_args("client")
        async with asyncio.timeout(_CONNECT_SECONDS):
            async with dask.rpc(address, connection_args=security) as peer:
                return await peer.identity()

    try:
        if (kind := asyncio.run(identity())["type"]) == "Scheduler":
            return dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        why = f"a {kind} is there"
    except TimeoutError:
        why = f"none answered in {_CONNECT_SECONDS} s"
    except Exception as error:  # its class depends on what is wrong with the address
        why = str(error)
    raise BomberError(f"cannot reach a Dask scheduler at {address}: {why}")
