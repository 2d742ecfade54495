"""The six moves, the radio's words, and their names on the wires."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from itertools import product
from typing import Any

from bomber.api.arguments import whole


class Move(IntEnum):
    """What a player does in one turn. The numbers are the core's."""

    __module__ = "bomber"  # which a pickle names

    STAY = 0
    UP = 1
    DOWN = 2
    LEFT = 3
    RIGHT = 4
    BOMB = 5


WORDS = ("", "up", "down", "left", "right", "bomb")  # over TCP, by move
LETTERS = "-UDLRB"  # in frames, by move

MOVE_OF_ACTION = {name: int(move) for move in Move for name in (WORDS[move], LETTERS[move])}

RADIO_WORDS = 9  # from 0, which is silence

Action = tuple[int, int, int]  # a move, and two words for the radio
ActionChoice = int | Sequence[int]  # a move, with or without them


def action_text(action: Action, names: Sequence[str] = WORDS) -> str:
    move, first, second = action
    return f"{names[move] or 'stay'} {first} {second}" if first or second else names[move]


@cache
def radio_actions() -> dict[str, Action]:
    """Every action of a game with the radio, by its text on any wire."""
    words = list(product(range(RADIO_WORDS), repeat=2))
    moves = {**MOVE_OF_ACTION, "stay": 0}.items()
    spoken = {f"{name} {a} {b}": (move, a, b) for name, move in moves if name for a, b in words}
    return spoken | {name: (move, 0, 0) for name, move in MOVE_OF_ACTION.items()}


def radio_action(text: str | None) -> Action:
    """The action that `text` names. Any other text is a stay with no words."""
    return radio_actions().get((text or "").strip(), (0, 0, 0))


def with_words(choice: Any) -> Action:
    """A checked action, from a move with two words, or from a move alone, which is silent."""
    # A NumPy array of no dimensions claims to be iterable, but is one number.
    is_list = isinstance(choice, Iterable) and getattr(choice, "ndim", True)
    parts = list(choice) if is_list else [choice, 0, 0]
    if len(parts) != 3:
        raise ValueError(f"an action is a move, or a move and two words, not {len(parts)} numbers")
    move, first, second = parts
    return (
        whole("a move", move, 0, len(Move) - 1),
        whole("a word", first, 0, RADIO_WORDS - 1),
        whole("a word", second, 0, RADIO_WORDS - 1),
    )
