"""The site of a contest's directory, whose store may still be filling."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from msgspec.structs import replace

from bomber.contest.listing import Listing, Results
from bomber.contest.plan import GameRecord, League, Series
from bomber.contest.report.groups import Group
from bomber.contest.stats.counts import KINDS, Count
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import Standing
from bomber.contest.store.database import Store
from bomber.contest.store.failures import read_failures
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import reading
from bomber.contest.store.report import BoardReader
from bomber.system.disks import file_stamp
from bomber.web.latest import USUAL_REST, Latest
from bomber.web.overview import EntrantPage, Overview, entrant_page, overview_of
from bomber.web.recording import Recording, read_recording
from bomber.web.reports import ReportPage, Reports, read_report
from bomber.web.site import Home, Site, title_of

_READING_SECONDS = 0.3  # at a time, so that the page of a large run shows at once
_PAGE_GAMES = 50
_SEARCH_SECONDS = 0.03  # for one part of a list, which may then be short though more follow
_REST = 4  # times as long as the last reading took, so that the run keeps its cores


class Reading(NamedTuple):
    overview: Overview
    rows: list[Standing]
    board: Scoreboard


class ContestSite(Site):
    """With `patience`, nobody waits more seconds than that for new ratings."""

    def __init__(self, directory: Path, patience: float | None = None) -> None:
        with reading(directory) as store:
            self.plan = store.plan
        super().__init__(Home("contest", title_of(directory)), self.plan.game)
        self.directory, self.is_league = directory, isinstance(self.plan.format, League)
        # A match's bots are its author's, though one that was named by a path has a folder.
        others = () if isinstance(self.plan.format, Series) else self.plan.entrants
        self.has_hand_ins = self.is_league or any(bot.cwd for bot in others)
        self._first: GameRecord | None = None
        self._reader = BoardReader()
        # A league's totals are read with each list. Any other board grows in place.
        self._board_lock = nullcontext() if self.is_league else Lock()
        self._last: Reading | None = None
        rest = _REST if patience is None else USUAL_REST
        self._latest = Latest(
            self._read, patience, lambda last: 0 if last.overview.unread else rest
        )
        # A resumed run may write a game's replay again, so the file's stamp is part of the key.
        self._read_recording = lru_cache(4)(lambda path, stamp: read_recording(path))
        self.public_report = Latest(lambda: self._read_report(is_public=True))
        self.whole_report = Latest(lambda: self._read_report(is_public=False))
        self.reading()  # a damaged store is refused before anything is served

    def reading(self) -> Reading:
        """The contest as it stands. It is read again when it is asked for, but not too often."""
        return self._latest.get()

    def _read(self) -> Reading:
        with self._board_lock, self._own_store() as store:
            unread, board = self._reader.read_on(store, _READING_SECONDS), self._reader.board
            # A league gets a new board whenever it changes, and its ratings are slow to fit.
            if not (self._last and self.is_league and self._last.board is board):
                self._last = Reading(*overview_of(board, store, unread), board)
        return self._last

    def overview(self) -> Overview:
        return self.reading().overview

    def results(self, count: Count, start: int, group: Group | None = None) -> Results[GameRecord]:
        if count.kind not in KINDS:
            raise LookupError("there is no such list of games")
        with self.listing(count) as listing:
            return listing.find(count, _PAGE_GAMES, start, _SEARCH_SECONDS, group)

    def group_results(self, count: Count, start: int, part: int, row: int) -> Results[GameRecord]:
        report = self.whole_report.get().of(count.entrant or 0)
        return self.results(count, start, report.group(part, row))

    @contextmanager
    def listing(self, count: Count | None = None) -> Iterator[Listing]:
        """For one count, or else for any."""
        if not self.is_league:
            self.reading()
        with self._board_lock, self._own_store() as store:
            if not isinstance(store, LeagueStore):
                board = self._reader.board
            else:
                board = store.board_for(count) if count else store.board()
            if count and count.entrant is not None and count.entrant >= len(board.tallies):
                raise LookupError(f"there is no entrant {count.entrant}")
            yield Listing(store, board)

    def entrant(self, number: int) -> EntrantPage:
        _, rows, board = self.reading()
        if number >= len(rows):
            raise LookupError(f"there is no entrant {number}")
        with self._own_league() as league:
            return replace(entrant_page(league, board, rows, number), log=league.log(number))

    def report(self, entrant: int) -> ReportPage:
        return self.whole_report.get().of(entrant).page()

    def _read_report(self, is_public: bool) -> Reports:
        with self._own_store() as store:
            return read_report(store, is_public)

    def is_same_run(self) -> bool:
        with reading(self.directory) as store:
            # Games end out of order, so the first that was seen is looked up by its number.
            first = next(store.games(self._first.fixture.number if self._first else 1, 1), None)
            self._first = self._first or first
            return store.plan == self.plan and first == self._first

    def recording(self, number: int) -> Recording:
        return self._read_recording(*self.stamped_replay(number))

    def stamped_replay(self, number: int) -> tuple[Path, object]:
        """A game's replay, with a value that changes when the file does."""
        path = self.replay_of(self.game_of(number))
        try:
            status = path.stat()
        except OSError as error:
            raise LookupError(f"the replay of game {number}: {error.strerror}") from None
        return path, file_stamp(status)

    def replay_of(self, game: GameRecord) -> Path:
        number = game.fixture.number
        if not game.replay:
            raise LookupError(f"game {number} has no replay")
        path = (self.directory / game.replay).resolve()
        if not path.is_relative_to(self.directory.resolve()):
            raise LookupError(f"the replay of game {number} lies outside the run's directory")
        return path

    def game_of(self, number: int) -> GameRecord:
        with self._own_store() as store:
            games = list(store.games(number, 1))
        if failures := read_failures(self.directory):
            games += failures.games
        for game in games:
            if game.fixture.number == number:
                return game
        raise LookupError(f"there is no game {number}")

    @contextmanager
    def _own_store(self) -> Iterator[Store]:
        """A snapshot of the store, unless another run has replaced it, which may be private."""
        with reading(self.directory) as store:
            if store.plan != self.plan:
                raise LookupError("another run has taken this one's place")
            yield store

    @contextmanager
    def _own_league(self) -> Iterator[LeagueStore]:
        with self._own_store() as store:
            if not isinstance(store, LeagueStore):
                raise LookupError("there is no league here")
            yield store
