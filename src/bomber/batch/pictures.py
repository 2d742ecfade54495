"""The `ansi` and `rgb_array` pictures of the environments."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 5}
TILE = 16  # pixels a cell

Image = NDArray[np.uint8]

_GROUND = 236, 232, 220
ORANGE, BLUE, GREEN, PURPLE = (213, 94, 0), (0, 114, 178), (0, 158, 115), (170, 80, 160)
WALL = "fill", (70, 74, 84)


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *METADATA["render_modes"]):
        raise ValueError(f"render_mode is 'ansi', 'rgb_array' or None, not {render_mode!r}")
    return render_mode


def make_tiles(looks: Mapping[str, tuple[str, tuple[int, int, int]]]) -> Image:
    """A tile for each ASCII character, from the shape and the colour of some of them."""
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
    for symbol, (shape, colour) in looks.items():
        tiles[ord(symbol)][shapes[shape]] = colour
    return tiles


def tiled(rows: Sequence[str], tiles: Image) -> Image:
    codes = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    image: Image = tiles[codes].swapaxes(1, 2).reshape(len(rows) * TILE, -1, 3)
    return image
