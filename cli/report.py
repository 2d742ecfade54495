import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import click
import msgspec
from msgspec.structs import asdict, astuple

from bomber.cli.flags.common import DIRECTORY, json_option
from bomber.cli.terminal.output import log
from bomber.cli.terminal.report import print_findings, print_groups, view_commands
from bomber.contest.report.columns import MOST_LISTED, Columns
from bomber.contest.report.seats import seat_heads, seat_rows
from bomber.contest.report.splits import Row, Splitter
from bomber.contest.store.export import csv_parts
from bomber.contest.store.opening import reading
from bomber.errors import InputError
from bomber.system.start import no_collections


@click.command()
@click.argument("directory", type=DIRECTORY, metavar="DIR")
@click.option("--by", metavar="seat|NAME", help="Split the results by seat, or by this fact.")
@click.option("--for", "name", metavar="NAME", help="Only this entrant.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the rows as CSV.")
@json_option
def report(directory: Path, by: str | None, name: str | None, as_csv: bool, as_json: bool) -> None:
    """Say where a bot loses, in a league or in the --out of a match or tournament.

    Without --by, it says which facts matter; --csv and --json then give a row for each seat of
    each game.

    \b
    Examples:
      bomber report results/
      bomber report results/ --by map
      bomber report results/ --csv > games.csv
    """
    if as_csv and as_json:
        raise click.UsageError("--csv does not go with --json")
    with reading(directory) as store:
        columns = Columns(store)
        entrants = None if name is None else _entrants_named(columns, name)
        if by is not None:
            _split(columns, by, entrants, as_csv, as_json)
            return
        if len(listed := columns.listed(entrants)) > MOST_LISTED and listed != columns.headings:
            log(f"warning: only {MOST_LISTED} facts are listed; --by takes the others too")
        heads, rows = seat_heads(listed), seat_rows(columns, listed, entrants)
        if as_csv:
            _write(csv_parts(chain([heads], rows)))
        elif as_json:
            _write(_json_lines(dict(zip(heads, row, strict=True)) for row in rows))
        else:
            print_findings(Splitter(columns), listed, entrants)


def _entrants_named(columns: Columns, name: str) -> list[int]:
    """All of an entrant's versions, or the one that is named."""
    labels = [version.label for version in columns.roster.versions]
    if name in labels and name not in columns.roster.by_name:
        return [labels.index(name)]
    if numbers := columns.roster.numbers_named(name):
        return numbers
    names = ", ".join(map(repr, list(columns.roster.by_name)[:20]))
    raise InputError(f"no entrant is named {name!r}; among them are {names}")


@no_collections()
def _split(
    columns: Columns, by: str, entrants: Sequence[int] | None, as_csv: bool, as_json: bool
) -> None:
    heading, splitter = columns.heading(by), Splitter(columns)
    rows = [row for split in splitter.splits(heading, entrants) for row in split.rows]
    if not (as_csv or as_json):
        print_groups(splitter, heading, rows)
        return
    commands = view_commands(columns.store, {game for row in rows for game in row.worst_games})
    shown = ([*map(commands.get, row.worst_games)] for row in rows)
    both = zip(rows, shown, strict=True)
    if as_json:
        _write(_json_lines(asdict(row) | {"worst_commands": own} for row, own in both))
        return
    table = (
        [*astuple(row)[:-1], " ".join(map(str, row.worst_games)), "; ".join(filter(None, own))]
        for row, own in both
    )
    _write(csv_parts(chain([[*Row.__struct_fields__, "worst_commands"]], table)))


def _json_lines(records: Iterable[object]) -> Iterator[bytes]:
    return (msgspec.json.encode(record) + b"\n" for record in records)


def _write(parts: Iterable[bytes]) -> None:
    sys.stdout.buffer.writelines(parts)
    sys.stdout.buffer.flush()
