"""CodinGame's Ultimate Tic-Tac-Toe turns, which name a cell by its row and column, 0 to 8."""

from bomber._core import Random, U3t
from bomber.games.u3t.u3tp import GRID_PLACES, MOVE_NAMES, MOVE_NUMBERS

FIRST_MS, LATER_MS = 1000, 100  # that site's time for a move

_CELLS = tuple((str(place // 9), str(place % 9)) for place in GRID_PLACES)
_LINES = tuple(f"{row} {column}\n".encode() for row, column in _CELLS)
_NAMES: dict[tuple[str, ...], str] = dict(zip(_CELLS, MOVE_NAMES, strict=True))


def encode_turn(position: U3t, last_move: str | None, rng: Random | None = None) -> bytes:
    """What a bot reads: the last move, the number of legal moves, and each, shuffled by `rng`."""
    moves = list(position.legal_moves())
    if rng:
        moves.sort(key=lambda _: rng.below(1 << 31))
    last = b"-1 -1\n" if last_move is None else _LINES[MOVE_NUMBERS[last_move]]
    return b"%b%d\n%b" % (last, len(moves), b"".join([_LINES[move] for move in moves]))


def cell_of(move: str) -> str:
    """A move such as `55`, as `row column`."""
    return " ".join(_CELLS[MOVE_NUMBERS[move]])


def parse_move(line: str) -> str:
    """The move in `row column`, as u3tp writes it. Whatever follows is a comment."""
    name = _NAMES.get(tuple(line.split(None, 2)[:2]))
    if name is None:
        raise ValueError(f"expected `row column`, each from 0 to 8, not {line.strip()[:40]!r}")
    return name
