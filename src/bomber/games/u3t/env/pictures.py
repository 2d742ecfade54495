"""A position as text or as an image."""

from typing import Any

import numpy as np

from bomber._core import U3t
from bomber.batch.pictures import BLUE, ORANGE, WALL, make_tiles, tiled
from bomber.games.u3t.state import public_state

_LEGAL = "diamond", (200, 200, 190)
_TILES = make_tiles({"#": WALL, "X": ("cross", BLUE), "O": ("ring", ORANGE), "+": _LEGAL})


def render(position: U3t, render_mode: str | None) -> Any:
    if render_mode is None:
        return None
    return str(public_state(position)) if render_mode == "ansi" else tiled(_rows(position), _TILES)


def _rows(position: U3t) -> list[str]:
    """The grid, with a wall between its boards."""
    cells = np.array(list(position.text()[:81])).reshape(3, 3, 3, 3)
    for move in position.legal_moves():
        cells[move // 27, move % 9 // 3, move // 9 % 3, move % 3] = "+"
    grid = np.insert(np.insert(cells.reshape(9, 9), [3, 6], "#", 0), [3, 6], "#", 1)
    return ["".join(row) for row in grid]
