"""Turns TCP updates into playable games."""

from bomber._core import Bomberman, BombermanTracker
from bomber.games.bomberman.client.updates import SEAT_OF_NAME, Fuse, Update
from bomber.games.bomberman.moves import MOVE_OF_ACTION
from bomber.games.bomberman.rules import mate_of


class Tracker:
    """Follows one seat through one game. It raises ValueError for an impossible update."""

    def __init__(self, first: Update) -> None:
        if first.name not in SEAT_OF_NAME:
            raise ValueError(f"{first.name!r} is not p1, p2, p3 or p4")
        self.seat = SEAT_OF_NAME[first.name]
        self._core = BombermanTracker(first.rules(), self.seat, first.turn, first.rows)

    def read(self, update: Update, sent: int) -> Bomberman:
        """The game at a later turn. `sent` is the move that answered the previous update."""
        bombs = None if update.fuses is None else map(_bomb, update.fuses)
        living = None if update.living is None else [*map(SEAT_OF_NAME.get, update.living)]
        game = self._core.read(update, bombs, living, sent)
        if update.radio:
            game.say(mate_of(self.seat), *update.radio)
        return game


def _bomb(fuse: Fuse) -> tuple[int, int, int, int, int | None, int]:
    owner, sliding = SEAT_OF_NAME.get(fuse.owner), MOVE_OF_ACTION.get(fuse.sliding, 0)
    return fuse.x, fuse.y, fuse.turns, fuse.radius, owner, sliding
