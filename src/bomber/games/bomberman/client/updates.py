"""Reads bombertcp updates for a client, and turns them into playable games."""

import msgspec

from bomber._core import Bomberman, BombermanTracker, bomberman_cut_board
from bomber.games.bomberman.moves import MOVE_OF_ACTION
from bomber.games.bomberman.rules import CLASSIC, Rules, mate_of

SEAT_OF_NAME = {f"p{seat + 1}": seat for seat in range(4)}


class Fuse(msgspec.Struct, rename="pascal"):
    x: int
    y: int
    turns: int
    radius: int
    owner: str
    sliding: str


class Update(msgspec.Struct, rename="pascal"):
    turn: int
    turn_duration: int  # in nanoseconds
    name: str
    x: int
    y: int
    last_x: int
    last_y: int
    bombs: int
    max_bomb: int
    max_radius: int
    alive: bool
    board: int  # the core reads the board into `rows`, and leaves a number in its place
    rows: list[str] = msgspec.field(default=[], name="")  # under no key of the wire
    message: str = ""
    # The classic rules send none of the rest.
    kick: bool = False
    radio: tuple[int, int] | None = None
    living: list[str] | None = None
    fuses: list[Fuse] | None = None
    rule_values: msgspec.Raw = msgspec.field(default=msgspec.Raw(), name="Rules")

    def rules(self) -> Rules:
        values = msgspec.json.decode(self.rule_values or b"null", type=dict[str, object] | None)
        if values is None:
            return CLASSIC
        # A later version may send more rules than these.
        known = values.keys() & Rules.__struct_fields__
        return msgspec.convert({name: values[name] for name in known}, Rules)


class Refusal(msgspec.Struct, rename="pascal"):
    error: str


_decode = msgspec.json.Decoder(Update).decode


def decode_update(line: bytes) -> Update | Refusal:
    """Read a line from the server. ValueError if it is neither an update nor a refusal."""
    if line.startswith(b'{"Error"'):
        return msgspec.json.decode(line, type=Refusal)
    rows, rest = bomberman_cut_board(line)
    update = _decode(rest)
    update.rows = rows
    return update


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
