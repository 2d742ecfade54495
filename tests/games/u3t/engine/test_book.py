import re
from pathlib import Path

import numpy as np
import pytest

from bomber._core import U3t
from bomber.games.u3t.engine.book import BOOK_PATH, book_key, book_moves
from harness import bomber

GRIDS = [np.rot90(np.arange(9).reshape(3, 3), turns) for turns in range(4)]
GRIDS += [grid.T for grid in GRIDS]


def played(moves, codingame, grid=GRIDS[0]):
    position = U3t(codingame)
    for move in moves:
        position.play(grid.flat[move // 9] * 9 + grid.flat[move % 9])
    return position


def book_lines(codingame):
    """The moves to each position of the book, once for all its images."""
    waiting = [[], *([move] for move in range(81))]
    found = {}
    while waiting:
        moves = waiting.pop()
        position = played(moves, codingame)
        if (answer := book_moves(position)) and (key := book_key(position)[0]) not in found:
            found[key] = moves
            position.play(*answer)
            waiting += [[*moves, *answer, reply] for reply in position.legal_moves()]
    return list(found.values())


def test_every_entry_is_reached_and_answers_alike_in_all_images():
    lines = [(moves, codingame) for codingame in (False, True) for moves in book_lines(codingame)]
    assert len(lines) == len(Path(BOOK_PATH).read_text().splitlines())
    for moves, codingame in lines:
        keys = set()
        for grid in GRIDS:
            position = played(moves, codingame, grid)
            position.play(*book_moves(position))
            keys.add(book_key(position)[0])
        assert len(keys) == 1


@pytest.mark.parametrize(
    ("commands", "is_used"),
    [
        ("go", True),
        ("setoption -OwnBook false\ngo", False),
        ("setconstraint -node count 100000\ngo", False),
        ("setconstraint -depth 5\ngo", False),
        ("setoption -MultiPV 2\ngo", False),
    ],
)
def test_the_book_is_for_play_and_not_for_analysis(commands, is_used):
    script = f"setconstraint -time move 20ms\n{commands}\n"
    output = bomber("u3tp", "-o", "OwnBook=true", input=script).stdout
    assert re.search(r"depth 1 nodes (\d+)", output)[1] == ("1" if is_used else "81")
    assert (" book true " in output) == is_used
