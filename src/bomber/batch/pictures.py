"""The `ansi` and `rgb_array` pictures of both games."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bomber._core import Bomberman, U3t
from bomber.games.u3t.state import public_state

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 5}
TILE = 16  # pixels a cell

Image = NDArray[np.uint8]

_GROUND = 236, 232, 220
_ORANGE, _BLUE, _GREEN, _PURPLE = (213, 94, 0), (0, 114, 178), (0, 158, 115), (170, 80, 160)
_TILES = {
    "#": ("fill", (70, 74, 84)),
    "R": ("block", (176, 140, 96)),
    "*": ("fill", (250, 190, 40)),
    "o": ("disc", (20, 20, 24)),
    "b": ("diamond", (20, 20, 24)),
    "r": ("diamond", _ORANGE),
    "k": ("diamond", _GREEN),
    "1": ("disc", _BLUE),
    "2": ("disc", _PURPLE),
    "3": ("disc", _GREEN),
    "4": ("disc", _ORANGE),
    "X": ("cross", _BLUE),
    "O": ("ring", _ORANGE),
    "+": ("diamond", (200, 200, 190)),  # a legal u3t move
}


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *METADATA["render_modes"]):
        raise ValueError(f"render_mode is 'ansi', 'rgb_array' or None, not {render_mode!r}")
    return render_mode


def picture(game: Bomberman | U3t, render_mode: str | None) -> Any:
    if render_mode is None:
        return None
    if isinstance(game, Bomberman):
        return "\n".join(game.rows()) if render_mode == "ansi" else _image(game.rows())
    return str(public_state(game)) if render_mode == "ansi" else _image(_u3t_rows(game))


def _u3t_rows(position: U3t) -> list[str]:
    """The grid, with a wall between its boards."""
    cells = np.array(list(position.text()[:81])).reshape(3, 3, 3, 3)
    for move in position.legal_moves():
        cells[move // 27, move % 9 // 3, move // 9 % 3, move % 3] = "+"
    grid = np.insert(np.insert(cells.reshape(9, 9), [3, 6], "#", 0), [3, 6], "#", 1)
    return ["".join(row) for row in grid]


def _image(rows: Sequence[str]) -> Image:
    codes = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    image: Image = _tiles()[codes].swapaxes(1, 2).reshape(len(rows) * TILE, -1, 3)
    return image


@cache
def _tiles() -> Image:
    """A tile for each ASCII character."""
    y, x = abs(np.indices((TILE, TILE)) - (TILE - 1) / 2) / (TILE / 2)
    shapes = {
        "fill": x < 1,
        "block": np.maximum(x, y) < 0.9,
        "disc": np.hypot(x, y) < 0.8,
        "ring": abs(np.hypot(x, y) - 0.6) < 0.15,
        "cross": (abs(x - y) < 0.2) & (np.maximum(x, y) < 0.75),
        "diamond": x + y < 0.65,
    }
    tiles = np.full((128, TILE, TILE, 3), _GROUND, np.uint8)
    for symbol, (shape, colour) in _TILES.items():
        tiles[ord(symbol)][shapes[shape]] = colour
    return tiles
