"""A run's progress on stderr: one line redrawn on a terminal, or one now and then in a log."""

import shutil
import sys
import time
from collections.abc import Callable

import click

from bomber.contest.plan import MOST_GAMES
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.sprt import bounds
from bomber.text import columns_of, printable, printable_lines


class Progress:
    def __init__(self, line: Callable[[], str]) -> None:
        self._line = line
        self._live = sys.stderr.isatty()
        self._pause = 0.1 if self._live else 10.0
        self._due = time.perf_counter() + (0 if self._live else self._pause)
        self._drawn = 0  # columns. Spaces wipe them, so that no escape sequence is needed.

    def update(self) -> None:
        if time.perf_counter() < self._due:
            return
        self._due = time.perf_counter() + self._pause
        if self._live:
            line, room = self._line(), shutil.get_terminal_size().columns - 1
            while columns_of(line) > room:
                line = line[:-1]
            self._drawn = min(max(self._drawn, columns_of(line)), room)
            click.echo(f"\r{line}{' ' * (self._drawn - columns_of(line))}", err=True, nl=False)
        else:
            self.say(self._line())

    def say(self, message: str) -> None:
        self.clear()
        click.echo(printable_lines(message), err=True)

    def clear(self) -> None:
        if self._drawn:
            click.echo(f"\r{' ' * self._drawn}\r", err=True, nl=False)
            self._drawn = 0


def progress_of(board: Scoreboard, total: int) -> str:
    played = board.played
    of_total = f"/{max(total, played):,}" if total < MOST_GAMES else ""
    parts = [f"games {played:,}{of_total}"]
    if pair_stats := board.pair_stats:
        losses, draws, wins = board.tallies[0].outcomes
        if board.plan.seats > 1:
            parts.append(f"+{wins} ={draws} -{losses}")
        elo, error95, _ = pair_stats.elo()
        lead, lead_error95, _ = pair_stats.score_lead()
        if lead is not None and lead_error95 is not None:
            parts.append(f"score lead {lead:+.3g} +/- {lead_error95:.2g}")
        elif elo is not None and error95 is not None:
            parts.append(f"Elo {elo:+.1f} +/- {error95:.1f}")
        if pair_stats.trace and board.plan.sprt:
            lower, upper = bounds(board.plan.sprt)
            parts.append(f"LLR {pair_stats.trace[-1][1]:.2f} ({lower:.2f}, {upper:.2f})")
    elif board.spsa:
        parts += [f"{name}={value:g}" for name, value in board.spsa.latest.tuned.items()]
    elif board.plan.ranked_by == "wins":
        leader = max(range(len(board.tallies)), key=board.points)
        name = printable(board.plan.entrants[leader].name)
        parts.append(f"most points: {name} ({board.points(leader):,.1f})")
    return "  ".join(parts)
