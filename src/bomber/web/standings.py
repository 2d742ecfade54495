"""The site of a match's or tournament's directory, which may still be filling."""

from itertools import takewhile
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bomber.contest.plan import GameRecord, Sprt
from bomber.contest.stats.summary import Summary
from bomber.contest.store.failures import Failures, read_failures
from bomber.contest.store.report import RunReader
from bomber.web.site import Home, title_of
from bomber.web.stored import Reading, Results, StoreSite, page_of

_READING_SECONDS = 0.3  # at a time, so that the page of a large run shows at once


class Standings(msgspec.Struct):
    game: str
    title: str
    format: str
    entrants: list[str]
    sprt: Sprt | None
    summary: Summary
    llr_trace: list[tuple[int, float]]
    unread: int  # stored games that the figures do not yet include
    failures: Failures | None


class StandingsSite(StoreSite):
    def __init__(self, directory: Path) -> None:
        super().__init__(directory, Home("standings", title_of(directory)))
        self._reader = RunReader(self.plan)
        self._standings = Reading(self._read_standings, lambda standings: standings.unread > 0)
        self.overview()  # a damaged store is refused before anything is served

    def overview(self) -> Standings:
        return self._standings.current()

    def results(self, first: int, entrants: set[int]) -> Results[GameRecord]:
        # Games end out of order. Past the first gap, a page would skip those still in play.
        summary = self.overview().summary
        last = summary.games + summary.failed
        with self.own_store() as store:
            counted = takewhile(lambda game: game.fixture.number <= last, store.games(first))
            return page_of(game for game in counted if entrants <= {*game.fixture.entrants})

    def find(self, number: int) -> GameRecord | None:
        failures = read_failures(self.directory)
        failed = (
            game for game in (failures.games if failures else ()) if game.fixture.number == number
        )
        return super().find(number) or next(failed, None)

    def _read_standings(self) -> Standings:
        with self.own_store() as store:
            if not self._reader.still_fits(store):
                self._reader = RunReader(self.plan)
            has_read_all = self._reader.read_on(store, _READING_SECONDS)
            unread = 0 if has_read_all else store.last_number() - self._reader.board.played
        report = self._reader.report()
        plan = report.plan
        return Standings(
            plan.game.name,
            plan.game.title,
            str(plan.format.__struct_config__.tag),
            [entrant.name for entrant in plan.entrants],
            plan.sprt,
            _with_own_records(report.summary),
            list(report.llr_trace),
            unread,
            read_failures(self.directory),
        )


def _with_own_records(summary: Summary) -> Summary:
    """Another request may read on while this one is answered."""
    table = summary.crosstable.items()
    return replace(
        summary,
        crosstable={
            name: {other: replace(record) for other, record in row.items()} for name, row in table
        },
    )
