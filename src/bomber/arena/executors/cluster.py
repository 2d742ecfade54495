"""Plays games on a Dask cluster."""

import asyncio
import queue
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import distributed

from bomber.arena.executors.job import Job, Played
from bomber.arena.executors.shipping import Shipment, pack, unpack
from bomber.arena.executors.worker import ATTEMPTS, Worker, WorkerLostError
from bomber.arena.plan import Plan
from bomber.errors import BomberError
from bomber.runner.admission import check_spec

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2


class Cluster:
    """The client's end, an executor."""

    def __init__(
        self,
        plan: Plan,
        directory: Path,
        address: str,
        most_games: int | None,
        say: Callable[[str], None],
    ) -> None:
        self._directory, self._address, self._say = directory, address, say
        self._most_games = most_games
        self._name = f"bomber-{uuid.uuid4().hex}"
        self._playing: dict[Any, tuple[Job, int]] = {}  # by future: the job, and its attempt
        self._ended = queue.SimpleQueue[Any]()
        self._threads: int | None = None
        self._counted_at = 0.0
        shipment = pack(plan)
        self._client = _connect(address)
        try:
            self._client.register_plugin(
                _SchedulerCleanup(self._name, self._client.id), name=self._name
            )
            self._client.register_plugin(_WorkerFiles(shipment), name=self._name)
        except Exception as error:  # whatever the other machines raised
            self._client.close()
            raise BomberError(
                f"{address}: cannot set up the cluster, all of which needs this version of "
                f"bomber: {error!r}"
            ) from None

    def has_room(self) -> bool:
        self._recount()
        return len(self._playing) < (self._most_games or 2 * (self._threads or 1))

    def submit(self, job: Job, attempt: int = 1) -> None:
        try:
            future = self._client.submit(_play, self._name, job, pure=False)
        except Exception as error:  # Dask has no class for a closed client
            raise self._lost(error) from None
        self._playing[future] = job, attempt
        future.add_done_callback(self._ended.put)

    def take(self) -> Played:
        while True:
            try:
                future = self._ended.get(timeout=_RECOUNT_SECONDS)
            except queue.Empty:
                self._recount()
                continue
            job, attempt = self._playing.pop(future)
            try:
                outcome: tuple[Played, bytes] = future.result()
            except (WorkerLostError, distributed.KilledWorker):
                if attempt == ATTEMPTS:
                    raise BomberError(
                        f"game {job.fixture.number}: its workers kept dying"
                    ) from None
                self.submit(job, attempt + 1)
                continue
            except BomberError:
                raise
            except Exception as error:
                raise self._lost(error) from None
            played, replay = outcome
            if played.game.replay:
                self._save(self._directory / played.game.replay, replay)
            return played

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self._client.cancel(list(self._playing))
            self._client.unregister_worker_plugin(self._name)
        self._client.close()

    def _recount(self) -> None:
        """Workers may join and leave at any time."""
        if time.monotonic() - self._counted_at < _RECOUNT_SECONDS:
            return
        try:
            threads = sum(self._client.nthreads().values())
        except Exception as error:
            raise self._lost(error) from None
        if not threads and self._threads != 0:
            self._say(f"waiting for a worker: dask worker {self._address}")
        self._threads, self._counted_at = threads, time.monotonic()

    def _lost(self, error: Exception) -> BomberError:
        return BomberError(f"{self._address}: the cluster failed: {error!r}")

    @staticmethod
    def _save(path: Path, replay: bytes) -> None:
        try:
            path.write_bytes(replay)
        except OSError as error:
            raise BomberError(f"{path}: {error.strerror}") from None


def _connect(address: str) -> Any:
    """Asks first who is there: a Client hangs on a malformed address, or on a web server's."""
    dask: Any = distributed  # which is mostly untyped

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


class _WorkerFiles(distributed.WorkerPlugin):
    """A run's files and worker processes on one Dask worker, also on one that joins late.

    Games run in processes of their own, so that Dask's threads cannot disturb their clocks
    and so that they can be ended.
    """

    def __init__(self, shipment: Shipment) -> None:
        self._shipment = shipment

    def setup(self, worker: Any) -> None:
        self._directory = Path(tempfile.mkdtemp(prefix="bomber-", dir=worker.local_directory))
        self._lock = threading.Lock()
        self._workers: dict[int, Worker] | None = {}  # by thread; None after the teardown
        (self._directory / "replays").mkdir()
        self._plan = unpack(self._shipment, self._directory)
        check_spec(self._plan.spec(tuple(range(self._plan.seats))))

    def teardown(self, worker: Any) -> None:
        with self._lock:
            workers, self._workers = self._workers or {}, None
        for each in workers.values():
            each.dismiss()
        for each in workers.values():
            each.close()
        shutil.rmtree(self._directory, ignore_errors=True)

    def play(self, job: Job) -> tuple[Played, bytes]:
        thread = threading.get_ident()
        with self._lock:
            if (workers := self._workers) is None:
                raise WorkerLostError
            if thread not in workers:
                workers[thread] = Worker(self._plan, self._directory)
            worker = workers[thread]
            worker.send(job)
        try:
            played = worker.receive()
        except WorkerLostError:
            with self._lock:
                if self._workers:
                    self._workers.pop(thread).close()
            raise
        if not played.game.replay:
            return played, b""
        path = self._directory / played.game.replay
        replay = path.read_bytes()
        path.unlink()
        return played, replay


class _SchedulerCleanup(distributed.SchedulerPlugin):
    """Clears the workers of a run whose client was killed."""

    def __init__(self, name: str, client: str) -> None:
        self._name, self._client = name, client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.loop.add_callback(self._clear, scheduler)

    async def _clear(self, scheduler: Any) -> None:
        scheduler.remove_plugin(self._name)
        if self._name in scheduler.worker_plugins:
            await scheduler.unregister_worker_plugin(None, self._name)


def _play(name: str, job: Job) -> tuple[Played, bytes]:
    files = distributed.get_worker().plugins.get(name)
    if not isinstance(files, _WorkerFiles):  # the worker is closing
        raise WorkerLostError
    return files.play(job)
