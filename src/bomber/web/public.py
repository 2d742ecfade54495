"""The public view of a site, which is all that a visitor is served and all that an export holds.

It passes on only what it names, so a new part of a site is private until it is added here.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from functools import cached_property, lru_cache
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.listing import Results
from bomber.contest.plan import GameRecord, League
from bomber.contest.stats.counts import Count
from bomber.contest.stats.summary import Standing, public_row
from bomber.contest.store.opening import reading_league
from bomber.errors import BomberError
from bomber.replay.redaction import public_game, public_result
from bomber.web.exported_lists import OF_CONTEST, CarriedLists, carried_lists
from bomber.web.messages import ending_of
from bomber.web.overview import (
    EntrantPage,
    ListedFixture,
    ListedGame,
    Overview,
    entrant_page,
)
from bomber.web.recording import Recording, read_recording
from bomber.web.reports import Report, ReportPage, public_page
from bomber.web.site import PUBLIC_VIEW, Answers, ReplaySite, Site
from bomber.web.stored import ContestSite


def public_site(whole: Site) -> Site:
    if isinstance(whole, ContestSite):
        return PublicContest(whole)
    return _PublicReplay(whole) if isinstance(whole, ReplaySite) else _PublicSite(whole)


class _PublicSite(Site):
    def __init__(self, whole: Site) -> None:
        super().__init__(replace(whole.home, left_out=PUBLIC_VIEW), whole.game)
        self.identity = f"{whole.identity}-public"

    def explain(self, error: Exception) -> str:
        if isinstance(error, BomberError | KeyError):  # it may name a file, or quote one
            return "This cannot be read. The host's link shows why."
        return str(error)


class _PublicReplay(_PublicSite):
    def __init__(self, whole: ReplaySite) -> None:
        super().__init__(whole)
        self._path = whole.path

    def recording(self, number: int) -> Recording:
        return self._recording if number == 1 else super().recording(number)

    @cached_property
    def _recording(self) -> Recording:
        if not self._path.is_file():  # a pipe can be read only once
            raise LookupError("the replay is no longer in a file")
        return read_recording(self._path, ())


class PublicContest(_PublicSite):
    def __init__(self, whole: ContestSite) -> None:
        super().__init__(whole)
        self._whole = whole
        # The players of a live contest can read this page while a table has the same map.
        guarded = isinstance(whole.plan.format, League) and whole.plan.format.live
        self._read_recording = lru_cache(4)(
            lambda path, stamp: read_recording(path, (), self.names(), guarded=guarded)
        )

    def names(self) -> Mapping[str, str]:
        """The public name of each bot, by its name in the results."""
        return self._whole.reading().board.roster.public_labels

    def recording(self, number: int) -> Recording:
        return self._read_recording(*self._whole.stamped_replay(number))

    def overview(self) -> Overview:
        whole, names = self._whole.overview(), self.names()
        failures = whole.failures and replace(
            whole.failures, games=[listed_game(game, (), names) for game in whole.failures.games]
        )
        return replace(
            whole,
            title=public_game(self._whole.plan.game).title,
            labels=[names[label] for label in whole.labels],
            summary=replace(whole.summary, standings=_rows(whole.summary.standings, names)),
            absentees=_rows(whole.absentees, names),
            failures=failures,
        )

    def entrant(self, number: int) -> EntrantPage:
        page = self._whole.entrant(number)
        return EntrantPage(_rows(page.versions, self.names()), page.histories, page.rivals)

    def owns(self, entrant: int) -> bool:
        """Whether the reader may know the facts that this entrant's bot gave."""
        return False

    def open_report(self, entrant: int) -> Report:
        """The parts that the reader may know. Only their groups lead to games."""
        report = self._whole.public_report.get().of(entrant)
        if not self.owns(entrant):
            return report
        whole = self._whole.whole_report.get().of(entrant)
        own = [part for part in whole.parts if part.shown.source == "bot"]
        return Report(report.by_score, report.parts + own)

    def report(self, entrant: int) -> ReportPage:
        return public_page(self.open_report(entrant).page(), self.names(), self._whole.directory)

    def results(self, count: Count, start: int) -> Results[ListedGame]:
        return self._listed(self._whole.results(count, start))

    def group_results(self, count: Count, start: int, part: int, row: int) -> Results[ListedGame]:
        group = self.open_report(count.entrant or 0).group(part, row)
        return self._listed(self._whole.results(count, start, group))

    def listed(self, game: GameRecord) -> ListedGame:
        return listed_game(game, (), self.names())

    def exported(self) -> Answers:
        while (overview := self.overview()).unread:
            pass
        failures = overview.failures and replace(overview.failures, games=[])
        yield "overview", replace(overview, failures=failures)
        _, rows, board = self._whole.reading()
        reports, names = self._whole.public_report.get(), board.roster.public_labels
        for number in reports.parts:
            report = public_page(reports.of(number).page(), names, self._whole.directory)
            yield f"report/{number}", report

        def listed(game: GameRecord) -> ListedGame:
            return replace(listed_game(game, (), names), replay=None)

        yield "results", self._carried_lists(OF_CONTEST, listed, reports.of)
        if rows:
            with reading_league(self._whole.directory) as league:
                public = _rows(rows, names)
                for number in range(len(rows)):
                    page = entrant_page(league, board, rows, number)
                    versions = [public[row.number] for row in page.versions]
                    yield f"entrants/{number}", replace(page, versions=versions)

    def _carried_lists(
        self,
        chosen: Iterable[Count],
        listed: Callable[[GameRecord], ListedGame],
        report_of: Callable[[int], Report],
    ) -> CarriedLists:
        """`listed` and `report_of` must not read the contest, whose board is held meanwhile."""
        overview = self._whole.overview()
        crossed = {row.number for row in overview.summary.standings[: len(overview.crosstable)]}
        paired = range(len(overview.labels)) if self._whole.is_league else crossed
        with self._whole.listing() as listing:
            return carried_lists(listing, chosen, len(overview.labels), listed, report_of, paired)

    def _listed(self, page: Results[GameRecord]) -> Results[ListedGame]:
        return Results(list(map(self.listed, page.games)), page.amounts, page.total, page.next)


def _rows(rows: list[Standing], names: Mapping[str, str]) -> list[Standing]:
    return [public_row(row, names) for row in rows]


def listed_game(
    game: GameRecord, seats: Container[int], names: Mapping[str, str], folder: Path | None = None
) -> ListedGame:
    """A game in a list, as the owner of `seats` may know it. Its error may quote any program."""
    fixture = game.fixture
    return ListedGame(
        ListedFixture(fixture.number, fixture.entrants),
        ending_of(public_result(game.result, seats, names, folder)) if game.result else None,
        game.error and "scored for nobody",
        game.replay,
    )
