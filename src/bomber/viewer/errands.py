"""Lets other threads have work done on a reactor's thread, between its turns."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue

from bomber.system.reactor import READ, Reactor


class Errands:
    def __init__(self) -> None:
        self._waiting: SimpleQueue[tuple[Callable[[], None], Future[None]]] = SimpleQueue()
        self._bell, self._bell_pull = os.pipe()

    def run_on(self, reactor: Reactor) -> None:
        reactor.watch(self._bell, READ, self._run_one)

    def post(self, errand: Callable[[], None]) -> Future[None]:
        """A ValueError goes to the future. Any other failure ends the reactor's run."""
        done: Future[None] = Future()
        self._waiting.put((errand, done))
        os.write(self._bell_pull, b"!")
        return done

    def close(self) -> None:
        os.close(self._bell)
        os.close(self._bell_pull)

    def _run_one(self, events: int) -> None:
        # One at a time: an errand may stop this reactor, and the rest then belong to the next.
        os.read(self._bell, 1)
        errand, done = self._waiting.get()
        try:
            errand()
        except ValueError as error:
            done.set_exception(error)
        else:
            done.set_result(None)
