"""Threads that each keep one part of a batch, and run a method of all the parts at once."""

import weakref
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from threading import Thread

from bomber._core import Batch

Job = Callable[[Batch], None]


class BatchThreads:
    """A thread for each part but the first, which the caller runs. Futures would be slower."""

    def __init__(self, parts: Sequence[Batch]) -> None:
        self._first = parts[0]
        self._inboxes: list[SimpleQueue[_Order | None]] = [SimpleQueue() for _ in parts[1:]]
        self._threads = [
            Thread(target=_serve, args=pair, daemon=True)
            for pair in zip(parts[1:], self._inboxes, strict=True)
        ]
        self.close = weakref.finalize(self, _dismiss, self._inboxes)
        for thread in self._threads:
            thread.start()

    def run(self, job: Job) -> None:
        if not self._threads:
            job(self._first)
            return
        # A child of fork has none of its parent's threads.
        if not self.close.alive or not all(map(Thread.is_alive, self._threads)):
            raise RuntimeError("the environment is closed, or was made in another process")
        # A queue of its own, so that a call cut short by Ctrl-C cannot answer a later one.
        answers: SimpleQueue[Exception | None] = SimpleQueue()
        for inbox in self._inboxes:
            inbox.put((job, answers))
        job(self._first)
        for _ in self._inboxes:
            if error := answers.get():
                raise error


_Order = tuple[Job, SimpleQueue[Exception | None]]


def _serve(part: Batch, inbox: SimpleQueue[_Order | None]) -> None:
    for job, answers in iter(inbox.get, None):
        try:
            job(part)
        except Exception as error:
            answers.put(error)
        else:
            answers.put(None)


def _dismiss(inboxes: list[SimpleQueue[_Order | None]]) -> None:
    for inbox in inboxes:
        inbox.put(None)
