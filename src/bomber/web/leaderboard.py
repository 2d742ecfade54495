"""The site of a league: its leaderboard, and a page for each version of each entrant."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from bomber.contest.league.roster import Roster
from bomber.contest.league.store import LeagueStore, Point, reading
from bomber.contest.league.summary import VersionStanding, absentees, ranked, version_standings
from bomber.contest.plan import GameRecord
from bomber.contest.stats.ratings import Record
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.web.site import Home, title_of
from bomber.web.stored import PAGE_GAMES, Reading, Results, StoreSite, page_of

_CROSSED = 40  # entrants; the cross table grows with their square
_PLOTTED = 6


class Leaderboard(msgspec.Struct):
    title: str
    games: int
    failed: int
    anchor: int | None
    labels: list[str]  # of all versions
    standings: list[VersionStanding]
    absentees: list[VersionStanding]
    crosstable: list[list[Record | None]]  # of the first standings
    histories: list[list[Point]]  # likewise


class Rival(NamedTuple):
    number: int
    rating: float | None
    record: Record


class EntrantPage(msgspec.Struct):
    versions: list[VersionStanding]  # all of the same name
    histories: list[list[Point]]
    rivals: list[Rival]  # of the version that was asked for
    log: str | None = None  # of its build; only its own export has that


class _Snapshot(NamedTuple):
    stamp: object
    roster: Roster
    board: Scoreboard
    rows: list[VersionStanding]
    leaderboard: Leaderboard


class LeagueSite(StoreSite):
    def __init__(self, directory: Path) -> None:
        super().__init__(directory, Home("league", title_of(directory)))
        self._last: _Snapshot | None = None
        self._snapshots = Reading(self._read_if_changed)
        self.overview()  # a damaged store is refused before anything is served

    def overview(self) -> Leaderboard:
        return self._snapshots.current().leaderboard

    def entrant(self, number: int) -> EntrantPage:
        snapshot = self._snapshots.current()
        if number >= len(snapshot.rows):
            raise LookupError(f"there is no entrant {number}")
        with reading(self.directory) as league:
            return _entrant_page(league, snapshot, number)

    def latest(self, kind: str, before: int, versions: Sequence[int]) -> Results[GameRecord]:
        with reading(self.directory) as league:
            return page_of(league.games_of(versions, kind, before and before + 1, PAGE_GAMES + 1))

    def roster(self) -> Roster:
        return self._snapshots.current().roster

    def entrant_pages(self) -> Iterator[EntrantPage]:
        """The page of each version, in order."""
        snapshot = self._snapshots.current()
        with reading(self.directory) as league:
            for number in range(len(snapshot.rows)):
                yield _entrant_page(league, snapshot, number)

    def _read_if_changed(self) -> _Snapshot:
        with reading(self.directory) as league:
            stamp = league.stamp()
            if not self._last or self._last.stamp != stamp:
                self._last = _read(league, stamp)
        return self._last


def _read(league: LeagueStore, stamp: object) -> _Snapshot:
    roster = league.roster()
    board = league.board(roster)
    rows = version_standings(board, roster)
    standings = ranked(rows)
    top = [row.number for row in standings[:_CROSSED]]
    leaderboard = Leaderboard(
        league.plan.game.title,
        board.scored,
        board.failed,
        roster.anchor,
        [version.label for version in roster.versions],
        standings,
        absentees(rows),
        [[board.records[own].get(other) for other in top] for own in top],
        [league.history(number) for number in top[:_PLOTTED]],
    )
    return _Snapshot(stamp, roster, board, rows, leaderboard)


def _entrant_page(league: LeagueStore, snapshot: _Snapshot, number: int) -> EntrantPage:
    rows = snapshot.rows
    numbers = snapshot.roster.by_name[rows[number].name]
    records = snapshot.board.records[number]
    rivals = [Rival(other, rows[other].rating, record) for other, record in records.items()]
    rivals.sort(key=lambda rival: -(rival.rating or 0))
    return EntrantPage([rows[each] for each in numbers], [*map(league.history, numbers)], rivals)
