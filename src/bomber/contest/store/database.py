"""The directory in which a contest keeps its plan, games and logs. See docs/file-formats.md."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import msgspec

from bomber.contest.plan import Fixture, GameRecord, Plan
from bomber.contest.store.blocks import Blocks, games_in_block
from bomber.contest.store.mark_index import MARKS, Marked, read_index
from bomber.errors import BomberError, InputError
from bomber.games.registry import decode_game
from bomber.match.result import GAME_RAISED, Result

FILE_NAME = "results.sqlite"
REPLAYS, LOGS = "replays", "logs"  # folders with a file for each game
GAME_PROGRAM = -1  # the number of the game's own program, among those of the entrants


class _Rest(msgspec.Struct, array_like=True):
    """The last columns of a game. msgspec checks a struct much sooner than a tuple."""

    error: str | None
    replay: str | None
    digest: int | None


_decode_entrants = msgspec.json.Decoder(tuple[int, ...]).decode
_decode_result = msgspec.json.Decoder(Result).decode


def game_file(folder: str, number: int, suffix: str) -> str:
    return f"{folder}/{number:06}{suffix}"


def game_in(row: Sequence[Any]) -> GameRecord:
    number, round_number, seed, entrants, result, *rest = row
    fixture = Fixture(number, round_number, seed, _decode_entrants(entrants))
    last = msgspec.convert(rest, _Rest)
    return GameRecord(
        fixture, _decode_result(result) if result else None, last.error, last.replay, last.digest
    )


def plan_in(database: sqlite3.Connection) -> Plan:
    (text,) = database.execute("SELECT plan FROM run").fetchone() or ("",)
    return msgspec.json.decode(text, type=Plan, dec_hook=decode_game)


def blocks_in(database: sqlite3.Connection) -> Blocks:
    query = "SELECT * FROM games WHERE number BETWEEN ? AND ? ORDER BY number"
    return Blocks(database, lambda *ends: map(game_in, database.execute(query, ends)))


class Store:
    """An open store, of the present version. opening.py gives one."""

    def __init__(self, directory: Path, database: sqlite3.Connection, plan: Plan) -> None:
        self.directory, self.database, self.plan = directory, database, plan
        self.blocks = blocks_in(database)

    def replace_plan(self, plan: Plan) -> None:
        # The blocks count the worst score that a game declares, and a mended game may change it.
        has_blocks = self._value("SELECT EXISTS (SELECT 1 FROM blocks)")
        if has_blocks and plan_in(self.database).game.score_range != plan.game.score_range:
            self.database.execute("DELETE FROM blocks")
        self.database.execute("REPLACE INTO run (rowid, plan) VALUES (1, ?)", (as_json(plan),))
        self.plan = plan

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Outside one, each statement is a transaction of its own."""
        self.database.execute("BEGIN IMMEDIATE")
        with self.database:
            yield

    def count(self) -> int:
        return self._value("SELECT count(*) FROM games")

    def games(self, first: int = 1, limit: int = -1, last: int = 2**62) -> Iterator[GameRecord]:
        """In schedule order, from the number `first` up to `last`."""
        query = "SELECT * FROM games WHERE number BETWEEN ? AND ? ORDER BY number LIMIT ?"
        return map(game_in, self.database.execute(query, (first, last, limit)))

    def whole_set(self, first: int) -> list[GameRecord]:
        """The games of the set that begins at this number; none unless all are scored."""
        size = self.plan.set_size
        query = "SELECT * FROM games WHERE number BETWEEN ? AND ? AND error IS NULL"
        rows = self.database.execute(query, (first, first + size - 1)).fetchall()
        games = list(map(game_in, rows)) if len(rows) == size else []
        return games if all(self.plan.first_of_set(g.fixture) == first for g in games) else []

    def marked(self, block: int) -> Marked:
        """Finds the block's games by their marks. If it has no index, it gives others too."""
        numbers = games_in_block(block)
        if index := self.blocks.column(block, MARKS):
            return read_index(index, numbers)
        return lambda kinds, entrant: self._may_have_played(numbers, entrant)

    def _may_have_played(self, numbers: range, entrant: int | None) -> set[int]:
        return set(numbers)

    def replays_of(self, numbers: Iterable[int]) -> dict[int, str]:
        """Of those of these games that have one."""
        query = """SELECT number, replay FROM games
            WHERE number IN (SELECT value FROM json_each(?)) AND replay NOT NULL"""
        return dict(self.database.execute(query, (as_json(list(numbers)),)))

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

    def game_failures(self, last: int = 2**62) -> int:
        """Of the games up to this number, how many failed through the game's own fault."""
        query = f"SELECT count(*) FROM games WHERE result IS NULL AND number <= {last}"
        return self._value(query)

    def blamed_games(self) -> list[GameRecord]:
        """Those in which the game failed on an action, and put its seat out.

        The mistake may have been the game's own, so its mended version must decide them anew.
        """
        query = """SELECT * FROM games WHERE EXISTS (SELECT 1 FROM json_each(result, '$.players')
            WHERE json_extract(value, '$.fault') LIKE ? || '%') ORDER BY number"""
        return list(map(game_in, self.database.execute(query, (GAME_RAISED,))))

    def make_void(self, games: Iterable[GameRecord]) -> None:
        why = f"{GAME_RAISED} an error on an action, and has been changed since"
        for game in games:
            self.add(GameRecord(game.fixture, None, why, game.replay))

    def ends_all_within(self, max_turns: int) -> bool:
        """Whether each scored game would have gone the same way under this limit."""
        return not self._value(
            f"""SELECT count(*) FROM games WHERE json_extract(result, '$.reason') = 'max_turns'
                OR json_extract(result, '$.turns') > {max_turns or 2**62}"""
        )

    def add(self, game: GameRecord) -> None:
        fixture = game.fixture
        self.database.execute(
            "REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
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
        if (block := self.blocks.due_after(fixture.number)) is not None:
            with nullcontext() if self.database.in_transaction else self.transaction():
                self.blocks.pack(self.plan, block)

    def fingerprint(self, program: int) -> dict[str, str] | None:
        """The digests of a program's files, if it has played a stored game or is a league's."""
        row = self.database.execute("SELECT files FROM programs WHERE number = ?", (program,))
        return next((msgspec.json.decode(files, type=dict[str, str]) for (files,) in row), None)

    def save_fingerprint(self, program: int, digests: dict[str, str]) -> None:
        self.database.execute("REPLACE INTO programs VALUES (?, ?)", (program, as_json(digests)))

    def make_folder(self, folder: str) -> None:
        with explaining_files(self.directory / folder) as path:
            path.mkdir(exist_ok=True)

    def replace_log(self, number: int, lines: Sequence[str], folder: str = LOGS) -> None:
        with explaining_files(self.directory / game_file(folder, number, ".log")) as path:
            if lines:
                self.make_folder(folder)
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
def explaining_files(path: Path) -> Iterator[Path]:
    try:
        yield path
    except OSError as error:
        raise BomberError(f"{path}: {error.strerror}") from None


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
