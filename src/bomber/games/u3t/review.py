"""Each side's mistakes in a u3t game."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

import msgspec

from bomber._core import U3t
from bomber.games.u3t.evaluation import Judgement, evaluate_move
from bomber.games.u3t.u3tp import MOVE_NUMBERS, marks_in

_SIDES: tuple[Literal["X"], Literal["O"]] = "X", "O"
_SIGNS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??", None: ""}
_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}


class ReviewedMove(msgspec.Struct, frozen=True):
    """One move of a review. Scores are expected results for X."""

    ply: int  # from 1, counted from the empty grid
    side: Literal["X", "O"]
    move: str
    opening: bool  # whether it was set before the players took over
    score: float
    best: str
    best_score: float
    loss: float
    judgement: Judgement | None


def review(start: U3t, moves: Sequence[str], opening: int, nodes: int) -> Iterator[ReviewedMove]:
    """Judge each move, also the first `opening` ones, which were nobody's choice."""
    position, made = start.copy(), marks_in(start.text())
    for index, move in enumerate(moves):
        after = evaluate_move(position, move, nodes)
        assert after.verdict
        yield ReviewedMove(
            made + index + 1,
            _SIDES[position.to_move],
            move,
            index < opening,
            after.score,
            *msgspec.structs.astuple(after.verdict),
        )
        position.play(MOVE_NUMBERS[move])


HEADING = "Move     Played  Score for X"


def describe_move(move: ReviewedMove) -> str:
    sign = "" if move.opening else _SIGNS[move.judgement]
    number = f"{(move.ply + 1) // 2}. {move.side}"
    text = f"{number:>6}   {move.move + sign:<7} {move.score:+.2f}"
    if move.opening:
        return f"{text}  opening"
    if move.judgement:
        return f"{text}  {move.judgement}: {move.best} was best ({move.best_score:+.2f})"
    return text


def describe_side(side: str, name: str, moves: Sequence[ReviewedMove]) -> str:
    own = [move for move in moves if move.side == side and not move.opening]
    label = f"{side} ({name})" if name else side
    if not own:
        return f"{label}: no move"
    counts = {kind: sum(move.judgement == kind for move in own) for kind in get_args(Judgement)}
    listed = ", ".join(f"{n} {kind if n == 1 else _PLURALS[kind]}" for kind, n in counts.items())
    return f"{label}: {listed}; mean loss {sum(move.loss for move in own) / len(own):.3f}"
