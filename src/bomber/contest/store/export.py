"""The standings and the cross table as files, for scripts and spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from bomber.contest.stats.public import public_summary
from bomber.contest.stats.summary import Standing, Summary
from bomber.errors import BomberError
from bomber.replay.redaction import public_names


def export(summary: Summary, entrants: Sequence[str], directory: Path) -> None:
    """The JSON is as `--json` prints it. The CSV files are fit to publish."""
    public = public_summary(summary, public_names(entrants))
    try:
        (directory / "summary.json").write_bytes(msgspec.json.encode(summary) + b"\n")
        _write_csv(directory / "standings.csv", standings_rows(public))
        _write_csv(directory / "crosstable.csv", _crosstable(public))
    except OSError as error:
        raise BomberError(f"{directory}: cannot write the standings: {error.strerror}") from None


def standings_rows(summary: Summary) -> Iterator[Iterable[object]]:
    yield Standing.__struct_fields__
    for standing in summary.standings:
        cells = msgspec.structs.asdict(standing)
        yield (cells | {"faults": sum(standing.faults.values())}).values()


def _crosstable(summary: Summary) -> Iterator[Iterable[object]]:
    names = [standing.name for standing in summary.standings]
    yield ["name", *names]
    for name in names:
        row = summary.crosstable[name]
        yield [name, *(row[other].points if other in row else None for other in names)]


def _write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_text(rows))


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: object) -> object:
    """A spreadsheet would take `=A1` for a formula, `007` for a number and `3-4` for a date."""
    return f"'{cell}" if isinstance(cell, str) and not cell[:1].isalpha() else cell
