"""A run's summary, for a person to read."""

from collections.abc import Iterable, Sequence

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bomber.arena.plan import Plan
from bomber.arena.stats.summary import PairSummary, SprtSummary, Summary
from bomber.text import printable

_CROSS_TABLE_UP_TO = 20  # entrants


def print_summary(plan: Plan, summary: Summary) -> None:
    if not isinstance(summary, PairSummary):
        _print_standings(summary)
        _print_crosstable(summary)
    _print_conduct(summary)
    if summary.failed:
        click.echo(f"Games scored for nobody: {summary.failed}")
    if isinstance(summary, PairSummary):
        _print_pairs(plan, summary)


def _print_pairs(plan: Plan, summary: PairSummary) -> None:
    first, second = (printable(entrant.name) for entrant in plan.entrants)
    score = (summary.wins + summary.draws / 2) / summary.games if summary.games else None
    lines = [
        f"{first} against {second}",
        f"Games        {summary.games}: {summary.wins} won, {summary.draws} drawn, "
        f"{summary.losses} lost ({_figure(score, '.1%')})",
        f"Elo          {_figure(summary.elo, '+.1f')} +/- {_figure(summary.error95, '.1f')} (95%)",
        f"LOS          {_figure(summary.los, '.1%')}",
        f"Pentanomial  {summary.pentanomial}",
    ]
    scores = {row.name: row.mean_score for row in summary.standings}
    if any(score is not None for score in scores.values()):
        own, other = (_figure(scores[entrant.name], ".6g") for entrant in plan.entrants)
        lines.append(f"Mean score   {own} against {other}")
    if isinstance(summary, SprtSummary) and (test := plan.sprt):
        lower, upper = summary.llr_bounds
        lines.append(
            f"SPRT         LLR {summary.llr:.2f} ({lower:.2f}, {upper:.2f}) for "
            f"[{test.elo0:g}, {test.elo1:g}] {test.model} Elo: "
            + (f"{summary.verdict} accepted" if summary.verdict else "no verdict")
        )
    click.echo("\n".join(lines))


def _print_standings(summary: Summary) -> None:
    rating = "Skill" if summary.rating_model == "openskill" else "Elo"
    scores = ["Mean score"] * any(row.mean_score is not None for row in summary.standings)
    _print_table(
        ["#", "Name", "Points", "Games", "Won", "Drawn", "Lost", rating, "+/- 95%", *scores],
        (
            [
                row.rank,
                row.name,
                _points(row.points),
                row.games,
                row.wins,
                row.draws,
                row.losses,
                _figure(row.rating, ".1f"),
                _figure(row.error95, ".1f"),
                *(_figure(row.mean_score, ".6g") for _ in scores),
            ]
            for row in summary.standings
        ),
    )


def _print_crosstable(summary: Summary) -> None:
    names = [standing.name for standing in summary.standings]
    if len(names) > _CROSS_TABLE_UP_TO:
        click.echo("The cross table is too wide to show; --json and --out have it.\n")
        return

    def cell(name: str, other: str) -> str:
        record = summary.crosstable[name].get(other)
        return f"{_points(record.points)}/{record.games}" if record else "."

    _print_table(
        ["", "Name", *map(str, range(1, len(names) + 1))],
        ([n, name, *(cell(name, other) for other in names)] for n, name in enumerate(names, 1)),
    )


def _print_conduct(summary: Summary) -> None:
    _print_table(
        ["Name", "Mean ms", "Longest ms", "Missed", "Faults"],
        (
            [
                row.name,
                _figure(row.mean_think_ms, ".1f"),
                _figure(row.longest_think_ms, ".1f"),
                row.missed,
                ", ".join(f"{count} {status}" for status, count in row.faults.items()) or "none",
            ]
            for row in summary.standings
        ),
    )
    for row in summary.standings:
        if row.first_fault:
            click.echo(printable(f"First fault of {row.name}, {row.first_fault}"))


def _print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(header, justify="left" if header == "Name" else "right")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    # As wide as it needs: squeezing a table would cut figures short.
    console = Console(width=10_000, force_terminal=False, color_system=None)
    with console.capture() as capture:
        console.print(table)
    click.echo(capture.get())


def _points(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def _figure(value: float | None, style: str) -> str:
    return "n/a" if value is None else format(value, style)
