"""A Bomberman board as lines for a terminal."""

import shutil
from collections.abc import Sequence

from bomber._core import Bomberman
from bomber.system.colours import paint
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
