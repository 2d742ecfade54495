"""A league in the arena's store. Totals are kept beside the games, so no reader adds those up."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bomber.contest.league.roster import MOST_VERSIONS, Roster, Version
from bomber.contest.plan import Fixture, GameRecord, League, Plan
from bomber.contest.stats.ratings import Record
from bomber.contest.stats.scoreboard import Scoreboard, Tally
from bomber.contest.store import database
from bomber.contest.store.database import FILE_NAME, Store, as_json
from bomber.entries.preparation import runnable_bot
from bomber.errors import InputError
from bomber.match.spec import BotSpec
from bomber.text import as_utf8

_decode_version = msgspec.json.Decoder(Version).decode
_decode_tally = msgspec.json.Decoder(Tally).decode
_CONDITIONS = {"all": "1", "lost": "own.lost", "faulted": "own.faulted"}


class Point(NamedTuple):
    """A version's rating at one time."""

    games: int  # its own
    league_games: int
    time: int  # in seconds since 1970
    rating: float


class LeagueStore:
    def __init__(self, store: Store) -> None:
        self.store, self.directory = store, store.directory
        self._execute = store.database.execute
        if store.is_empty():
            raise _no_league(store.directory)
        self.read_plan()

    def read_plan(self) -> None:
        """Set `plan`, which has no entrants. Another process may have changed its limits."""
        plan = self.store.plan()
        if not isinstance(plan.format, League):
            raise InputError(f"{self.directory}: holds a match or a tournament, not a league")
        self.format: League = plan.format
        if not self.store.has_safe_defaults and not self.format.live:
            limits = replace(plan.limits, sandbox=True, freeze=plan.limits.freeze or None)
            plan = replace(plan, limits=limits)
        self.plan = plan

    def replace_plan(self, plan: Plan) -> None:
        """Call it within a transaction."""
        database.upgrade(self.store.database)
        self.store.replace_plan(plan)
        self.plan = plan

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._execute("BEGIN IMMEDIATE")
        with self.store.database:
            yield

    def changes_by_others(self) -> int:
        """Differs from the last call's if another process has written since."""
        return int(self._execute("PRAGMA data_version").fetchone()[0])

    def stamp(self) -> object:
        """Equal for two readings only if the league is the same in both."""
        parts = "* FROM totals", "about FROM versions", "count(*) FROM history"
        return [self._execute(f"SELECT {part}").fetchall() for part in parts]

    # Entrants.

    def roster(self) -> Roster:
        rows = self._execute("SELECT about FROM versions ORDER BY number")
        return Roster([_decode_version(about) for (about,) in rows])

    def log(self, number: int) -> str:
        return str(
            self._execute("SELECT log FROM versions WHERE number = ?", (number,)).fetchone()[0]
        )

    def add_version(self, version: Version, log: Sequence[str] = ()) -> Version:
        """It gets the next version number of its name, and a good one replaces the last."""
        with self.transaction():
            roster = self.roster()
            if len(roster.versions) >= MOST_VERSIONS:
                raise InputError(f"{self.directory}: has the limit of {MOST_VERSIONS:,} versions")
            earlier = roster.by_name.get(version.name, [])
            for number in set(earlier) & set(roster.current) if version.bot else ():
                self.change(roster, number, state="replaced")
            version = replace(version, version=len(earlier) + 1)
            text = as_utf8("".join(f"{line}\n" for line in log))
            row = len(roster.versions), as_json(version), text
            self._execute("INSERT INTO versions VALUES (?, ?, ?)", row)
        return version

    def retire(self, name: str) -> bool:
        """Whether it was playing."""
        with self.transaction():
            roster = self.roster()
            playing = set(roster.numbers_of(name)) & set(roster.due)
            for number in playing:
                self.change(roster, number, state="retired", may_anchor=self.has_played(number))
        return bool(playing)

    def change(self, roster: Roster, number: int, **fields: object) -> None:
        about = as_json(replace(roster.versions[number], **fields))
        self._execute("UPDATE versions SET about = ? WHERE number = ?", (about, number))

    # Games.

    def board(self, roster: Roster) -> Scoreboard:
        """Its plan has every version as an entrant."""
        board = Scoreboard(replace(self.plan, entrants=tuple(map(self.bot, roster.versions))))
        records, tallies = board.records, board.tallies
        try:
            [(board.scored, board.failed)] = self._execute("SELECT * FROM totals")
            for number, tally in self._execute("SELECT * FROM tallies"):
                tallies[number] = _decode_tally(tally)
            for first, second, losses, draws, wins in self._execute("SELECT * FROM pairs"):
                records[first][second] = Record(losses, draws, wins)
                records[second][first] = Record(wins, draws, losses)
        except (IndexError, TypeError, ValueError):
            raise InputError(f"{self.directory / FILE_NAME}: damaged: its totals") from None
        return board

    def bot(self, version: Version) -> BotSpec:
        bot = version.bot or BotSpec("", "", ())
        cwd = bot.cwd and str(self.directory / bot.cwd)
        return runnable_bot(replace(bot, name=version.label, cwd=cwd))

    def last_number(self) -> int:
        """Of all games, played or pending."""
        tables = "games", "pending"
        return max(self._execute(f"SELECT max(number) FROM {t}").fetchone()[0] or 0 for t in tables)

    def pending(self) -> list[Fixture]:
        """The games of sets that were chosen and are not yet played."""
        rows = self._execute("SELECT fixture FROM pending ORDER BY number")
        return [msgspec.json.decode(fixture, type=Fixture) for (fixture,) in rows]

    def add_pending(self, fixtures: Iterable[Fixture]) -> None:
        with self.transaction():
            for fixture in fixtures:
                self._execute(
                    "INSERT INTO pending VALUES (?, ?)", (fixture.number, as_json(fixture))
                )

    def drop_pending(self, number: int) -> None:
        self._execute("DELETE FROM pending WHERE number = ?", (number,))

    def keep(self, game: GameRecord, board: Scoreboard) -> None:
        """Call it within a transaction, once the game is on the board."""
        number, entrants = game.fixture.number, game.fixture.entrants
        self.store.add(game)
        self.drop_pending(number)
        self._execute("UPDATE totals SET scored = ?, failed = ?", (board.scored, board.failed))
        players = game.result.players if game.result else ()
        for seat, entrant in enumerate(entrants):
            lost = not game.error and players[seat].rank > min(each.rank for each in players)
            faulted = not players or players[seat].status != "ok"
            self._execute("INSERT INTO seats VALUES (?, ?, ?, ?)", (entrant, number, lost, faulted))
            tally = as_json(board.tallies[entrant])
            self._execute("REPLACE INTO tallies VALUES (?, ?)", (entrant, tally))
        for first, second in combinations(sorted(entrants), 2):
            if record := board.records[first].get(second):
                row = first, second, record.losses, record.draws, record.wins
                self._execute("REPLACE INTO pairs VALUES (?, ?, ?, ?, ?)", row)

    def has_played(self, number: int) -> bool:
        return bool([*self.games_of([number], limit=1)])

    def games_of(
        self, entrants: Sequence[int], kind: str = "all", before: int = 0, limit: int = -1
    ) -> Iterator[GameRecord]:
        """Those of none, one or two versions, the newest first. `kind` is for the first.

        It is `all`, `lost` or `faulted`.
        """
        query, values = "SELECT * FROM games WHERE number < ? ORDER BY number", [*entrants]
        if entrants:
            rival = "JOIN seats AS rival ON rival.game = own.game AND rival.version = ?"
            values.reverse()
            query = f"""
                SELECT games.* FROM seats AS own {rival * (len(entrants) - 1)}
                JOIN games ON number = own.game
                WHERE own.version = ? AND {_CONDITIONS[kind]} AND own.game < ? ORDER BY own.game"""
        rows = self._execute(f"{query} DESC LIMIT ?", (*values, before or 2**62, limit))
        return map(database.game_in, rows)

    # Ratings over time.

    def history(self, number: int) -> list[Point]:
        query = "SELECT games, league_games, time, rating FROM history WHERE version = ?"
        return [Point(*row) for row in self._execute(f"{query} ORDER BY games", (number,))]

    def last_points(self) -> dict[int, int]:
        """How many games each version had at its latest point."""
        return dict(self._execute("SELECT version, max(games) FROM history GROUP BY version"))

    def add_points(self, points: Iterable[tuple[int, int, float]], league_games: int) -> None:
        """Each is a version, its games and its rating."""
        now = int(time.time())
        with self.transaction():
            for number, games, rating in points:
                row = number, games, league_games, now, round(rating, 1)
                self._execute("REPLACE INTO history VALUES (?, ?, ?, ?, ?)", row)


def create(store: Store, plan: Plan) -> None:
    # With a write-ahead log, `add` and readers get on beside a run.
    store.database.execute("PRAGMA journal_mode = WAL")
    store.database.execute("BEGIN IMMEDIATE")
    with store.database:
        database.upgrade(store.database)
        store.replace_plan(plan)
        store.database.execute("INSERT INTO totals VALUES (0, 0)")


@contextmanager
def reading(directory: Path) -> Iterator[LeagueStore]:
    """One snapshot of a league, which a run may be writing."""
    _check_exists(directory)
    with database.reading(directory) as store:
        yield LeagueStore(store)


@contextmanager
def editing(directory: Path) -> Iterator[LeagueStore]:
    _check_exists(directory)
    with database.connected(directory.absolute()) as store:
        yield LeagueStore(store)


def is_league(directory: Path) -> bool:
    with database.reading(directory) as store:
        return isinstance(store.plan().format, League)


def _check_exists(directory: Path) -> None:
    if not (directory / FILE_NAME).is_file():
        raise _no_league(directory)


def _no_league(directory: Path) -> InputError:
    return InputError(f"{directory}: no league here; `bomber league init` makes one")
