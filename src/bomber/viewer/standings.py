"""The site of a match's or tournament's directory, which may still be filling."""

from itertools import takewhile
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bomber.arena.plan import Sprt
from bomber.arena.stats.public import public_names, public_summary
from bomber.arena.stats.summary import Summary
from bomber.arena.store.database import reading
from bomber.arena.store.report import read_report
from bomber.viewer.site import Answers, Home, title_of
from bomber.viewer.stored import Reading, Results, StoreSite, page_of


class Standings(msgspec.Struct):
    game: str
    title: str
    format: str
    entrants: list[str]
    sprt: Sprt | None
    summary: Summary
    llr_trace: list[tuple[int, float]]


class StandingsSite(StoreSite):
    def __init__(self, directory: Path) -> None:
        super().__init__(directory, Home("standings", title_of(directory)))
        self._standings = Reading(self._read_standings)
        self.overview()  # a damaged store is refused before anything is served

    def overview(self) -> Standings:
        return self._standings.current()

    def exported(self) -> Answers:
        standings = self.overview()
        names = public_names(standings.entrants)
        summary = public_summary(standings.summary, names)
        yield "overview", replace(standings, entrants=list(names.values()), summary=summary)

    def results(self, first: int, entrants: set[int]) -> Results:
        # Games end out of order. Past the first gap, a page would skip those still in play.
        summary = self.overview().summary
        last = summary.games + summary.failed
        with reading(self.directory) as store:
            counted = takewhile(lambda game: game.fixture.number <= last, store.games(first))
            return page_of(game for game in counted if entrants <= {*game.fixture.entrants})

    def _read_standings(self) -> Standings:
        report = read_report(self.directory)
        plan = report.plan
        return Standings(
            plan.game.name,
            plan.game.title,
            str(plan.format.__struct_config__.tag),
            [entrant.name for entrant in plan.entrants],
            plan.sprt,
            report.summary,
            report.llr_trace,
        )
