"""What a game of Bomberman starts from, as specs and replays store it."""

import msgspec

from bomber.games.bomberman.rules import CLASSIC, Rules


class BombermanGame(msgspec.Struct, frozen=True, tag="bomberman", tag_field="name"):
    rules: Rules = CLASSIC
    width: int = 51  # of a generated map
    height: int = 23
    rows: tuple[str, ...] | None = None  # a map file's rows, in place of a generated map


# The game that bots written for GameDispatcher's sample engine expect.
SAMPLE = BombermanGame(
    Rules(
        delayed_moves=False,
        solid_players=True,
        fuse=5,
        flame_time=1,
        refill_time=0,
        bombs=10,
        radius=6,
        pillar_percent=30,
        rock_percent=0,
    ),
    width=20,
    height=20,
)
