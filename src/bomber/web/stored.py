"""What the sites of a tournament and of a league share: a store that may still be filling."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from threading import Lock
from time import perf_counter
from typing import Generic, TypeVar

import msgspec

from bomber.contest.plan import GameRecord, League
from bomber.contest.store.database import Store, reading
from bomber.web.messages import Ending
from bomber.web.recording import Recording, read_recording
from bomber.web.site import Home, Site

PAGE_GAMES = 50

_T = TypeVar("_T")
_REST = 4  # times as long as the last reading took, so that the run keeps its cores


class ListedFixture(msgspec.Struct):
    number: int
    entrants: tuple[int, ...]


class ListedGame(msgspec.Struct):
    """What the page's lists need of a GameRecord. It has no place for a seed."""

    fixture: ListedFixture
    result: Ending | None
    error: str | None
    replay: str | None


class Results(msgspec.Struct, Generic[_T]):
    games: list[_T]
    next: int | None  # where the next page starts


def page_of(games: Iterable[GameRecord]) -> Results[GameRecord]:
    page = list(islice(games, PAGE_GAMES + 1))
    more = page.pop().fixture.number if len(page) > PAGE_GAMES else None
    return Results(page, more)


class Reading(Generic[_T]):
    """A value that is read again when it is asked for, but not too often."""

    def __init__(
        self, read: Callable[[], _T], is_partial: Callable[[_T], bool] = lambda value: False
    ) -> None:
        self._is_partial = is_partial
        self._read, self._lock, self._stale_at = read, Lock(), 0.0

    def current(self) -> _T:
        with self._lock:
            if (began := perf_counter()) >= self._stale_at:
                self._value = self._read()
                if not self._is_partial(self._value):
                    self._stale_at = perf_counter() + _REST * (perf_counter() - began)
            return self._value


class StoreSite(Site):
    def __init__(self, directory: Path, home: Home) -> None:
        with reading(directory) as store:
            self.plan = store.plan()
            self._first: GameRecord | None = None
        super().__init__(home, self.plan.game)
        self.directory = directory
        self.has_hand_ins = isinstance(self.plan.format, League) or any(
            bot.cwd for bot in self.plan.entrants
        )
        # A resumed run may write a game's replay again, so the file's stamp is part of the key.
        self._read_recording = lru_cache(4)(lambda path, stamp: read_recording(path))

    def is_same_run(self) -> bool:
        with reading(self.directory) as store:
            # Games end out of order, so the first that was seen is looked up by its number.
            first = next(store.games(self._first.fixture.number if self._first else 1, 1), None)
            self._first = self._first or first
            return store.plan() == self.plan and first == self._first

    @contextmanager
    def own_store(self) -> Iterator[Store]:
        """A snapshot of the store. Another run in its place may not be for this site's readers."""
        with reading(self.directory) as store:
            if store.plan() != self.plan:
                raise LookupError("another run has taken this one's place")
            yield store

    def find(self, number: int) -> GameRecord | None:
        with self.own_store() as store:
            game = next(store.games(number, 1), None)
        return game if game and game.fixture.number == number else None

    def recording(self, number: int) -> Recording:
        return self._read_recording(*self.stamped_replay(number))

    def stamped_replay(self, number: int) -> tuple[Path, tuple[int, int]]:
        """A game's replay, with a value that changes when the file does."""
        if not (game := self.find(number)):
            raise LookupError(f"there is no game {number}")
        path = self.replay_of(game)
        try:
            status = path.stat()
        except OSError as error:
            raise LookupError(f"the replay of game {number}: {error.strerror}") from None
        return path, (status.st_mtime_ns, status.st_size)

    def replay_of(self, game: GameRecord) -> Path:
        number = game.fixture.number
        if not game.replay:
            raise LookupError(f"game {number} has no replay")
        path = (self.directory / game.replay).resolve()
        if not path.is_relative_to(self.directory.resolve()):
            raise LookupError(f"the replay of game {number} lies outside the run's directory")
        return path
