"""The opening book. training/book.py writes it."""

import os
from functools import cache

from bomber._core import U3t
from bomber.games.u3t.u3tp import GRID_PLACES, marks_in

BOOK_PATH = os.path.join(os.path.dirname(__file__), "book.txt")

# The eight ways to turn or mirror a board. Each lists where the nine cells go.
_SYMMETRIES = [
    [cells[cell % 3][cell // 3] if swap else cells[cell // 3][cell % 3] for cell in range(9)]
    for rows in (((0, 1, 2), (3, 4, 5), (6, 7, 8)), ((2, 1, 0), (5, 4, 3), (8, 7, 6)))
    for cells in (rows, rows[::-1])
    for swap in (False, True)
]


def book_key(position: U3t) -> tuple[str, list[int]]:
    """A key that a position shares with its rotations and mirrors, and each move's number there."""
    text = position.text()
    marks = [(mark, move) for mark, move in zip(text, GRID_PLACES, strict=False) if mark != "."]
    rules = "c" if position.codingame else "s"
    images = []
    for cells in _SYMMETRIES:
        turned = [board * 9 + cell for board in cells for cell in cells]
        forced = cells[position.forced] if position.forced >= 0 else "-"
        placed = "".join(sorted(f"{mark}{turned[move]}" for mark, move in marks))
        images.append((f"{rules}{forced}{placed}", turned))
    return min(images)


def book_moves(position: U3t) -> tuple[int, ...]:
    """The book's move, or none."""
    book, most_marks = _load()
    if marks_in(position.text()) > most_marks:
        return ()
    key, turned = book_key(position)
    return (turned.index(int(book[key])),) if key in book else ()


@cache
def _load() -> tuple[dict[str, str], int]:
    with open(BOOK_PATH, encoding="ascii") as file:
        words = file.read().split()
    keys = words[::2]
    most_marks = max(key.count("X") + key.count("O") for key in keys)
    return dict(zip(keys, words[1::2], strict=True)), most_marks
