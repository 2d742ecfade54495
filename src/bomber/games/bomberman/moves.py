"""The six moves, and their names on the wires."""

from enum import IntEnum


class Move(IntEnum):
    """The core's numbers."""

    STAY = 0
    UP = 1
    DOWN = 2
    LEFT = 3
    RIGHT = 4
    BOMB = 5


WORDS = ("", "up", "down", "left", "right", "bomb")  # over TCP, by move
LETTERS = "-UDLRB"  # in frames, by move

MOVE_OF_ACTION = {name: int(move) for move in Move for name in (WORDS[move], LETTERS[move])}
