"""A league's part of the store: its roster, and totals that spare a reader adding up its games."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bomber.contest.fingerprints import Digests
from bomber.contest.plan import Fixture, GameRecord, League, Plan
from bomber.contest.roster import MOST_VERSIONS, Roster, Version
from bomber.contest.stats.counts import Count
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.sets import PlayedSet, TableSoFar, seating_of
from bomber.contest.store.database import FILE_NAME, Store, as_json, game_in, plan_in
from bomber.contest.store.totals import StoredTotals
from bomber.entries.recipe import runnable_bot
from bomber.errors import InputError
from bomber.match.spec import BotSpec
from bomber.text import as_utf8

_decode_version = msgspec.json.Decoder(Version).decode


class RevisedError(BaseException):
    """The league has a new game or clock, so what its run was doing no longer counts.

    Like Ctrl-C, it passes every handler that would blame a failure on a bot or an upload.
    """


class Point(NamedTuple):
    """A version's rating at one time."""

    games: int  # its own
    league_games: int
    time: int  # in seconds since 1970
    rating: float


class LeagueStore(Store):
    """Its plan has no entrants: they are the versions of its roster."""

    def __init__(self, directory: Path, database: sqlite3.Connection, plan: Plan) -> None:
        super().__init__(directory, database, plan)
        self._execute, self._totals = database.execute, StoredTotals(database)
        self._kept_revision: int | None = None
        self._checked_changes: int | None = None

    @property
    def format(self) -> League:
        assert isinstance(self.plan.format, League)
        return self.plan.format

    def read_plan(self) -> None:
        """Set `plan` anew, since another process may have changed its limits."""
        self.plan = plan_in(self.database)
        self._check_revision(self.plan)

    def replace_plan(self, plan: Plan) -> None:
        """Call it within a transaction."""
        if plan.game.score_range != self.plan.game.score_range:  # which the totals count
            self._totals.count_anew(plan)
        super().replace_plan(plan)

    def keep_to_revision(self) -> None:
        """Read the plan. Under any later revision, `read_plan` and transactions raise an error."""
        self._kept_revision = None
        self.read_plan()
        self._kept_revision = self.format.revision

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One that is within another is part of that."""
        if self.database.in_transaction:
            yield
            return
        with super().transaction():
            if self._kept_revision and (now := self.changes_by_others()) != self._checked_changes:
                self._check_revision(plan_in(self.database))
                self._checked_changes = now
            yield

    def _check_revision(self, plan: Plan) -> None:
        assert isinstance(plan.format, League)
        if self._kept_revision not in (None, plan.format.revision):
            raise RevisedError

    def changes_by_others(self) -> int:
        """Differs from the last call's if another process has written since."""
        return int(self._execute("PRAGMA data_version").fetchone()[0])

    def stamp(self) -> object:
        """Equal for two readings only if the league is the same in both."""
        parts = "* FROM totals", "* FROM run", "about FROM versions", "count(*) FROM history"
        return [self._execute(f"SELECT {part}").fetchall() for part in parts]

    # Entrants.

    def roster(self) -> Roster:
        rows = self._execute("SELECT about FROM versions ORDER BY number")
        return Roster([_decode_version(about) for (about,) in rows])

    def log(self, number: int) -> str:
        return str(
            self._execute("SELECT log FROM versions WHERE number = ?", (number,)).fetchone()[0]
        )

    def add_version(
        self, version: Version, log: Sequence[str] = (), files: Digests | None = None
    ) -> Version:
        """Store it as the next version of its name. A good one replaces the last."""
        with self.transaction():
            roster = self.roster()
            if len(roster.versions) >= MOST_VERSIONS:
                raise InputError(f"{self.directory}: has the limit of {MOST_VERSIONS:,} versions")
            earlier = roster.by_name.get(version.name, [])
            for number in set(earlier) & set(roster.current) if version.bot else ():
                self.change(roster, number, state="replaced")
            is_baseline = version.is_baseline or roster.is_baseline(version.name)
            version = replace(version, version=len(earlier) + 1, is_baseline=is_baseline)
            text = as_utf8("".join(f"{line}\n" for line in log))
            row = len(roster.versions), as_json(version), text
            self._execute("INSERT INTO versions VALUES (?, ?, ?)", row)
            if files:
                self.save_fingerprint(len(roster.versions), files)
        return version

    def retire(self, name: str) -> bool:
        """Give an entrant no more games. Returns whether it was playing."""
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

    def board(self) -> Scoreboard:
        roster = self.roster()
        plan = replace(self.plan, entrants=tuple(map(self.bot, roster.versions)))
        try:
            self._totals.fill(board := Scoreboard(plan, roster, counts_sets=False))
        except (IndexError, TypeError, ValueError):
            raise InputError(f"{self.directory / FILE_NAME}: damaged: its totals") from None
        return board

    def board_for(self, count: Count) -> Scoreboard:
        return self._totals.board_for(self.plan, count)

    def bot(self, version: Version) -> BotSpec:
        bot = version.bot or BotSpec("", "", ())
        cwd = bot.cwd and str(self.directory / bot.cwd)
        return runnable_bot(replace(bot, name=version.label, cwd=cwd))

    def last_number(self) -> int:
        """Of all games, played or pending, in any revision."""
        pending = self._value("SELECT coalesce(max(number), 0) FROM pending")
        return max(super().last_number(), pending, self.format.earlier_games)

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

    def add_game(self, game: GameRecord) -> tuple[PlayedSet, TableSoFar | None] | None:
        """Store the game and, in the same transaction, add it to the totals.

        If it completes a set, this returns what a board's `sets` must be given.
        """
        number, execute = game.fixture.number, self._execute
        with self.transaction():
            if execute("DELETE FROM games WHERE number = ? AND result IS NULL", (number,)).rowcount:
                self._totals.forget_failure(game.fixture.entrants)
            self.add(game)
            self.drop_pending(number)
            self._totals.add_game(self.plan, game)
            for seat, entrant in enumerate(game.fixture.entrants):
                faulted = not game.result or game.result.players[seat].status != "ok"
                execute("REPLACE INTO seats VALUES (?, ?, 0, ?)", (entrant, number, faulted))
            games = self.whole_set(self.plan.first_of_set(game.fixture))
            return self._totals.add_set(self.plan, games) if games else None

    def play_failures_again(self, has_game_changed: bool) -> int:
        """Make the games that the game failed in pending, where all their entrants still play.

        Each stays void until it is played.
        """
        with self.transaction():
            due = set(self.roster().playing)
            blamed = self.blamed_games() if has_game_changed else []
            if blamed := [game for game in blamed if due.issuperset(game.fixture.entrants)]:
                self.make_void(blamed)
                self._totals.count_anew(self.plan)
            failed = map(game_in, self._execute("SELECT * FROM games WHERE result IS NULL"))
            fixtures = [game.fixture for game in failed if due.issuperset(game.fixture.entrants)]
            rows = [(fixture.number, as_json(fixture)) for fixture in fixtures]
            self.database.executemany("REPLACE INTO pending VALUES (?, ?)", rows)
        return len(fixtures)

    def forget_games(self) -> None:
        """Start new ratings. Call it within a transaction."""
        for table in "games", "pending", "seats", "tallies", "history":
            self._execute(f"DELETE FROM {table}")
        self._totals.count_anew(self.plan)

    def latest_games(self, count: int) -> set[int]:
        """The numbers of each version's last so many games, and of as many with its faults."""
        return {
            game
            for version in range(self._value("SELECT count(*) FROM versions"))
            for condition in ("1", "faulted")
            for (game,) in self._execute(
                f"""SELECT game FROM seats WHERE version = ? AND {condition}
                    ORDER BY game DESC LIMIT ?""",
                (version, count),
            )
        }

    def forget_replays(self, numbers: Iterable[int]) -> None:
        with self.transaction():
            for number in numbers:
                self._execute("UPDATE games SET replay = NULL WHERE number = ?", (number,))

    def has_played(self, number: int) -> bool:
        return bool(self._execute("SELECT 1 FROM seats WHERE version = ?", (number,)).fetchone())

    def games_of(self, version: int) -> Iterator[GameRecord]:
        query = "SELECT games.* FROM seats JOIN games ON number = game WHERE version = ?"
        return map(game_in, self._execute(query, (version,)))

    def rated_set(self, seating: tuple[int, ...]) -> int | None:
        """As `Scoreboard.rated_set`. The sets are all alike, so the earliest stands for them."""
        if not ((table := self._totals.table(seating)) and table.repeats):
            return None
        # The newest version has had the fewest games before this table's first.
        query = """SELECT round FROM seats AS own JOIN games ON number = own.game
            WHERE own.version = ?1 AND EXISTS (SELECT 1 FROM seats
                WHERE version = ?2 AND game BETWEEN own.game - ?3 AND own.game + ?3)
            ORDER BY own.game"""
        for (first,) in self._execute(query, (max(seating), min(seating), self.plan.set_size - 1)):
            if (games := self.whole_set(first)) and seating_of(games) == seating:
                return int(first)
        return None

    def _may_have_played(self, numbers: range, entrant: int | None) -> set[int]:
        if entrant is None:
            return set(numbers)
        query = "SELECT game FROM seats WHERE version = ? AND game BETWEEN ? AND ?"
        return {game for (game,) in self._execute(query, (entrant, numbers[0], numbers[-1]))}

    # Ratings over time.

    def history(self, number: int) -> list[Point]:
        query = """SELECT games, league_games, time, rating FROM history
            WHERE version = ? AND ranked_by = ? ORDER BY games"""
        return [Point(*row) for row in self._execute(query, (number, self.plan.ranked_by))]

    def last_points(self) -> dict[int, int]:
        """How many games each version had at its latest point."""
        query = "SELECT version, max(games) FROM history WHERE ranked_by = ? GROUP BY version"
        return dict(self._execute(query, (self.plan.ranked_by,)))

    def add_points(self, points: Iterable[tuple[int, int, float]], board: Scoreboard) -> None:
        """Each is a version, its games and its rating."""
        now = int(time.time())
        with self.transaction():
            for number, games, rating in points:
                row = number, games, board.scored, now, float(f"{rating:.5g}"), board.plan.ranked_by
                self._execute("REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?)", row)
