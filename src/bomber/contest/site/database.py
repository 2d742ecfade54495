"""The site's own SQLite file. It is apart from the results, which hosts pass on."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bomber.errors import BomberError, InputError

FILE_NAME = "site.sqlite"

_APPLICATION_ID = int.from_bytes(b"bmbs")
_BUSY_SECONDS = 30.0
# What leads from each version to the next, starting with none. Times are seconds since 1970.
_STEPS = (
    (
        f"PRAGMA application_id = {_APPLICATION_ID}",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID",
        """CREATE TABLE people (
            number INTEGER PRIMARY KEY, name TEXT NOT NULL, id TEXT NOT NULL,
            entrant TEXT NOT NULL, has_left INTEGER NOT NULL, token_digest TEXT UNIQUE,
            own_entrant TEXT, email TEXT
        )""",
        "CREATE INDEX people_by_entrant ON people (entrant)",
        "CREATE TABLE extensions (entrant TEXT PRIMARY KEY, until REAL NOT NULL) WITHOUT ROWID",
        """CREATE TABLE uploads (
            number INTEGER PRIMARY KEY AUTOINCREMENT, entrant TEXT NOT NULL, person TEXT NOT NULL,
            arrived REAL NOT NULL, name TEXT NOT NULL, path TEXT NOT NULL, size INTEGER NOT NULL,
            state TEXT NOT NULL, version INTEGER, log TEXT NOT NULL
        )""",
        "CREATE INDEX uploads_by_entrant ON uploads (entrant, number)",
        "CREATE INDEX uploads_by_state ON uploads (state, arrived)",
        """CREATE TABLE practice (
            number INTEGER PRIMARY KEY AUTOINCREMENT, entrant TEXT NOT NULL, rivals TEXT NOT NULL,
            asked REAL NOT NULL, state TEXT NOT NULL, game TEXT, error TEXT
        )""",
        "CREATE INDEX practice_by_entrant ON practice (entrant, number)",
        "CREATE INDEX practice_by_state ON practice (state, asked)",
    ),
)


class SiteDatabase:
    def __init__(self, directory: Path, connection: sqlite3.Connection) -> None:
        self.directory, self.execute = directory, connection.execute
        self._connection, self.backup = connection, connection.backup

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Outside one, each statement is a transaction of its own."""
        self.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def setting(self, name: str) -> object:
        rows = self.execute("SELECT value FROM settings WHERE name = ?", (name,))
        return next((value for (value,) in rows), None)

    def set(self, name: str, value: object) -> None:
        self.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))


def has_site(directory: Path) -> bool:
    return (directory / FILE_NAME).exists()


@contextmanager
def opening_site(directory: Path) -> Iterator[SiteDatabase]:
    """Makes it if need be. A commit has reached the disk when it returns."""
    path = directory.absolute() / FILE_NAME
    try:
        if not path.exists():  # closing any descriptor of an open database would drop its locks
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        with closing(sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None)) as connection:
            site = SiteDatabase(path.parent, connection)
            _bring_up_to_date(site, path)
            site.execute("PRAGMA synchronous = FULL")
            yield site
    except sqlite3.DatabaseError as error:
        raise BomberError(f"{path}: {error}") from None


def _bring_up_to_date(site: SiteDatabase, path: Path) -> None:
    def version() -> int:
        return int(site.execute("PRAGMA user_version").fetchone()[0])

    if version() > len(_STEPS):
        raise InputError(f"{path}: it was written by a newer bomber; upgrade this one")
    if version() < len(_STEPS):
        site.execute("PRAGMA journal_mode = WAL")
        with site.transaction():
            for statements in _STEPS[version() :]:
                for statement in statements:
                    site.execute(statement)
            site.execute(f"PRAGMA user_version = {len(_STEPS)}")
