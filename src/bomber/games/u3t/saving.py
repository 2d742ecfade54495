"""A list of u3t moves as a replay."""

import os
from collections.abc import Sequence
from pathlib import Path

from bomber._core import U3t
from bomber.api.arguments import as_value_error, seat_names
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.u3tp import MOVE_NAMES
from bomber.replay.scripted import write_scripted


def save_replay(
    start: U3t, moves: Sequence[int], path: str | os.PathLike[str], names: Sequence[str]
) -> None:
    """The last move may be illegal. Some game that leads to `start` stands as the opening."""
    opening = " ".join(MOVE_NAMES[move] for move in start.some_history())
    game = U3tGame("codingame" if start.codingame else "standard", 0, (opening,) if opening else ())
    script = [[MOVE_NAMES[move]] * 2 for move in moves]
    with as_value_error():
        write_scripted(Path(path), game, 0, seat_names(names, ["x", "o"]), script)
