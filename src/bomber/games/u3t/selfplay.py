"""Games that the engine plays against itself, for training."""

from collections.abc import Iterator
from typing import NamedTuple

from bomber._core import Random, U3t, U3tLine, U3tSearch

_CENTRE = 40
_OPENING_PLIES = 7  # at most so many random moves start a game


class Ply(NamedTuple):
    position: U3t
    best: U3tLine
    played: int


def play_itself(
    search: U3tSearch, codingame: bool, nodes: int, detours: int, rng: Random
) -> Iterator[Ply]:
    """Play one game, which stops at the ply whose search sees a win or a loss within two moves.

    `detours` moves in 100 are random, as most positions in a search follow bad moves.
    """
    position, count = U3t(codingame), 0
    opening = 1 + rng.below(_OPENING_PLIES)
    while position.result is None:
        best = search.run(position, nodes=nodes).lines[0]
        move = best.pv[0]
        if is_last(best):
            yield Ply(position, best, move)
            return
        if not count and rng.below(2):
            move = _CENTRE
        elif count < opening or rng.below(100) < detours:
            move = position.random_move(rng)
        yield Ply(position.copy(), best, move)
        position.play(move)
        count += 1


def is_last(best: U3tLine) -> bool:
    return best.distance is not None and best.distance <= 2
