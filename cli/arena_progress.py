"""A run's progress on stderr: one line redrawn on a terminal, or one now and then in a log."""

import shutil
import sys
import time

import click

from bomber.arena.elo import estimate
from bomber.arena.plan import MOST_GAMES
from bomber.arena.schedule import planned_games
from bomber.arena.scoreboard import Scoreboard
from bomber.arena.sprt import bounds
from bomber.text import printable


class Progress:
    def __init__(self, board: Scoreboard) -> None:
        self._board = board
        self._total = planned_games(board.plan)
        self._live = sys.stderr.isatty()
        self._pause = 0.1 if self._live else 10.0
        self._due = time.monotonic() + (0 if self._live else self._pause)
        self._drawn = False

    def update(self) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + self._pause
        if self._live:
            line = self._line()[: shutil.get_terminal_size().columns - 1]
            click.echo(f"\r{line}\x1b[K", err=True, nl=False)
            self._drawn = True
        else:
            self.say(self._line())

    def say(self, message: str) -> None:
        self.clear()
        click.echo("\n".join(map(printable, message.split("\n"))), err=True)

    def clear(self) -> None:
        if self._drawn:
            click.echo("\r\x1b[K", err=True, nl=False)
            self._drawn = False

    def _line(self) -> str:
        board = self._board
        played = board.played
        of_total = f"/{max(self._total, played):,}" if self._total < MOST_GAMES else ""
        parts = [f"games {played:,}{of_total}"]
        if duel := board.duel:
            losses, draws, wins = board.tallies[0].outcomes
            parts.append(f"+{wins} ={draws} -{losses}")
            elo, error95, _ = estimate(duel.pentanomial)
            if elo is not None and error95 is not None:
                parts.append(f"Elo {elo:+.1f} +/- {error95:.1f}")
            if duel.trace and board.plan.sprt:
                lower, upper = bounds(board.plan.sprt)
                parts.append(f"LLR {duel.trace[-1][1]:.2f} ({lower:.2f}, {upper:.2f})")
        else:
            leader = max(range(len(board.tallies)), key=board.points)
            name = printable(board.plan.entrants[leader].name)
            parts.append(f"most points: {name} ({board.points(leader):,.1f})")
        return "  ".join(parts)
