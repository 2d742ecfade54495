"""What the page is sent of a report, and how much of that is fit to publish."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bomber.contest.plan import League, Plan, Series
from bomber.contest.report.columns import MOST_LISTED, Columns, Heading
from bomber.contest.report.groups import Group
from bomber.contest.report.splits import Row, Splitter
from bomber.contest.store.database import Store
from bomber.replay.host_paths import without_paths


class FactPart(msgspec.Struct):
    """One entrant's results by the seat, or by one fact."""

    name: str
    source: str  # as in a Heading
    rows: list[Row]
    replays: list[int]  # those of its worst games that have one
    total: float | None
    mean: float | None


class ReportPage(msgspec.Struct):
    by_score: bool
    parts: list[FactPart]


class Part(NamedTuple):
    shown: FactPart
    groups: list[Group]  # for each of its rows. They may hold what is private, and are never sent


class Report(NamedTuple):
    """Of one entrant."""

    by_score: bool
    parts: list[Part]

    def page(self) -> ReportPage:
        return ReportPage(self.by_score, [part.shown for part in self.parts])

    def group(self, part: int, row: int) -> Group:
        if part >= len(self.parts) or row >= len(self.parts[part].groups):
            raise LookupError("the report has no such group")
        return self.parts[part].groups[row]


class Reports(NamedTuple):
    by_score: bool
    parts: Mapping[int, list[Part]]  # by entrant

    def of(self, entrant: int) -> Report:
        return Report(self.by_score, self.parts.get(entrant, []))


def read_report(store: Store, is_public: bool) -> Reports:
    splitter, parts = Splitter(columns := Columns(store)), defaultdict[int, list[Part]](list)
    for heading in _public_headings(columns) if is_public else columns.listed():
        for split in splitter.splits(heading, with_totals=True, hides_rare=is_public):
            replays = list(store.replays_of(n for row in split.rows for n in row.worst_games))
            shown = FactPart(
                heading.name, heading.source, split.rows, replays, split.total, split.mean
            )
            parts[split.entrant].append(Part(shown, split.groups))
    return Reports(splitter.by_score, parts)


def public_page(page: ReportPage, names: Mapping[str, str], folder: Path) -> ReportPage:
    """With the entrant's public name, and without the host's paths."""

    def public(row: Row) -> Row:
        group = without_paths(row.group, folder) if isinstance(row.group, str) else row.group
        return replace(row, name=names.get(row.name, ""), group=group)

    parts = [replace(part, rows=list(map(public, part.rows))) for part in page.parts]
    return replace(page, parts=parts)


def _public_headings(columns: Columns) -> Iterator[Heading]:
    sources = ("seat",) if _has_secret_facts(columns.plan) else ("seat", "game")
    return (heading for heading in columns.headings[: 1 + MOST_LISTED] if heading.source in sources)


def _has_secret_facts(plan: Plan) -> bool:
    """A league's entrants play on, and could use what its game hides from them.

    If all games have one seed, a fact that gives it away is not a rare value.
    """
    has_one_seed = isinstance(plan.format, Series) and plan.format.game_seed is not None
    return has_one_seed or isinstance(plan.format, League)
