"""A bombertcp update, as a client reads it."""

import msgspec

from bomber._core import bomberman_cut_board
from bomber.games.bomberman.rules import CLASSIC, Rules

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
    """ValueError if the line is neither."""
    if line.startswith(b'{"Error"'):
        return msgspec.json.decode(line, type=Refusal)
    rows, rest = bomberman_cut_board(line)
    update = _decode(rest)
    update.rows = rows
    return update
