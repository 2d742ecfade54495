"""The bombertcp protocol: a move a line from the client, a JSON update a turn from the server."""

from collections.abc import Callable
from functools import cache

import msgspec

from bomber._core import Bomberman, BombermanUpdates
from bomber.games.bomberman.moves import WORDS, action_text, radio_actions
from bomber.games.bomberman.rules import CLASSIC, Rules, told_rules

_MOVES = {word.encode(): word for word in WORDS if word}


def refusal(why: str) -> bytes:
    """The message that a refused client gets in place of an update."""
    return msgspec.json.encode({"Error": why}) + b"\n\n"


REPLACED = refusal("another client has joined under this name")


def parse_move(line: bytes) -> str | None:
    """The move on a client's line, or None if it is not one of the five."""
    return _MOVES.get(line.strip())


def move_parser(rules: Rules) -> Callable[[bytes], str | None]:
    """The reader of a client's lines. With the radio, a move or `stay` may have two words."""
    return _parse_radio_move if rules.radio else parse_move


def _parse_radio_move(line: bytes) -> str | None:
    return _radio_moves().get(line.strip())


@cache
def _radio_moves() -> dict[bytes, str]:
    actions = radio_actions().items()
    return {text.encode(): action_text(action) for text, action in actions if text.islower()}


def update_encoder(game: Bomberman, turn_ms: int) -> BombermanUpdates:
    rules = b"" if game.rules == CLASSIC else msgspec.json.encode(told_rules(game.rules))
    return BombermanUpdates(game, turn_ms, rules)
