"""A bombertcp update, as a client reads it."""

import msgspec

from bomber._core import BOMBERMAN_CELL_NAMES
from bomber.games.bomberman.rules import CLASSIC, Rules

SEAT_OF_NAME = {f"p{seat + 1}": seat for seat in range(4)}

_SYMBOLS = {name: symbol for symbol, name in BOMBERMAN_CELL_NAMES.items()}


class Cell(msgspec.Struct, rename="pascal", gc=False):
    name: str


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
    board: list[list[Cell]]
    message: str = ""
    # The classic rules send none of the rest.
    kick: bool = False
    living: list[str] | None = None
    fuses: list[Fuse] | None = None
    rule_values: dict[str, object] | None = msgspec.field(default=None, name="Rules")

    def rows(self) -> list[str]:
        columns = [[_SYMBOLS.get(cell.name, "?") for cell in column] for column in self.board]
        return list(map("".join, zip(*columns, strict=True)))

    def rules(self) -> Rules:
        if self.rule_values is None:
            return CLASSIC
        # A later version may send more rules than these.
        known = self.rule_values.keys() & Rules.__struct_fields__
        return msgspec.convert({name: self.rule_values[name] for name in known}, Rules)


class Refusal(msgspec.Struct, rename="pascal"):
    error: str


def decode_update(line: bytes) -> Update | Refusal:
    """ValueError if the line is neither."""
    if line.startswith(b'{"Error"'):
        return msgspec.json.decode(line, type=Refusal)
    return msgspec.json.decode(line, type=Update)
