"""Tuned parameters, for a person to read."""

from bisect import bisect_left
from collections.abc import Sequence

import click

from bomber.cli.terminal.output import shows_unicode
from bomber.cli.terminal.tables import print_table
from bomber.contest.plan import Parameter
from bomber.contest.stats.spsa import Step, shown

_COLUMNS = 30
_NEAR_END = 0.03  # of a range


def print_parameters(parameters: Sequence[Parameter], history: Sequence[Step]) -> None:
    last = history[-1]
    games = [step.games for step in history]
    steps = [history[bisect_left(games, last.games * n / _COLUMNS)] for n in range(_COLUMNS + 1)]
    levels = "▁▂▃▄▅▆▇█" if shows_unicode() else "12345678"

    def row(each: Parameter) -> list[str]:
        shares = (_share(each, step.tuned[each.name]) for step in steps)
        plot = "".join(levels[min(int(share * len(levels)), len(levels) - 1)] for share in shares)
        values = each.low, each.high, each.start, last.tuned[each.name]
        return [each.name, *(shown(each, value) for value in values), plot]

    headers = ["Name", "Low", "High", "Start", "Tuned", f"Over {last.games:,} games"]
    print_table(headers, map(row, parameters))
    for each in parameters:
        if not _NEAR_END < _share(each, last.tuned[each.name]) < 1 - _NEAR_END:
            click.echo(f"{each.name} is at an end of its range, so the best may lie beyond it.")


def _share(parameter: Parameter, value: float) -> float:
    return max(0.0, (value - parameter.low) / (parameter.high - parameter.low))
