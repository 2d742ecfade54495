"""Opens a contest's store, and first brings it up to date if it is older."""

import os
import re
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import msgspec

from bomber.contest.plan import League, Plan
from bomber.contest.store.database import FILE_NAME, Store, plan_in
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.migrations import APPLICATION_ID, VERSION, migrate, version_of
from bomber.contest.store.resuming import check_resumable
from bomber.errors import BomberError, InputError
from bomber.system.disks import can_write_in, network_file_system
from bomber.system.locks import try_lock

_BUSY_SECONDS = 30.0
_DAMAGED = sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR


class NoStoreError(InputError):
    """The directory has no store, or one that is only just being made."""


@contextmanager
def reading(directory: Path) -> Iterator[Store]:
    """One snapshot of the store, which a run may be writing."""
    with _explaining(directory), ExitStack() as stack:
        database = stack.enter_context(closing(_connect_to_read(directory)))
        if _is_older(directory, database) and _is_ours(directory):
            with suppress(BomberError), locked(directory), closing(_connect(directory)) as writer:
                _migrate(writer)
        if version_of(database) < VERSION:  # It is another user's, or an older release writes it.
            copy = stack.enter_context(closing(sqlite3.connect(":memory:", isolation_level=None)))
            database.backup(copy)
            _migrate(database := copy)
        database.execute("BEGIN")
        yield _store(directory, database, plan_in(database))


@contextmanager
def reading_league(directory: Path) -> Iterator[LeagueStore]:
    _check_exists(directory)
    with reading(directory) as store:
        yield _league(store)


@contextmanager
def editing_league(directory: Path, may_have_ended: bool = False) -> Iterator[LeagueStore]:
    """The league, open to changes beside a run."""
    _check_exists(directory)
    with _explaining(directory), closing(_connect(directory)) as database:
        if _is_older(directory, database):
            with locked(directory):
                _migrate(database)
        league = _league(_store(directory.absolute(), database, plan_in(database)))
        if league.format.has_ended and not may_have_ended:
            raise InputError(f"{directory}: holds an earlier revision, which can only be read")
        yield league


@contextmanager
def writing(
    directory: Path, plan: Plan, say: Callable[[str], None], allow_changes: bool = False
) -> Iterator[Store]:
    """The store for `plan`, new or resumed, and closed to any other run."""
    with locked(directory), _explaining(directory), closing(_connect(directory)) as database:
        store, is_new = _store(directory, database, plan), _is_empty(database)
        if not is_new:
            _is_older(directory, database)
        # A plan that is refused leaves the store as it was.
        with store.transaction():
            migrate(database)
            if not is_new:
                _check_same_kind(directory, stored := plan_in(database), plan)
            if store.count():
                check_resumable(store, stored, plan, say, allow_changes)
            else:  # With no games, there is nothing to mix up.
                database.execute("DELETE FROM programs")
            store.replace_plan(plan)
            if is_new and isinstance(store, LeagueStore):
                database.execute("INSERT INTO totals (scored, failed) VALUES (0, 0)")
        with _logging_ahead(store, say):
            yield store


@contextmanager
def running_league(directory: Path, say: Callable[[str], None]) -> Iterator[LeagueStore]:
    """The league, closed to any other run."""
    with editing_league(directory) as league, locked(directory), _logging_ahead(league, say):
        yield league


@contextmanager
def _logging_ahead(store: Store, say: Callable[[str], None]) -> Iterator[None]:
    """With a write-ahead log, a commit does not wait for the disk, or for readers."""
    if kind := network_file_system(store.directory):
        say(
            f"warning: {store.directory} is on a network disk ({kind}); while a run goes on,"
            " opening it from another machine can damage it"
        )
    store.database.execute("PRAGMA journal_mode = WAL")
    store.database.execute("PRAGMA synchronous = NORMAL")
    if isinstance(store, LeagueStore):  # It keeps its log, since it may be changed at any time.
        yield
        return
    store.database.execute("PRAGMA cache_size = 64")  # pages; games are only appended
    try:
        yield
    finally:
        # One plain file is easier to pass on. A reader or a full disk may prevent the change,
        # and the store is whole either way.
        with suppress(sqlite3.OperationalError):
            store.database.execute("PRAGMA busy_timeout = 5000")
            store.database.execute("PRAGMA journal_mode = DELETE")


def _connect(directory: Path) -> sqlite3.Connection:
    return sqlite3.connect(directory / FILE_NAME, _BUSY_SECONDS, isolation_level=None)


def _connect_to_read(directory: Path) -> sqlite3.Connection:
    path = directory / FILE_NAME
    if not path.is_file():
        raise NoStoreError(f"{directory}: no {FILE_NAME} here, so it is not the --out of a run")
    # SQLite takes no host in a URI, so the server of a Windows share goes in the path.
    address = re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())
    if _is_ours(directory):
        mode = "rw"  # so that it can undo the transaction of a run that was killed
    else:
        # To read a store with a write-ahead log, SQLite makes side files. In a read-only place it
        # cannot, and another user's side files would keep the owner from writing.
        mode = "ro" if any(directory.glob(f"{FILE_NAME}-*")) else "ro&immutable=1"
    return sqlite3.connect(f"{address}?mode={mode}", uri=True, isolation_level=None)


def _is_ours(directory: Path) -> bool:
    path = directory / FILE_NAME
    is_owner = sys.platform == "win32" or os.geteuid() == path.stat().st_uid
    return is_owner and os.access(path, os.W_OK) and can_write_in(directory)


def _is_empty(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT 1 FROM sqlite_master").fetchall()


def _is_older(directory: Path, database: sqlite3.Connection) -> bool:
    """Whether it must be migrated. InputError says why it cannot be opened at all."""
    path = directory / FILE_NAME
    if _is_empty(database):
        raise NoStoreError(f"{path}: it is empty")
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise InputError(f"{path}: not the results of a match, a tournament or a league")
    if (version := version_of(database)) > VERSION:
        raise InputError(
            f"{path}: store version {version} is newer than this bomber's {VERSION}; upgrade bomber"
        )
    return version < VERSION


def _migrate(database: sqlite3.Connection) -> None:
    database.execute("BEGIN IMMEDIATE")
    with database:
        migrate(database)


def _store(directory: Path, database: sqlite3.Connection, plan: Plan) -> Store:
    return (LeagueStore if isinstance(plan.format, League) else Store)(directory, database, plan)


def _league(store: Store) -> LeagueStore:
    if not isinstance(store, LeagueStore):
        raise InputError(f"{store.directory}: holds a match or a tournament, not a league")
    return store


def _check_exists(directory: Path) -> None:
    if not (directory / FILE_NAME).is_file():
        raise InputError(f"{directory}: no league here; `bomber league init` makes one")


def _check_same_kind(directory: Path, stored: Plan, plan: Plan) -> None:
    old, new = stored.format, plan.format
    if not isinstance(new, League):
        if isinstance(old, League):
            raise InputError(f"{directory}: holds a league; choose another --out")
    elif not new.live:
        raise InputError(f"{directory}: already holds a league or results; name a new directory")
    elif not (isinstance(old, League) and old.live):
        raise InputError(f"{directory}: holds games that no server played; choose another --out")


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Make the directory if need be, and close it to any other run."""
    with ExitStack() as stack:
        try:
            directory.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context((directory / "lock").open("ab"))
        except (FileExistsError, NotADirectoryError):
            raise InputError(f"{directory}: not a directory") from None
        except OSError as error:
            raise BomberError(f"{directory}: cannot write here: {error.strerror}") from None
        try:
            if not try_lock(lock):
                raise InputError(f"{directory}: another run is using this directory")
        except OSError as error:
            raise BomberError(
                f"{directory}: cannot lock a file here: {error.strerror}; choose a local disk"
            ) from None
        yield


@contextmanager
def _explaining(directory: Path) -> Iterator[None]:
    path = directory / FILE_NAME
    try:
        yield
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: damaged: {error}") from None
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) in _DAMAGED:
            raise InputError(f"{path}: damaged: {error}") from None
        raise BomberError(f"{path}: {error}; the games stored so far are kept") from None
