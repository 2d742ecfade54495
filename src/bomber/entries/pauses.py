"""Lets whoever waits for an entry use the cores meanwhile, since a build may take minutes.

Builds and checks ask often whether a pause is due. They stand still for it, on the same thread.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol


class Pauses(Protocol):
    def is_due(self) -> bool:
        """It must be cheap to ask."""

    def take(self) -> None:
        """Any Exception would be taken for the entry's failure."""


_pauses = ContextVar[Pauses | None]("pauses", default=None)


@contextmanager
def with_pauses(pauses: Pauses | None) -> Iterator[None]:
    token = _pauses.set(pauses)
    try:
        yield
    finally:
        _pauses.reset(token)


def is_pause_due() -> bool:
    return bool((pauses := _pauses.get()) and pauses.is_due())


def pause_if_due() -> None:
    if (pauses := _pauses.get()) and pauses.is_due():
        with with_pauses(None):
            pauses.take()
