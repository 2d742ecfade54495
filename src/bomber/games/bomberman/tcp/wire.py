"""The bombertcp protocol: a move a line from the client, a JSON update a turn from the server."""

import msgspec

from bomber._core import Bomberman, BombermanUpdates
from bomber.games.bomberman.moves import WORDS
from bomber.games.bomberman.rules import CLASSIC

_MOVES = {word.encode(): word for word in WORDS if word}


def refusal(why: str) -> bytes:
    """It takes the place of an update."""
    return msgspec.json.encode({"Error": why}) + b"\n\n"


REPLACED = refusal("another client has joined under this name")


def parse_move(line: bytes) -> str | None:
    """The move on a client's line, or None if it is not one of the five."""
    return _MOVES.get(line.strip())


def update_encoder(game: Bomberman, turn_ms: int) -> BombermanUpdates:
    rules = b"" if game.rules == CLASSIC else msgspec.json.encode(game.rules)
    return BombermanUpdates(game, turn_ms, rules)
