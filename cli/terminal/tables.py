"""A contest's summary, for a person to read."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

import click
from msgspec.structs import replace

from bomber.cli.terminal.output import shows_unicode
from bomber.contest.plan import Final, Knockout, Plan
from bomber.contest.roster import label_of
from bomber.contest.stats.beating import RULE
from bomber.contest.stats.summary import (
    FinalStanding,
    LeagueSummary,
    PairSummary,
    SprtSummary,
    Standing,
    Summary,
    absentees,
    replaced_anchor,
    shown_rank,
)
from bomber.text import columns_of, printable, printable_lines

_CROSS_TABLE_UP_TO = 20  # entrants

_COLUMNS: dict[str, Callable[[Standing], object]] = {
    "#": lambda row: row.rank or "",
    "Name": lambda row: row.name,
    "Version": lambda row: row.version,
    "State": lambda row: row.state,
    "Added": lambda row: time.strftime("%Y-%m-%d %H:%M", time.localtime(row.added)),
    "Points": lambda row: _points(row.points),
    "Games": lambda row: row.games,
    "Won": lambda row: row.wins,
    "Drawn": lambda row: row.draws,
    "Lost": lambda row: row.losses,
    "Elo": lambda row: figure(row.rating, ".1f"),
    "+/- 95%": lambda row: figure(row.error95, ".1f"),
    "+/- in field": lambda row: figure(row.field_error95, ".1f"),
    "Mean score": lambda row: score_text(row.mean_score, row.score_error95),
    "Over anchor": lambda row: score_text(row.rating, row.error95),
    "Over the field": lambda row: score_text(row.rating, row.error95),
    "Void": lambda row: row.void,
    "Repeats": lambda row: row.repeats,
    "Faults": lambda row: sum(row.faults.values()),
    "Beat": lambda row: ", ".join(row.beat) if isinstance(row, FinalStanding) else "",
}
_OUTCOMES = "Games", "Won", "Drawn", "Lost"
_RUN_FIGURES = {
    "wins": ("Points", *_OUTCOMES, "Elo", "+/- 95%"),
    "score": ("Mean score", *_OUTCOMES),
}
_LEAGUE_FIGURES = {
    "wins": ("Elo", "+/- 95%", "+/- in field", *_OUTCOMES, "Faults"),
    "score": ("Mean score", "Over anchor", *_OUTCOMES, "Faults"),
}


def print_summary(plan: Plan, summary: Summary) -> None:
    notes = list(_notes(plan, summary))
    rows = [replace(row, rank=shown_rank(summary, row) or 0) for row in summary.standings]
    if isinstance(summary, LeagueSummary):
        rows += [replace(row, name=f"{row.name} (anchor)") for row in replaced_anchor(summary)]
        _print_rows(plan, ["#", "Name", "Version", *_LEAGUE_FIGURES[plan.ranked_by]], rows)
        notes = [f"Games: {summary.games:,}", *notes, *_league_notes(summary)]
    else:
        if not isinstance(summary, PairSummary) or len(rows) > 2:
            figures = _RUN_FIGURES[plan.ranked_by]
            if plan.seats == 1 < len(rows):  # Only in this does the luck of the seeds cancel.
                figures = figures[0], "Over the field", *figures[1:]
            if isinstance(plan.format, Final):  # Baselines play more, so points do not compare.
                figures = "Version", *(each for each in figures if each != "Points"), "Beat"
            _print_rows(plan, ["#", "Name", *figures], rows)
            if plan.seats > 1:
                _print_crosstable(summary)
        _print_conduct(summary)
    for note in notes:
        click.echo(printable(note))
    if isinstance(summary, PairSummary):
        _print_pairs(plan, summary)


def print_entrant(plan: Plan, versions: Sequence[Standing], build_logs: Sequence[str]) -> None:
    _print_rows(plan, ["Version", "State", "Added", *_LEAGUE_FIGURES[plan.ranked_by]], versions)
    for row, log in zip(versions, build_logs, strict=True):
        if row.first_fault:
            click.echo(printable(f"First fault of version {row.version}, {row.first_fault}"))
        if log:
            click.echo(printable_lines(f"Version {row.version}:\n{log}"))


def _print_rows(plan: Plan, headers: list[str], rows: Sequence[Standing]) -> None:
    extras = {
        "Mean score": any(row.mean_score is not None for row in rows),
        "Void": any(row.void for row in rows),
        "Repeats": any(row.repeats for row in rows),
    }
    headers = [*headers, *(name for name, used in extras.items() if used and name not in headers)]
    if plan.seats == 1:
        headers = [header for header in headers if header not in _OUTCOMES[1:]]
    print_table(headers, ([_COLUMNS[header](row) for header in headers] for row in rows))


def _notes(plan: Plan, summary: Summary) -> Iterator[str]:
    if summary.ranked_by == "score":
        allowing = "" if plan.all_meet else ", allowing for whom each has met"
        first = "the round reached, then by " if isinstance(plan.format, Knockout) else ""
        yield f"Ranked by {first}mean score{allowing}. Each +/- is a 95% interval."
    if isinstance(plan.format, Final) and plan.format.baselines:
        yield RULE
    if summary.failed:
        yield f"Games scored for nobody: {summary.failed:,}"
    if names := [row.name for row in summary.standings if row.withheld]:
        yield f"Not ranked, since a tenth of their games or more are void: {', '.join(names)}"
    if summary.cut:
        yield f"Games cut at the limit of {plan.max_turns:,} turns: {summary.cut:,}"
    if summary.repeats:
        yield (
            f"Games that only repeat others: {summary.repeats:,}. A pairing whose sets all go the"
            " same way is rated as one set."
        )


def _league_notes(summary: LeagueSummary) -> Iterator[str]:
    for row in summary.versions:
        if label_of(row.name, row.version) == summary.anchor:
            is_one_of_many = sum(other.name == row.name for other in summary.versions) > 1
            version = f"version {row.version} of " if is_one_of_many else ""
            yield f"The anchor is {version}{row.name}, at 0."
    for row in {row.name: row for row in summary.versions}.values():
        if row.failure:
            yield f"{row.name}: version {row.version} failed: {row.failure}"
    yield from (
        f"{row.name}: held back by the limits" for row in summary.standings if row.held_back
    )
    yield from (
        f"{row.name}: retired" for row in absentees(summary.versions) if row.state == "retired"
    )


def _print_pairs(plan: Plan, summary: PairSummary) -> None:
    first, *others = (printable(entrant.name) for entrant in plan.entrants)
    copies = f"{plan.seats - 1} of " if plan.seats > len(plan.entrants) == 2 else ""
    by_score, rows = summary.ranked_by == "score", {row.name: row for row in summary.standings}
    elo = f"{figure(summary.elo, '+.1f')} +/- {figure(summary.error95, '.1f')} (95%)"
    lead = score_text(summary.score_lead, summary.score_lead_error95)
    lead += "" if summary.score_lead_error95 else " +/- n/a"
    lines = [
        f"{first} against {copies}{', '.join(others)}",
        *_outcome_lines(plan, summary),
        f"Score lead   {lead} (95%)" if by_score else f"Elo          {elo}",
        f"LOS          {figure(summary.los, '.1%')}",
    ]
    if by_score and plan.seats > 1:
        lines.append(f"Elo by wins  {elo}")
    elif summary.pentanomial:
        lines.append(f"Pentanomial  {summary.pentanomial}")
    if any(row.mean_score is not None for row in rows.values()):
        own, *rest = (figure(rows[entrant.name].mean_score, ".6g") for entrant in plan.entrants)
        lines.append(f"Mean score   {own} against {', '.join(rest)}")
    if isinstance(summary, SprtSummary) and (test := plan.sprt):
        lower, upper = summary.llr_bounds
        lines.append(
            f"SPRT         LLR {summary.llr:.2f} ({lower:.2f}, {upper:.2f}) for "
            f"[{test.elo0:g}, {test.elo1:g}] {test.model} Elo{' by score' if by_score else ''}: "
            + (f"{summary.verdict} accepted" if summary.verdict else "no verdict")
        )
    click.echo("\n".join(lines))


def _outcome_lines(plan: Plan, summary: PairSummary) -> Iterator[str]:
    wins, draws, losses = summary.wins, summary.draws, summary.losses
    if plan.seats == 1:
        yield f"Games        {summary.games}"
        yield f"Same seed    {wins} better, {draws} level, {losses} worse"
        return
    share = figure((wins + draws / 2) / summary.games if summary.games else None, ".1%")
    remark = share if plan.seats == 2 else f"{plan.seats} seats"
    yield f"Games        {summary.games}: {wins} won, {draws} drawn, {losses} lost ({remark})"


def _print_crosstable(summary: Summary) -> None:
    names = [standing.name for standing in summary.standings]
    if len(names) > _CROSS_TABLE_UP_TO:
        click.echo("The cross table is too wide to show; --json and --out have it.\n")
        return

    def cell(name: str, other: str) -> str:
        if summary.score_table is not None:
            score = summary.score_table[name].get(other)
            return "." if score is None else score_text(score, None)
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
    texts = [list(headers), *([printable(str(cell)).expandtabs(1) for cell in row] for row in rows)]
    widths = [max(map(columns_of, column)) for column in zip(*texts, strict=True)]

    def padded(text: str, header: str, width: int) -> str:
        gap = " " * (width - columns_of(text))
        return text + gap if header in ("Name", "State", "Beat") else gap + text

    lines = ["  ".join(map(padded, row, headers, widths)) for row in texts]
    rule = "─" if shows_unicode() else "-"
    lines.insert(1, rule * columns_of(lines[0]))
    click.echo("\n".join(lines) + "\n")


def score_text(value: float | None, error: float | None) -> str:
    """With as many decimals as give the error two figures."""
    if value is None or not error:
        return figure(value, ".4g" if value and abs(value) < 1000 else ",.0f")
    decimals = max(0, 1 - math.floor(math.log10(error)))
    return f"{round(value, decimals) + 0.0:.{decimals}f} +/- {error:.{decimals}f}"


def _points(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def figure(value: float | None, style: str) -> str:
    return "n/a" if value is None else format(value, style)
