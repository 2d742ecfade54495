"""The directory in which a run keeps its plan, games and logs. See docs/file-formats.md."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from bomber.contest.plan import Fixture, GameRecord, League, Plan
from bomber.errors import BomberError, InputError
from bomber.games.registry import decode_game
from bomber.match.result import Result
from bomber.system.locks import try_lock
from bomber.text import printable

FILE_NAME = "results.sqlite"
VERSION = 4
REPLAYS, LOGS = "replays", "logs"  # folders with a file for each game

_APPLICATION_ID = int.from_bytes(b"bmbr")
_VERSION_1 = (
    "CREATE TABLE run (plan TEXT NOT NULL)",
    """CREATE TABLE games (
        number INTEGER PRIMARY KEY,
        round INTEGER NOT NULL,
        seed INTEGER NOT NULL,
        entrants TEXT NOT NULL,
        result TEXT,
        error TEXT,
        replay TEXT
    )""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
)
# What leads from each version to the next, starting with none.
_STEPS = (
    _VERSION_1,
    (
        "ALTER TABLE games ADD COLUMN digest INTEGER",
        "CREATE TABLE programs (number INTEGER PRIMARY KEY, files TEXT NOT NULL)",
    ),
    (  # Only a league fills these.
        """CREATE TABLE versions (
            number INTEGER PRIMARY KEY, about TEXT NOT NULL, log TEXT NOT NULL
        )""",
        "CREATE TABLE pending (number INTEGER PRIMARY KEY, fixture TEXT NOT NULL)",
        """CREATE TABLE seats (
            version INTEGER, game INTEGER, lost INTEGER NOT NULL, faulted INTEGER NOT NULL,
            PRIMARY KEY (version, game)
        ) WITHOUT ROWID""",
        "CREATE TABLE totals (scored INTEGER NOT NULL, failed INTEGER NOT NULL)",
        "CREATE TABLE tallies (version INTEGER PRIMARY KEY, tally TEXT NOT NULL)",
        """CREATE TABLE pairs (
            first INTEGER, second INTEGER,
            losses INTEGER NOT NULL, draws INTEGER NOT NULL, wins INTEGER NOT NULL,
            PRIMARY KEY (first, second)
        ) WITHOUT ROWID""",
        """CREATE TABLE history (
            version INTEGER, games INTEGER, league_games INTEGER NOT NULL, time INTEGER NOT NULL,
            rating REAL NOT NULL,
            PRIMARY KEY (version, games)
        ) WITHOUT ROWID""",
    ),
    (),  # The plan may hold a secret, and where it neither confines nor freezes, that was chosen.
)
_SAFE_DEFAULTS_VERSION = 4
_BUSY_SECONDS = 30.0
_DAMAGED = sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR

_Rest = tuple[str | None, str | None, int | None]  # a game's error, replay and digest
_decode_entrants = msgspec.json.Decoder(tuple[int, ...]).decode
_decode_result = msgspec.json.Decoder(Result).decode


def game_file(folder: str, number: int, suffix: str) -> str:
    return f"{folder}/{number:06}{suffix}"


def game_in(row: Sequence[Any]) -> GameRecord:
    number, round_number, seed, entrants, result, *rest = row  # version 1 has no digest
    fixture = Fixture(number, round_number, seed, _decode_entrants(entrants))
    rest = list(msgspec.convert(rest[:3], _Rest)) if rest[2:] else rest
    return GameRecord(fixture, _decode_result(result) if result else None, *rest)


class Store:
    def __init__(self, directory: Path, database: sqlite3.Connection) -> None:
        self.directory = directory
        self.database = database

    def is_empty(self) -> bool:
        return not self.database.execute("SELECT 1 FROM sqlite_master").fetchall()

    @property
    def has_safe_defaults(self) -> bool:
        """Whether its plan was made when confining, freezing and a secret seed were the default."""
        return self._value("PRAGMA user_version") >= _SAFE_DEFAULTS_VERSION

    def plan(self) -> Plan:
        path = self.directory / FILE_NAME
        if self._value("PRAGMA application_id") != _APPLICATION_ID:
            raise InputError(f"{path}: not the results of a match, a tournament or a league")
        if (version := self._value("PRAGMA user_version")) > VERSION:
            raise InputError(
                f"{path}: store version {version} is newer than this bomber's {VERSION}; "
                "upgrade bomber"
            )
        (text,) = self.database.execute("SELECT plan FROM run").fetchone() or ("",)
        return msgspec.json.decode(text, type=Plan, dec_hook=decode_game)

    def replace_plan(self, plan: Plan) -> None:
        self.database.execute("REPLACE INTO run (rowid, plan) VALUES (1, ?)", (as_json(plan),))

    def count(self) -> int:
        return self._value("SELECT count(*) FROM games")

    def games(self, first: int = 1, limit: int = -1) -> Iterator[GameRecord]:
        """In schedule order, from the number `first` on."""
        query = "SELECT * FROM games WHERE number >= ? ORDER BY number LIMIT ?"
        return map(game_in, self.database.execute(query, (first, limit)))

    def last_number(self) -> int:
        return self._value("SELECT coalesce(max(number), 0) FROM games")

    def find(self, fixture: Fixture) -> GameRecord | None:
        return self.take(fixture, self.games(fixture.number, 1))

    def take(self, fixture: Fixture, games: Iterator[GameRecord]) -> GameRecord | None:
        """The next of `games`, if it is that of `fixture`."""
        game = next(games, None)
        if not game or game.fixture.number != fixture.number:
            return None
        if game.fixture != fixture:
            raise InputError(
                f"{self.directory / FILE_NAME}: damaged: "
                f"game {fixture.number} is not the one in the schedule"
            )
        return game

    def add(self, game: GameRecord) -> None:
        fixture = game.fixture
        self.database.execute(
            "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                fixture.number,
                fixture.round,
                fixture.seed,
                as_json(fixture.entrants),
                as_json(game.result) if game.result else None,
                game.error,
                game.replay,
                game.digest,
            ),
        )

    def fingerprints(self) -> dict[int, dict[str, str]]:
        """The digests of the files of each program that has played a stored game."""
        rows = self.database.execute("SELECT number, files FROM programs")
        return {number: msgspec.json.decode(files, type=dict[str, str]) for number, files in rows}

    def save_fingerprint(self, program: int, digests: dict[str, str]) -> None:
        self.database.execute("REPLACE INTO programs VALUES (?, ?)", (program, as_json(digests)))

    def make_folder(self, folder: str) -> None:
        with explaining_files(self.directory / folder) as path:
            path.mkdir(exist_ok=True)

    def replace_log(self, number: int, lines: list[str]) -> None:
        with explaining_files(self.directory / game_file(LOGS, number, ".log")) as path:
            if lines:
                self.make_folder(LOGS)
                path.write_text("".join(f"{line}\n" for line in lines), "utf-8", "replace")
            else:
                path.unlink(missing_ok=True)

    def forget_failures(self) -> None:
        self.database.execute("DELETE FROM games WHERE error IS NOT NULL")

    def forget_after(self, number: int) -> None:
        self.database.execute("DELETE FROM games WHERE number > ?", (number,))
        for folder in REPLAYS, LOGS:
            for path in (self.directory / folder).glob("*.*"):
                stem = path.name.partition(".")[0]
                if stem.isdecimal() and int(stem) > number:
                    with explaining_files(path):
                        path.unlink()

    def _value(self, query: str) -> int:
        value: int = self.database.execute(query).fetchone()[0]
        return value


@contextmanager
def reading(directory: Path) -> Iterator[Store]:
    """One snapshot of the store, which a run may be writing."""
    path = directory / FILE_NAME
    if not path.is_file():
        raise InputError(f"{directory}: no {FILE_NAME} here, so it is not the --out of a run")
    # SQLite takes no host in a URI, so the server of a Windows share goes in the path.
    address = re.sub("^file://(?!/)", "file:////", f"{path.absolute().as_uri()}?mode=ro")
    # A store that was left in WAL mode needs side files, which cannot be made in such a place.
    if not os.access(directory, os.W_OK) and not any(directory.glob(f"{FILE_NAME}-*")):
        address += "&immutable=1"
    with _explaining(path), closing(sqlite3.connect(address, uri=True)) as database:
        database.execute("BEGIN")
        yield Store(directory, database)


class Begun(NamedTuple):
    """What a directory holds of an earlier run."""

    directory: Path
    plan: Plan
    games: int

    def faultless(self) -> set[str]:
        """The entrants that have played a game without a fault."""
        with reading(self.directory) as store:
            results = (game.result for game in store.games() if game.result)
            return {p.name for result in results for p in result.players if p.status == "ok"}


def begun_in(directory: Path) -> Begun | None:
    with suppress(BomberError), reading(directory) as store:
        return Begun(directory, store.plan(), store.count())
    return None


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Makes the directory if need be, and closes it to any other run."""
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
def connected(directory: Path) -> Iterator[Store]:
    """For writing. Each statement is a transaction, unless one has been begun."""
    path = directory / FILE_NAME
    with (
        _explaining(path),
        closing(sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None)) as database,
    ):
        yield Store(directory, database)


@contextmanager
def writing(directory: Path, plan: Plan, say: Callable[[str], None]) -> Iterator[Store]:
    """The store for `plan`, new or resumed, and closed to any other run."""
    with locked(directory), connected(directory) as store:
        database = store.database
        stored = None if store.is_empty() else store.plan()
        if stored and isinstance(stored.format, League):
            raise InputError(f"{directory}: holds a league; choose another --out")
        if stored and (has_games := store.count()):
            check_same(directory, _kept_apart_as(plan, stored), plan)
            for change in _changes_of_isolation(stored, plan):
                say(f"note: {change}")
        database.execute("BEGIN")
        upgrade(database)
        if not stored or not has_games:  # with no games, there is nothing to mix up
            database.execute("DELETE FROM programs")
        store.replace_plan(plan)
        database.execute("COMMIT")
        # With a write-ahead log a commit survives a kill without waiting for the disk,
        # and readers do not hold up the run.
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA cache_size = 64")  # pages; games are only appended
        try:
            yield store
        finally:
            # One plain file can be read in a read-only place. A reader or a full disk may
            # prevent the change, and the store is whole either way.
            with suppress(sqlite3.OperationalError):
                database.execute("PRAGMA busy_timeout = 5000")
                database.execute("PRAGMA journal_mode = DELETE")


def _kept_apart_as(plan: Plan, stored: Plan) -> Plan:
    """`stored`, with bots frozen and hand-ins confined as in `plan`. A resume may change those."""
    confined = {bot.name for bot in plan.entrants if bot.confined}
    entrants = tuple(replace(bot, confined=bot.name in confined) for bot in stored.entrants)
    limits = replace(stored.limits, freeze=plan.limits.freeze)
    return replace(stored, entrants=entrants, limits=limits)


def _changes_of_isolation(stored: Plan, plan: Plan) -> Iterator[str]:
    was, now = (any(bot.confined for bot in each.entrants) for each in (stored, plan))
    if was != now and not plan.limits.sandbox:
        yield f"hand-ins are {'now confined; see --no-sandbox' if now else 'confined no more'}"
    has_programs = any(not bot.is_builtin for bot in plan.entrants)
    if has_programs and stored.limits.freezes != (now := plan.limits.freezes):
        yield f"bots are {'now frozen between turns; see --no-freeze' if now else 'frozen no more'}"


def upgrade(database: sqlite3.Connection) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    for reached, statements in enumerate(_STEPS[version:], version + 1):
        for statement in (*statements, f"PRAGMA user_version = {reached}"):
            database.execute(statement)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: damaged: {error}") from None
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) in _DAMAGED:
            raise InputError(f"{path}: damaged: {error}") from None
        raise BomberError(f"{path}: {error}; the games stored so far are kept") from None


@contextmanager
def explaining_files(path: Path) -> Iterator[Path]:
    try:
        yield path
    except OSError as error:
        raise BomberError(f"{path}: {error.strerror}") from None


def check_same(directory: Path, stored: Plan, plan: Plan) -> None:
    if stored != plan:
        change = next(_changes("", msgspec.to_builtins(stored), msgspec.to_builtins(plan)))
        if stored.secret != plan.secret:
            change = "it began with " + ("no seed" if stored.secret else f"the seed {stored.seed}")
        raise InputError(
            f"{directory}: holds a run with a different config: {printable(change)}; "
            "undo the change to resume it, or choose another --out"
        )


def _changes(place: str, old: object, new: object) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from _changes(f"{place}.{key}".lstrip("."), value, new.get(key))
    elif isinstance(old, tuple) and isinstance(new, tuple) and place == "entrants":
        if len(old) != len(new):
            yield f"it had {len(old)} entrants and now has {len(new)}"
        for index, (was, now) in enumerate(zip(old, new, strict=False)):
            yield from _changes(f"{place}[{index}]", was, now)
    elif old != new:
        yield f"{place} was {as_json(old)[:200]} and is now {as_json(new)[:200]}"


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
