"""The bombertcp protocol: a move a line from the client, a JSON update a turn from the server."""

import msgspec

from bomber._core import Bomberman, BombermanBoardJson
from bomber.games.bomberman.moves import WORDS
from bomber.games.bomberman.rules import CLASSIC

_MOVES = {word.encode(): word for word in WORDS if word}
_BOOLEANS = b"false", b"true"
_DIRECTIONS = [word.encode() for word in WORDS]
_NAMES = {None: b"", 0: b"p1", 1: b"p2", 2: b"p3", 3: b"p4"}

_HEAD = (
    b'{"Turn":%d,"TurnDuration":%d,"Name":"%b","X":%d,"Y":%d,"LastX":%d,"LastY":%d,'
    b'"Bombs":%d,"MaxBomb":%d,"MaxRadius":%d,"Alive":%b,"Board":'
)
_TAIL = b',"GameObject":{"Name":"%b"},"Message":%b%b}\n\n'
_ADDITIONS = b',"Kick":%b,"Rules":%b,%b'
_FUSE = b'{"X":%d,"Y":%d,"Turns":%d,"Radius":%d,"Owner":"%b","Sliding":"%b"}'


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
        self._sighted = b""
        self._sighted_turn = -1

    def encode(self, seat: int, message: str) -> bytes:
        game = self._game
        alive, x, y, last_x, last_y, bombs, max_bombs, radius, kick, _ = game.player(seat)
        name = _NAMES[seat]
        head = _HEAD % (
            game.turn, self._turn_ns, name, x, y, last_x, last_y,
            bombs, max_bombs, radius, _BOOLEANS[alive],
        )  # fmt: skip
        additions = b""
        if self._rules:
            additions = _ADDITIONS % (_BOOLEANS[kick], self._rules, self._in_sight(seat))
        tail = _TAIL % (name, msgspec.json.encode(message), additions)
        return self._board.between(head, seat, tail)

    def _in_sight(self, seat: int) -> bytes:
        """The added keys that, without fog, are the same for every seat."""
        game = self._game
        if game.rules.view_radius:
            game = game.view(seat)
        elif game.turn == self._sighted_turn:
            return self._sighted
        fuse = game.rules.fuse
        fuses = [
            _FUSE % (x, y, turns, radius, _NAMES[owner], _DIRECTIONS[sliding])
            for x, y, turns, radius, owner, sliding in game.bombs()
            if turns <= fuse
        ]
        living = [b'"%b"' % _NAMES[seat] for seat in game.living()]
        self._sighted = b'"Living":[%b],"Fuses":[%b]' % (b",".join(living), b",".join(fuses))
        self._sighted_turn = game.turn
        return self._sighted
