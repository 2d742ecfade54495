"""The standings and the cross table as files, for scripts and spreadsheets."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from bomber.contest.stats.summary import LeagueSummary, Summary, absentees, public_row, shown_rank
from bomber.errors import BomberError

_COLUMNS = (
    *("rank", "name", "points", "games", "wins", "draws", "losses", "byes", "rating", "error95"),
    *("faults", "first_fault", "missed", "mean_think_ms", "longest_think_ms", "mean_score"),
    *("score_error95", "void", "repeats", "ranked_by"),
)
_LEAGUE_COLUMNS = (
    *("rank", "name", "version", "state", "rating", "error95", "field_error95"),
    *("points", "games", "wins", "draws", "losses", "faults", "missed", "failed_version"),
    *("held_back", "mean_score", "score_error95", "void", "repeats", "ranked_by"),
)
# Where a cell may start, if a semicolon or a tab separates them, and would then be a formula.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[-=+@\uff0b\uff0d\uff1d\uff20])')


def export(summary: Summary, names: Mapping[str, str], directory: Path) -> None:
    """The JSON is as `--json` prints it. The CSV files have the entrants' public `names`."""
    try:
        (directory / "summary.json").write_bytes(msgspec.json.encode(summary) + b"\n")
        (directory / "standings.csv").write_bytes(standings_csv(summary, names))
        (directory / "crosstable.csv").write_bytes(as_csv(_crosstable(summary, names)))
    except OSError as error:
        raise BomberError(f"{directory}: cannot write the standings: {error.strerror}") from None


def standings_csv(summary: Summary, names: Mapping[str, str]) -> bytes:
    """A row for each entrant, fit to publish."""
    rows, columns = summary.standings, list(_COLUMNS)
    if isinstance(summary, LeagueSummary):
        rows, columns = rows + absentees(summary.versions), list(_LEAGUE_COLUMNS)
    table: list[Iterable[object]] = [columns]
    for row in rows:
        cells = asdict(public_row(row, names))
        cells |= {"rank": shown_rank(summary, row), "faults": sum(row.faults.values())}
        cells["ranked_by"] = summary.ranked_by
        table.append([cells[column] for column in columns])
    return as_csv(table)


def _crosstable(summary: Summary, public: Mapping[str, str]) -> Iterator[Iterable[object]]:
    names = [standing.name for standing in summary.standings]
    yield ["name", *(public[name] for name in names)]
    for name in names:
        points = {other: met.points for other, met in summary.crosstable[name].items()}
        row = points if summary.score_table is None else summary.score_table[name]
        yield [public[name], *map(row.get, names)]


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    return b"".join(csv_parts(rows))


def csv_parts(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """A CSV file, a part at a time, with no cell that a spreadsheet would take for a formula."""
    yield codecs.BOM_UTF8  # Excel reads UTF-8 only after this mark
    rows = iter(rows)
    while part := list(islice(rows, 1000)):
        text = io.StringIO()
        csv.writer(text).writerows(map(_as_text, row) for row in part)
        yield text.getvalue().encode()


def _as_text(cell: object) -> object:
    return _FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
