"""Shares one reading of something that changes among any number of requests."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Lock, Thread
from time import perf_counter, thread_time
from typing import Generic, TypeVar

_T = TypeVar("_T")

USUAL_REST = 30


class Latest(Generic[_T]):
    """With `patience`, a reading that takes more seconds goes on while callers get the last.

    A reading is used for `rest` times the processor time that it took.
    """

    def __init__(
        self,
        read: Callable[[], _T],
        patience: float | None = None,
        rest: Callable[[_T], float] = lambda value: USUAL_REST,
    ) -> None:
        self._read, self._patience, self._rest, self._lock = read, patience, rest, Lock()
        self._last: Future[_T] | None = None
        self._next: Future[_T] | None = None
        self._began = self._stale_at = self._cost = 0.0

    @property
    def is_fresh(self) -> bool:
        return perf_counter() < self._stale_at

    def get(self) -> _T:
        with self._lock:
            if not self._next or (self._next.done() and not self.is_fresh):
                self._last, self._next, self._began = self._next, Future(), perf_counter()
                if self._patience is None:
                    self._read_into(self._next)
                else:
                    Thread(target=self._read_into, args=(self._next,), daemon=True).start()
            last, latest, began = self._last, self._next, self._began
        if last and self._patience is not None and not latest.done():
            wait([latest], max(0, began + self._patience - perf_counter()))
            return (latest if latest.done() or last.exception() else last).result()
        return latest.result()

    def _read_into(self, future: Future[_T]) -> None:
        began = thread_time()
        try:
            value = self._read()
        except BaseException as error:
            future.set_exception(error)
        else:
            # One slow reading, such as the first with its imports, says little.
            last_cost, self._cost = self._cost, thread_time() - began
            self._stale_at = perf_counter() + self._rest(value) * min(last_cost, self._cost)
            future.set_result(value)
