"""When to try again at hand-ins that failed through no fault of their own."""

from collections.abc import Hashable, Iterable
from time import perf_counter
from typing import Generic, TypeVar

RETRY_SECONDS = 30.0  # at least, between two tries at one

# No rated game is played during a try, so all who wait share a small part of the time.
_REST = 20  # times as long as a fruitless try took, in which none is tried
_LONGEST_REST_SECONDS = 600.0

_Key = TypeVar("_Key", bound=Hashable)


class Retries(Generic[_Key]):
    def __init__(self) -> None:
        self._due: dict[_Key, float] = {}
        self._rest_until = 0.0

    def put_off(self, key: _Key, began: float) -> float:
        """After a try that `began` then. Returns the least seconds until the next."""
        now = perf_counter()
        self._due[key] = now + RETRY_SECONDS
        self._rest_until = now + min(_REST * (now - began), _LONGEST_REST_SECONDS)
        return max(self._due[key], self._rest_until) - now

    def first_due(self, waiting: Iterable[_Key]) -> _Key | None:
        """They take turns."""
        first = min(waiting, key=lambda each: self._due.get(each, 0), default=None)
        if first is None or perf_counter() < max(self._due.get(first, 0), self._rest_until):
            return None
        return first
