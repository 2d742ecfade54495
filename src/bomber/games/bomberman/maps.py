"""Map files: one row of cells a line."""

from pathlib import Path

from bomber.errors import InputError
from bomber.text import read_text

MIN_SIDE = 5
MAX_SIDE = 255

_SPAWNS = "1234"
_CELLS = "#.RBXKbrk" + _SPAWNS


def read_map(path: Path, players: int) -> tuple[str, ...]:
    """The rows of a map file that has room for `players`. Letter case is part of a cell."""
    lines = enumerate(read_text(path).split("\n"), 1)
    rows = [(number, row) for number, line in lines if (row := line.strip())]
    if not rows:
        raise InputError(f"{path}: the map is empty")
    width, height = len(rows[0][1]), len(rows)
    spawns: dict[str, int] = {}
    for y, (number, row) in enumerate(rows):
        for column, cell in enumerate(row, 1):
            if cell not in _CELLS:
                raise InputError(
                    f"{path}:{number}: {cell!r} in column {column} is not a cell; "
                    f"the cells are {' '.join(_CELLS)}"
                )
            if cell in spawns:
                raise InputError(
                    f"{path}:{number}: a second spawn {cell}; the first is on line {spawns[cell]}"
                )
            if cell in _SPAWNS:
                spawns[cell] = number
        if len(row) != width:
            raise InputError(
                f"{path}:{number}: this row has {len(row)} cells, but the first has {width}"
            )
        edge = row if y in (0, height - 1) else row[0] + row[-1]
        if edge.strip("#"):
            raise InputError(f"{path}:{number}: the edge of the map must be wall (#)")
    if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE):
        raise InputError(
            f"{path}: the map is {width}x{height}; "
            f"each side must be from {MIN_SIDE} to {MAX_SIDE} cells"
        )
    for spawn in _SPAWNS[:players]:
        if spawn not in spawns:
            raise InputError(f"{path}: the map has no spawn {spawn}, and {players} players play")
    return tuple(row for _, row in rows)
