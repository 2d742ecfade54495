"""A Bomberman bot: run from bombs, blow up rocks and rivals, and collect power-ups.

`python bot.py` speaks frames, and `python bot.py HOST PORT [NAME TOKEN]` plays over TCP.
With `--stay` at the end, it plays game after game there.
Ideas: wait out a long fuse (`bomb.turns`), trap a rival, or try moves ahead on `seen.model()`.

`seen.cells[y][x]` is # wall, R rock, . ground, o bomb, * flame, b r k power-ups, ? fog, or 1-4.
"""

import signal
import sys
from collections import deque
from collections.abc import Callable

from bomber import BombermanObservation, Move, play_frames, play_tcp

Cell = tuple[int, int]

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
ESCAPE_STEPS = 4


def choose(seen: BombermanObservation) -> str | None:
    """Returns up, down, left, right, bomb, or None to stay."""
    me = seen.me
    # Under the classic rules our last move is still pending, and this one starts where it ends.
    dx, dy = STEPS.get(Move(me.pending).name.lower(), (0, 0))
    here = me.x + dx, me.y + dy
    danger = {cell for bomb in seen.bombs for cell in blast(seen, (bomb.x, bomb.y), bomb.radius)}

    def wanted(cell: Cell) -> bool:
        return symbol(seen, cell) in "brk" or worth_a_bomb(seen, cell, danger)

    if here in danger:
        moves = route(seen, here, set(), lambda cell: cell not in danger)
    elif me.bombs < me.max_bombs and worth_a_bomb(seen, here, danger):
        return "bomb"
    else:
        moves = route(seen, here, danger, wanted)
    return moves[0] if moves else None


def worth_a_bomb(seen: BombermanObservation, cell: Cell, danger: set[Cell]) -> bool:
    hit = blast(seen, cell, seen.me.radius)
    rivals = {(rival.x, rival.y) for rival in seen.others.values()}
    if not any(symbol(seen, other) == "R" or other in rivals for other in hit):
        return False
    return 0 < len(route(seen, cell, danger, lambda other: other not in hit)) <= ESCAPE_STEPS


def blast(seen: BombermanObservation, cell: Cell, radius: int) -> list[Cell]:
    """The cells that a bomb would burn. A radius counts the bomb's own cell."""
    cells = [cell]
    for dx, dy in STEPS.values():
        for reach in range(1, radius):
            other = cell[0] + reach * dx, cell[1] + reach * dy
            if symbol(seen, other) in "#?":
                break
            cells.append(other)
            if symbol(seen, other) == "R":
                break
    return cells


def route(
    seen: BombermanObservation, start: Cell, avoided: set[Cell], is_goal: Callable[[Cell], bool]
) -> list[str]:
    """The moves to the nearest goal. Empty if it is here, or if there is no way."""
    visited = {start, *avoided, *((bomb.x, bomb.y) for bomb in seen.bombs)}
    walkable = f".brk{seen.seat + 1}"
    queue: deque[tuple[Cell, list[str]]] = deque([(start, [])])
    while queue:
        cell, moves = queue.popleft()
        if is_goal(cell):
            return moves
        for move, (dx, dy) in STEPS.items():
            other = cell[0] + dx, cell[1] + dy
            if other not in visited and symbol(seen, other) in walkable:
                visited.add(other)
                queue.append((other, [*moves, move]))
    return []


def symbol(seen: BombermanObservation, cell: Cell) -> str:
    x, y = cell
    return seen.cells[y][x]


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it with no traceback
    stay = sys.argv[-1] == "--stay"
    match sys.argv[1:-1] if stay else sys.argv[1:]:
        case [host, port]:
            play_tcp(choose, f"{host}:{port}", stay=stay)
        case [host, port, name, token]:
            play_tcp(choose, f"{host}:{port}", name=name, token=token, stay=stay)
        case _:
            # If it comes to remember things, pass before_game= a function that forgets them.
            play_frames(choose)
