"""The bombertcp protocol: a move a line from the client, a JSON update a turn from the server."""

from functools import cache

import msgspec

from bomber._core import Bomberman, BombermanBoardJson
from bomber.games.bomberman.moves import WORDS
from bomber.games.bomberman.rules import CLASSIC

_MOVES = {word.encode(): word for word in WORDS if word}
_BOOLEANS = b"false", b"true"
_NAMES = b"p1", b"p2", b"p3", b"p4"

_HEAD = (
    b'{"Turn":%d,"TurnDuration":%d,"Name":"%b","X":%d,"Y":%d,"LastX":%d,"LastY":%d,'
    b'"Bombs":%d,"MaxBomb":%d,"MaxRadius":%d,"Alive":%b,"Board":'
)
_TAIL = b',"GameObject":{"Name":"%b"},"Message":%b'
_ADDITIONS = b',"Kick":%b,"Living":%b,"Fuses":[%b],"Rules":%b'


def refusal(why: str) -> bytes:
    """It takes the place of an update."""
    return msgspec.json.encode({"Error": why}) + b"\n\n"


REPLACED = refusal("another client has joined under this name")


def parse_move(line: bytes) -> str | None:
    """The move on a client's line, or None if it is not one of the five."""
    return _MOVES.get(line.strip())


class UpdateEncoder:
    """Encodes one game's updates. Call it for any seat at any time."""

    def __init__(self, game: Bomberman, turn_ms: int) -> None:
        self._game = game
        self._board = BombermanBoardJson(game)
        self._turn_ns = turn_ms * 1_000_000
        self._rules = None if game.rules == CLASSIC else msgspec.json.encode(game.rules)

    def encode(self, seat: int, message: str) -> bytes:
        game = self._game
        alive, x, y, last_x, last_y, bombs, max_bombs, radius, kick, _ = game.player(seat)
        name = _NAMES[seat]
        head = _HEAD % (
            game.turn, self._turn_ns, name, x, y, last_x, last_y,
            bombs, max_bombs, radius, _BOOLEANS[alive],
        )  # fmt: skip
        tail = _tail(name, message)
        if self._rules:
            living, fuses = _names_json(game.living()), self._board.fuses(seat)
            tail += _ADDITIONS % (_BOOLEANS[kick], living, fuses, self._rules)
        return self._board.between(head, seat, tail + b"}\n\n")


@cache
def _tail(name: bytes, message: str) -> bytes:
    return _TAIL % (name, msgspec.json.encode(message))


@cache
def _names_json(seats: tuple[int, ...]) -> bytes:
    return msgspec.json.encode([_NAMES[seat].decode() for seat in seats])
