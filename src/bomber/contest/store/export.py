"""The standings and the cross table as files, for scripts and spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from bomber.contest.stats.summary import LeagueSummary, Summary, absentees, public_row
from bomber.errors import BomberError

_COLUMNS = (
    *("rank", "name", "points", "games", "wins", "draws", "losses", "byes", "rating", "error95"),
    *("faults", "first_fault", "missed", "mean_think_ms", "longest_think_ms", "mean_score"),
)
_LEAGUE_COLUMNS = (
    *("rank", "name", "version", "state", "rating", "error95", "field_error95"),
    *("points", "games", "wins", "draws", "losses", "faults", "missed", "failed_version"),
    "held_back",
)


def export(summary: Summary, names: Mapping[str, str], directory: Path) -> None:
    """The JSON is as `--json` prints it. The CSV files have the entrants' public `names`."""
    try:
        (directory / "summary.json").write_bytes(msgspec.json.encode(summary) + b"\n")
        (directory / "standings.csv").write_bytes(standings_csv(summary, names))
        (directory / "crosstable.csv").write_bytes(_csv(_crosstable(summary, names)))
    except OSError as error:
        raise BomberError(f"{directory}: cannot write the standings: {error.strerror}") from None


def standings_csv(summary: Summary, names: Mapping[str, str]) -> bytes:
    """A row for each entrant, fit to publish."""
    rows, columns = summary.standings, list(_COLUMNS)
    if isinstance(summary, LeagueSummary):
        ranked = [row if row.games else replace(row, rank=0) for row in rows]
        rows, columns = ranked + absentees(summary.versions), list(_LEAGUE_COLUMNS)
    table: list[Iterable[object]] = [columns]
    for row in rows:
        cells = asdict(public_row(row, names))
        cells |= {"rank": row.rank or None, "faults": sum(row.faults.values())}
        table.append([cells[column] for column in columns])
    return _csv(table)


def _crosstable(summary: Summary, public: Mapping[str, str]) -> Iterator[Iterable[object]]:
    names = [standing.name for standing in summary.standings]
    yield ["name", *(public[name] for name in names)]
    for name in names:
        row = summary.crosstable[name]
        yield [public[name], *(row[other].points if other in row else None for other in names)]


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return text.getvalue().encode()


def _as_text(cell: object) -> object:
    """A spreadsheet would take `=A1` for a formula, `007` for a number and `3-4` for a date."""
    return f"'{cell}" if isinstance(cell, str) and not cell[:1].isalpha() else cell
