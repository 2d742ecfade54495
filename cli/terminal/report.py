"""A report, for a person to read."""

import os
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

import click

from bomber.cli.terminal.tables import print_table, score_text
from bomber.contest.report.columns import Heading
from bomber.contest.report.splits import Row, Splitter
from bomber.contest.store.database import Store
from bomber.system.programs import shell_word
from bomber.text import as_utf8, printable

_MOST_FINDINGS = 30
_MOST_LED = 8  # entrants whose worst games are listed with commands
_RULE = (
    "A group stands out if it differs from the bot's other games against the same rivals.\n"
    "Luck alone marks anything in at most 1 report of 20, however many facts there are."
)


def print_groups(splitter: Splitter, heading: Heading, rows: Sequence[Row]) -> None:
    if not rows:
        click.echo("No scored game yet.")
        return
    print_table(
        ["Name", f"By {heading.name}", *_heads(splitter)],
        ([row.name, _group(row), *_cells(splitter, row)] for row in rows),
    )
    click.echo(_RULE)
    weakest = [
        min(losing, key=lambda row: (row.stands_out != "worse", row.difference or 0))
        for _, own in groupby(rows, attrgetter("name"))
        if (losing := [row for row in own if row.worst_games])
    ]
    weakest.sort(key=lambda row: row.stands_out != "worse")
    _print_worst(splitter.columns.store, [(heading, row) for row in weakest[:_MOST_LED]])
    if len(weakest) > _MOST_LED:
        click.echo("--for NAME leads to another entrant's worst games.")


def print_findings(
    splitter: Splitter, listed: Sequence[Heading], entrants: Sequence[int] | None
) -> None:
    """Which facts matter, and what the bots' numbers add up to."""
    columns, findings, totals = splitter.columns, list[tuple[Heading, Row]](), []
    for heading in listed:
        for split in splitter.splits(heading, entrants, with_totals=True):
            marked = [row for row in split.rows if row.stands_out]
            worse = [row for row in marked if row.stands_out == "worse"]
            findings += ((heading, row) for row in worse or marked)
            if split.total is not None:
                totals.append((split.entrant, heading.name, split.total, split.mean))
    names = ", ".join(heading.name for heading in listed)
    void = columns.store.count() - len(columns.numbers)
    left_out = f", and {void:,} void ones, which are left out" if void else ""
    click.echo(f"Scored games: {len(columns.numbers):,}{left_out}\nSplit by: {names}\n")
    findings.sort(key=lambda found: found[1].games * (found[1].difference or 0))
    if shown := findings[:_MOST_FINDINGS]:
        print_table(
            ["Name", "By", "Group", *_heads(splitter)],
            ([row.name, by.name, _group(row), *_cells(splitter, row)] for by, row in shown),
        )
    if len(findings) > len(shown):
        click.echo(f"{len(findings) - len(shown):,} more stand out; --for NAME shows fewer.")
    click.echo(_RULE if shown else "No seat or fact makes more of a difference than luck could.")
    _print_worst(columns.store, shown[:1])
    click.echo()
    if totals:
        print_table(
            ["Name", "Fact", "Total", "Mean a game"],
            (
                [columns.roster.versions[entrant].label, fact, f"{total:,.12g}", _amount(mean)]
                for entrant, fact, total, mean in sorted(totals, key=lambda each: each[0])
            ),
        )
    click.echo("--by NAME gives every group of a fact, and --csv every game.")


def view_commands(store: Store, games: Iterable[int]) -> dict[int, str]:
    """The command that shows each of those games that has a replay."""
    # With `./`, a folder's name is never taken for a flag.
    folder = as_utf8(os.path.join("." * str(store.directory).startswith("-"), store.directory, ""))
    replays = store.replays_of(games).items()
    return {game: f"bomber view {shell_word(folder + replay)}" for game, replay in replays}


def _print_worst(store: Store, found: Sequence[tuple[Heading, Row]]) -> None:
    commands = view_commands(store, (game for _, row in found for game in row.worst_games))
    for heading, row in found:
        if commands.keys() & row.worst_games:
            where = f"{heading.name} is {_group(row)}"
            click.echo("\n" + printable(f"The worst games of {row.name} where {where}:"))
            for game in row.worst_games:
                click.echo(printable(f"  game {game}: {commands.get(game, 'no replay is kept')}"))


def _heads(splitter: Splitter) -> list[str]:
    columns = splitter.columns
    return [
        "Games",
        *(("Won", "Drawn", "Lost", "Win rate (95%)") if columns.plan.seats > 1 else ()),
        *(("Mean score",) if columns.has_scores else ()),
        "Stands out",
        "Worst games",
    ]


def _cells(splitter: Splitter, row: Row) -> list[object]:
    cells: list[object] = [row.games]
    if row.win_rate is not None:
        rate = f"{row.win_rate:.1%} ({row.win_rate_low95:.1%} to {row.win_rate_high95:.1%})"
        cells += row.wins, row.draws, row.losses, rate
    if row.mean_score is not None:
        cells.append(score_text(row.mean_score, row.score_error95))
    style = "+.3g" if splitter.by_score else "+.1%"
    verdict = f"{row.stands_out}, {row.difference:{style}}" if row.stands_out else ""
    return [*cells, verdict, " ".join(map(str, row.worst_games))]


def _group(row: Row) -> object:
    return "(none)" if row.group is None else row.group


def _amount(number: float | None) -> str:
    return "n/a" if number is None else f"{number:,.12g}"
