"""Counts how many of a run's games went differently."""

import sqlite3
import weakref
from functools import cached_property

_BATCH = 1000


class DistinctGames:
    def __init__(self) -> None:
        self._added = 0
        self._unstored: set[int] = set()

    def add(self, digest: int | None) -> None:
        if digest is not None:
            self._added += 1
            self._unstored.add(digest)
            if len(self._unstored) == _BATCH:
                self._store()

    def count(self, games: int) -> int | None:
        """The distinct ones among so many `games`. None unless each of them gave a digest."""
        if self._added != games:
            return None
        self._store()
        return self._digests.total_changes

    def _store(self) -> None:
        rows = zip(sorted(self._unstored), strict=True)
        self._digests.executemany("INSERT OR IGNORE INTO digests VALUES (?)", rows)
        self._unstored.clear()

    @cached_property
    def _digests(self) -> sqlite3.Connection:
        """A temporary database, which unlike a set takes little memory however long a run is."""
        database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, database.close)
        database.execute("CREATE TABLE digests (digest INTEGER PRIMARY KEY)")
        return database
