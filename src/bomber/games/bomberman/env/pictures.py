"""A board as text or as an image."""

from typing import Any

from bomber._core import Bomberman
from bomber.batch.pictures import BLUE, GREEN, ORANGE, PURPLE, WALL, make_tiles, tiled

_BLACK = 20, 20, 24
_TILES = make_tiles(
    {
        "#": WALL,
        "R": ("block", (176, 140, 96)),
        "*": ("fill", (250, 190, 40)),
        "o": ("disc", _BLACK),
        "b": ("diamond", _BLACK),
        "r": ("diamond", ORANGE),
        "k": ("diamond", GREEN),
        "1": ("disc", BLUE),
        "2": ("disc", PURPLE),
        "3": ("disc", GREEN),
        "4": ("disc", ORANGE),
    }
)


def render(game: Bomberman, render_mode: str | None) -> Any:
    if render_mode is None:
        return None
    return "\n".join(game.rows()) if render_mode == "ansi" else tiled(game.rows(), _TILES)
