"""The moves that start a u3t game: random ones, or a line of a user's file."""

import re
from pathlib import Path

from bomber._core import Random, U3t
from bomber.errors import InputError
from bomber.games.u3t.u3tp import MOVE_NAMES, parse_move
from bomber.text import printable, read_text

Opening = tuple[U3t, list[str]]  # a position that is still to be decided, and the moves to it


def random_opening(plies: int, codingame: bool, seed: int) -> Opening:
    rng = Random(seed)
    while True:
        position = U3t(codingame)
        history: list[str] = []
        while position.result is None:
            if len(history) == plies:
                return position, history
            move = position.random_move(rng)
            position.play(move)
            history.append(MOVE_NAMES[move])


def written_opening(text: str, codingame: bool) -> Opening:
    position, history = U3t(codingame), text.split()
    for number, name in enumerate(history, 1):
        try:
            position.play(parse_move(name[:40]))
        except ValueError as error:
            raise InputError(printable(f"move {number} of the opening: {error}")) from None
    if position.result is not None:
        raise InputError("the game is over after this opening")
    return position, history


def read_openings(path: Path, codingame: bool) -> tuple[str, ...]:
    """A file's openings, one a line. Spaces or commas part the moves; `#` starts a comment."""
    openings = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if text := " ".join(re.findall(r"[^\s,]+", line.partition("#")[0])):
            try:
                written_opening(text, codingame)
            except InputError as error:
                raise InputError(f"{path}:{number}: {error}") from None
            openings.append(text)
    if not openings:
        raise InputError(f"{path}: it has no opening; write one a line, such as: 55 51 15")
    return tuple(openings)
