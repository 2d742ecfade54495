"""A run's summary, for a person to read."""

import sys
from collections.abc import Iterable, Sequence

import click
from rich.cells import cell_len

from bomber.contest.plan import Plan
from bomber.contest.stats.summary import PairSummary, SprtSummary, Summary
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
        f"{summary.losses} lost ({figure(score, '.1%')})",
        f"Elo          {figure(summary.elo, '+.1f')} +/- {figure(summary.error95, '.1f')} (95%)",
        f"LOS          {figure(summary.los, '.1%')}",
        f"Pentanomial  {summary.pentanomial}",
    ]
    scores = {row.name: row.mean_score for row in summary.standings}
    if any(score is not None for score in scores.values()):
        own, other = (figure(scores[entrant.name], ".6g") for entrant in plan.entrants)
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
    print_table(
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
                figure(row.rating, ".1f"),
                figure(row.error95, ".1f"),
                *(figure(row.mean_score, ".6g") for _ in scores),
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

    print_table(
        ["", "Name", *map(str, range(1, len(names) + 1))],
        ([n, name, *(cell(name, other) for other in names)] for n, name in enumerate(names, 1)),
    )


def _print_conduct(summary: Summary) -> None:
    print_table(
        ["Name", "Mean ms", "Longest ms", "Missed", "Faults"],
        (
            [
                row.name,
                figure(row.mean_think_ms, ".1f"),
                figure(row.longest_think_ms, ".1f"),
                row.missed,
                ", ".join(f"{count} {status}" for status, count in row.faults.items()) or "none",
            ]
            for row in summary.standings
        ),
    )
    for row in summary.standings:
        if row.first_fault:
            click.echo(printable(f"First fault of {row.name}, {row.first_fault}"))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As wide as it needs. rich's own tables would take a second for a thousand rows."""
    texts = [list(headers), *([printable(str(cell)).expandtabs(1) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]

    def padded(text: str, header: str, width: int) -> str:
        gap = " " * (width - cell_len(text))
        return text + gap if header in ("Name", "State") else gap + text

    lines = ["  ".join(map(padded, row, headers, widths)) for row in texts]
    rule = "─" if (sys.stdout.encoding or "").lower().startswith("utf") else "-"
    lines.insert(1, rule * cell_len(lines[0]))
    click.echo("\n".join(lines) + "\n")


def _points(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def figure(value: float | None, style: str) -> str:
    return "n/a" if value is None else format(value, style)
