"""What the page draws of each turn of u3t."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from bomber._core import U3t
from bomber.games.u3t.evaluation import Evaluation, evaluate, evaluate_move
from bomber.games.u3t.referee import U3tReferee
from bomber.games.u3t.u3tp import MOVE_NAMES
from bomber.replay.replayer import RefereeReplayer, Replayer
from bomber.web.scenes import Death, Scenes, Sight


class U3tScene(msgspec.Struct):
    cells: str  # 81, row by row
    boards: str
    legal: list[str]
    to_move: int
    last: str | None
    text: str  # as u3tp writes the position
    result: int | None


def scene_of(position: U3t, last: str | None, is_open: bool = True) -> U3tScene:
    legal = [MOVE_NAMES[move] for move in position.legal_moves() if is_open]
    text = position.text()
    return U3tScene(
        text[:81], position.boards(), legal, position.to_move, last, text, position.result
    )


class Setting(msgspec.Struct):
    scoring: str
    opening: list[str]


class Reached(NamedTuple):
    position: U3t
    scene: U3tScene
    before: U3t | None  # None unless a player's move led here


class U3tScenes(Scenes):
    lists_moves = True

    def __init__(self, replayer: Replayer) -> None:
        assert isinstance(replayer, RefereeReplayer)
        assert isinstance(replayer.referee, U3tReferee)
        self._referee = referee = replayer.referee
        self._turns: list[Reached] = []
        self.rules = Setting(
            "codingame" if referee.position.codingame else "standard", [*referee.history]
        )
        self.evaluate = _evaluate
        self.note_turn()

    def note_turn(self) -> list[Death]:
        position, history = self._referee.position.copy(), self._referee.history
        scene = scene_of(position, history[-1] if history else None, bool(self._referee.acting))
        has_moved = self._turns and self._turns[-1].scene.cells != scene.cells
        self._turns.append(
            Reached(position, scene, self._turns[-1].position if has_moved else None)
        )
        return []

    def states(
        self, first: int, actions: Sequence[Sequence[str | None]], sight: Sight
    ) -> Iterator[Reached]:
        return iter(self._turns[first:])

    def draw(self, states: Iterator[Reached], sight: Sight) -> Iterator[U3tScene]:
        return (reached.scene for reached in states)


def _evaluate(reached: Reached) -> Evaluation:
    position, scene, before = reached
    return evaluate_move(before, scene.last) if before and scene.last else evaluate(position)
