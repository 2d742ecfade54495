"""The part of a run that lives in a Dask cluster's own processes."""

import os
import shutil
import tempfile
import threading
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import distributed

from bomber.contest.executors.job import Job, Played
from bomber.contest.executors.shipping import Shipment, unpack
from bomber.contest.executors.worker import Worker, WorkerLostError
from bomber.contest.site.practice import PRACTICE
from bomber.contest.store.database import REPLAYS
from bomber.errors import HostError
from bomber.match.admission import check_confinement, check_spec
from bomber.match.blame import host_failures
from bomber.system.cores import CAN_PIN, core_shares, usable_cores
from bomber.system.programs import why_unrunnable

# Dask sets these for its own sake. Bots get the client's values, as they would in a local run.
DASK_VARIABLES = (
    *("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"),
    *("MALLOC_TRIM_THRESHOLD_", "PYTHONHASHSEED"),
)


_numbering, _thread_numbers = threading.Lock(), dict[int, int]()  # the same for every run


class Place(NamedTuple):
    """Where a Dask worker's threads stand among all those on its machine."""

    first: int
    threads: int  # on the machine


class NotSetUpError(HostError):
    """The worker is closing, or is a new one at an old address."""


class WorkerFiles(distributed.WorkerPlugin):
    """A run's files and worker processes on one Dask worker.

    Games run in processes of their own, so that Dask's threads cannot disturb their clocks
    and so that they can be ended.
    """

    def __init__(
        self, shipment: Shipment, needed: Collection[int], variables: Mapping[str, str]
    ) -> None:
        """`needed` are the programs that the worker must be able to start."""
        self._shipment, self._needed, self._variables = shipment, needed, variables

    def setup(self, worker: Any) -> None:
        self._directory = Path(tempfile.mkdtemp(prefix="bomber-", dir=worker.local_directory))
        self._lock = threading.Lock()
        self._workers: dict[int, Worker] | None = {}  # by thread; None after the teardown
        self._environment = {
            name: value
            for name, value in os.environ.items()
            if name not in DASK_VARIABLES and not name.startswith("DASK_")
        } | dict(self._variables)
        for folder in REPLAYS, f"{PRACTICE}/{REPLAYS}":
            (self._directory / folder).mkdir(parents=True)
        self._plan = unpack(self._shipment, self._directory)
        del self._shipment
        check_spec(self._plan.sample_spec())
        if any(bot.confined for bot in self._plan.entrants):
            check_confinement()
        for index, program in enumerate(self._plan.programs):
            if program and index in self._needed and (why := why_unrunnable(program)):
                raise HostError(why)

    def teardown(self, worker: Any) -> None:
        with self._lock:
            workers, self._workers = self._workers or {}, None
        for each in workers.values():
            each.dismiss()
        for each in workers.values():
            each.close()
        shutil.rmtree(self._directory, ignore_errors=True)

    def play(self, job: Job, place: Place) -> tuple[Played, bytes]:
        thread, cores = threading.get_ident(), _own_cores(place) if job.pin else []
        if self._plan.game.starts_bots and len(cores) < self._plan.seats:
            cores = []  # Its bots are not frozen, so they must not be kept to one core.
        with self._lock:
            if (workers := self._workers) is None:
                raise WorkerLostError
            if thread in workers and workers[thread].cores != cores:
                workers.pop(thread).close()
            if thread not in workers:
                workers[thread] = Worker(self._plan, self._directory, cores, self._environment)
            worker = workers[thread]
            worker.send(job._replace(pin=bool(cores)))
        try:
            played = worker.receive()
        except Exception:
            with self._lock:
                if self._workers:
                    self._workers.pop(thread).close()
            raise
        if not played.game.replay:
            return played, b""
        path = self._directory / played.game.replay
        with host_failures():
            replay = path.read_bytes()
            path.unlink()
        return played, replay


class SchedulerCleanup(distributed.SchedulerPlugin):
    """Clears the workers when a run's client has gone, even if it was killed."""

    def __init__(self, name: str, client: str) -> None:
        self._name, self._client = name, client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.loop.add_callback(self._clear, scheduler)

    async def _clear(self, scheduler: Any) -> None:
        scheduler.remove_plugin(self._name)
        message = {"op": "plugin-remove", "name": self._name}
        await scheduler.broadcast(msg=message, on_error="ignore")


async def set_up(name: str, files: WorkerFiles, dask_worker: Any) -> None:
    try:
        await dask_worker.plugin_add(plugin=files, name=name, catch_errors=False)
    except Exception:
        await dask_worker.plugin_remove(name=name)
        raise


async def clear(name: str, dask_worker: Any) -> None:
    await dask_worker.plugin_remove(name=name)


def play(name: str, job: Job, place: Place) -> tuple[Played, bytes]:
    files = distributed.get_worker().plugins.get(name)
    if not isinstance(files, WorkerFiles):
        raise NotSetUpError
    return files.play(job, place)


def _own_cores(place: Place) -> list[int]:
    """This thread's share of its machine; none if the machine has more threads than cores."""
    if not CAN_PIN or place.threads > usable_cores():
        return []
    with _numbering:
        number = _thread_numbers.setdefault(threading.get_ident(), len(_thread_numbers))
    return core_shares(place.threads)[(place.first + number) % place.threads]
