"""A Bomberman board that redraws itself in place on a terminal."""

import os
import shutil
import sys
from collections.abc import Sequence

import click

from bomber._core import Bomberman
from bomber.text import printable

_PLAYER_COLOURS = ("cyan", "magenta", "green", "blue")
_CELLS = {
    "#": ("██", "bright_black"),
    "R": ("▒▒", "yellow"),
    ".": ("  ", None),
    "?": ("··", "bright_black"),
    "o": ("()", "bright_red"),
    "*": ("**", "bright_yellow"),
    "b": ("+b", "bright_green"),
    "r": ("+r", "bright_green"),
    "k": ("+k", "bright_green"),
}


def picture(game: Bomberman, names: Sequence[str], title: str) -> list[str]:
    """The lines of the board and its legend, cut to fit the terminal."""
    columns, lines = shutil.get_terminal_size()
    width = 2 if 2 * game.width <= columns else 1
    cells = {ord(cell): paint(text[-width:], colour) for cell, (text, colour) in _CELLS.items()}
    if width == 1:
        cells[ord("o")] = paint("o", "bright_red")
    legend, room = title[:columns], columns - len(title)
    for seat, name in enumerate(names):
        colour = _PLAYER_COLOURS[seat]
        cells[ord(str(seat + 1))] = paint(f"p{seat + 1}"[-width:], colour, reverse=True)
        entry = f"  p{seat + 1} {printable(name)[:12]}{'' if game.alive(seat) else ' (out)'}"
        room -= len(entry)
        legend += paint(entry, colour) if room >= 0 else ""
    rows = [row[: columns // width].translate(cells) for row in game.rows()[: lines - 1]]
    return [legend, *rows]


def paint(text: str, colour: str | None, reverse: bool = False) -> str:
    if not colour or os.environ.get("NO_COLOR"):
        return text
    return click.style(text, fg=colour, reverse=reverse or None)


class LiveArea:
    """The last lines of the terminal, which are drawn over. Other output goes in between."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    def draw(self, lines: list[str]) -> None:
        self._write(self._to_top() + "\x1b[K\n".join(lines) + "\x1b[J")
        self._lines = lines

    def lift(self) -> None:
        """Wipe the area, so that the next line printed takes its place."""
        self._write(self._to_top() + "\x1b[J")
        self._lines = []

    def keep(self) -> None:
        """Leave the area as it is drawn, and go on below it."""
        self._write("\n" if self._lines else "")
        self._lines = []

    def _to_top(self) -> str:
        return f"\r\x1b[{len(self._lines) - 1}A" if len(self._lines) > 1 else "\r"

    def _write(self, text: str) -> None:
        sys.stderr.write(text)
        sys.stderr.flush()
