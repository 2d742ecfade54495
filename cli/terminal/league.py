"""A league's standings and entrants, for a person to read."""

import time
from collections.abc import Iterable

import click

from bomber.cli.terminal.tables import figure, print_table
from bomber.contest.league.summary import LeagueSummary, VersionStanding, absentees
from bomber.text import printable, printable_lines

_FIGURES = "Elo", "+/- 95%", "In field", "Games", "Won", "Drawn", "Lost", "Faults"


def print_league(summary: LeagueSummary) -> None:
    print_table(
        ["#", "Name", "Version", *_FIGURES],
        ([row.rank, row.name, row.version, *_figures(row)] for row in summary.standings),
    )
    lines = [f"Games: {summary.games:,}"]
    if summary.failed:
        lines.append(f"Games scored for nobody: {summary.failed:,}")
    if summary.anchor:
        lines.append(f"The anchor is {summary.anchor}, at 0.")
    latest = {row.name: row for row in summary.versions}.values()
    lines += [
        f"{row.name}: version {row.version} failed: {row.failure}" for row in latest if row.failure
    ]
    lines += [f"{row.name}: held back by the limits" for row in summary.standings if row.held_back]
    absent = absentees(summary.versions)
    lines += [f"{row.name}: retired" for row in absent if row.state == "retired"]
    click.echo("\n".join(map(printable, lines)))


def print_entrant(versions: Iterable[tuple[VersionStanding, str]]) -> None:
    """Each version comes with its build log."""
    rows, logs = zip(*versions, strict=True)
    print_table(
        ["Version", "State", "Added", *_FIGURES],
        (
            [
                row.version,
                row.state,
                time.strftime("%Y-%m-%d %H:%M", time.localtime(row.added)),
                *_figures(row),
            ]
            for row in rows
        ),
    )
    for row, log in zip(rows, logs, strict=True):
        if row.first_fault:
            click.echo(printable(f"First fault of version {row.version}, {row.first_fault}"))
        if log:
            click.echo(printable_lines(f"Version {row.version}:\n{log}"))


def _figures(row: VersionStanding) -> list[object]:
    ratings = (figure(each, ".1f") for each in (row.rating, row.error95, row.field_error95))
    return [*ratings, row.games, row.wins, row.draws, row.losses, sum(row.faults.values())]
