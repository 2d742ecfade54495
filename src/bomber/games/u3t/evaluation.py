"""Our u3t engine's opinion of a position and of a move, as the page and a review show it."""

from functools import lru_cache
from typing import Literal

import msgspec

from bomber._core import U3t, U3tLine, U3tSearch
from bomber.games.u3t.network import load_network
from bomber.games.u3t.u3tp import MOVE_NAMES, MOVE_NUMBERS

USUAL_NODES = 100_000  # a count and not a time, so that a graph is the same everywhere

Judgement = Literal["inaccuracy", "mistake", "blunder"]
# The least loss for each, in the expected result.
_LOSSES: tuple[tuple[float, Judgement], ...] = (
    (0.6, "blunder"),
    (0.3, "mistake"),
    (0.15, "inaccuracy"),
)
_LINE_MOVES = 8


class Verdict(msgspec.Struct, frozen=True):
    best: str
    best_score: float  # for X, after that move
    loss: float  # to the side that moved
    judgement: Judgement | None


class Evaluation(msgspec.Struct, frozen=True):
    score: float  # the expected result for X, from -1 to 1
    proved: Literal["win", "loss", "draw"] | None  # for the side to move
    line: list[str]
    verdict: Verdict | None = None  # on the move that led here


def evaluation_of(line: U3tLine, position: U3t, moves: int = _LINE_MOVES) -> Evaluation:
    score = -line.expected if position.to_move else line.expected
    # Adding 0.0 turns -0.0 into 0.0.
    return Evaluation(round(score, 3) + 0.0, line.proved, [MOVE_NAMES[m] for m in line.pv[:moves]])


def evaluate(position: U3t, nodes: int = USUAL_NODES) -> Evaluation:
    if position.result is not None:
        return Evaluation(float(position.result), None, [])
    return _search(position.text(), position.codingame, nodes)


def evaluate_move(before: U3t, move: str, nodes: int = USUAL_NODES) -> Evaluation:
    """Evaluate the position after `move`. It and the engine's choice are searched equally far."""
    best = evaluate(before, nodes).line[0]
    played, preferred = (evaluate(_after(before, each), nodes) for each in (move, best))
    loss = round((preferred.score - played.score) * (-1 if before.to_move else 1), 3)
    if loss <= 0:
        return msgspec.structs.replace(played, verdict=Verdict(move, played.score, 0.0, None))
    judgement = next((name for least, name in _LOSSES if loss >= least), None)
    return msgspec.structs.replace(played, verdict=Verdict(best, preferred.score, loss, judgement))


def _after(position: U3t, move: str) -> U3t:
    after = position.copy()
    after.play(MOVE_NUMBERS[move])
    return after


@lru_cache(512)
def _search(text: str, codingame: bool, nodes: int) -> Evaluation:
    position = U3t.from_text(text, codingame)
    hash_mb = 4 if nodes <= USUAL_NODES else 64
    return evaluation_of(
        U3tSearch(load_network(), hash_mb).run(position, nodes=nodes).lines[0], position
    )
