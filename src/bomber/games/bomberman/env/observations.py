"""What an agent is told: planes, events and masks. All the names are in the core's order."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bomber._core import Bomberman, bomberman_mask, bomberman_planes
from bomber.batch.arrays import Planes
from bomber.games.bomberman.moves import RADIO_WORDS, Move
from bomber.games.bomberman.state import BombermanState, core_game

Masks = Literal["legal", "safe"]

# Each plane with its highest value.
_HIGHEST = {
    "wall": 1,
    "rock": 1,
    "fog": 1,
    "more_bombs": 1,
    "more_radius": 1,
    "gives_kick": 1,
    "flame": 255,
    "fuse": 255,
    "blast": 255,
    "sliding": Move.RIGHT,
    "closing": 255,
    "radius": 255,
    "kick": 1,
    "self": 1,
    "mate": 1,
    "rival": 1,
    "spare_bombs": 255,
    "pending": Move.BOMB,
}
_OWNERS = {"own_bomb": 1, "mate_bomb": 1, "rival_bomb": 1}
_RADIO = {"first_word": RADIO_WORDS - 1, "second_word": RADIO_WORDS - 1}
_SEATS = "p1", "p2", "p3", "p4"

PLANES = tuple(_HIGHEST)
_WHOLE = {
    **{name: _HIGHEST[name] for name in PLANES[: PLANES.index("self")]},
    **dict.fromkeys(_SEATS, 1),
    "spare_bombs": 255,
    "pending": Move.BOMB,
    "owner": len(_SEATS),
    "hidden": 3,
}
STATE_PLANES = tuple(_WHOLE)
EVENTS = (
    "rocks",
    "power_ups",
    "bombs",
    "blocked",
    "kills",
    "mate_kills",
    "deaths",
    "own_bomb_deaths",
    *(f"killed_by_{seat}" for seat in _SEATS),
)


def planes(state: BombermanState, seat: int, *, owners: bool = False) -> Planes:
    """The environments' observation of `state`. In a bot: `planes(seen.model(), seen.seat)`."""
    game = core_game(state)
    out = np.empty((len(_highest(game, owners)), game.height, game.width), np.uint8)
    bomberman_planes(game, seat, out, owners)
    return out


def action_mask(state: BombermanState, seat: int, masks: Masks = "legal") -> NDArray[np.int8]:
    """The environments' mask in `state`: 1 for each move that is allowed."""
    return np.array(bomberman_mask(core_game(state), seat, is_safe(masks)), np.int8)


def is_safe(masks: Masks) -> bool:
    if masks not in ("legal", "safe"):
        raise ValueError(f"masks is 'legal' or 'safe', not {masks!r}")
    return masks == "safe"


def highest_planes(game: Bomberman, owners: bool) -> Planes:
    return _filled(game, _highest(game, owners))


def highest_whole_planes(game: Bomberman) -> Planes:
    return _filled(game, _WHOLE)


def _highest(game: Bomberman, owners: bool) -> dict[str, int]:
    return _HIGHEST | (_OWNERS if owners else {}) | (_RADIO if game.rules.radio else {})


def _filled(game: Bomberman, values: dict[str, int]) -> Planes:
    filled = np.empty((len(values), game.height, game.width), np.uint8)
    filled.T[:] = list(values.values())
    return filled
