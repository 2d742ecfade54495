"""What the page draws of each turn of u3t."""

from collections.abc import Iterator, Sequence

import msgspec

from bomber._core import U3t
from bomber.games.u3t.evaluation import evaluate
from bomber.games.u3t.referee import U3tReferee
from bomber.games.u3t.u3tp import MOVE_NAMES
from bomber.replay.replayer import RefereeReplayer, Replayer
from bomber.viewer.scenes import Scenes, Sight


class U3tScene(msgspec.Struct):
    cells: str  # 81, row by row
    boards: str
    legal: list[str]
    to_move: int
    last: str | None


class U3tScenes(Scenes):
    lists_moves = True

    def __init__(self, replayer: Replayer) -> None:
        assert isinstance(replayer, RefereeReplayer)
        assert isinstance(replayer.referee, U3tReferee)
        self._referee = replayer.referee
        self._turns: list[tuple[U3t, U3tScene]] = []
        self.evaluate = lambda turn: evaluate(turn[0])
        self.note_turn()

    def note_turn(self) -> list[int]:
        position, history = self._referee.position.copy(), self._referee.history
        legal = [MOVE_NAMES[move] for move in position.legal_moves() if self._referee.acting]
        last = history[-1] if history else None
        scene = U3tScene(position.text()[:81], position.boards(), legal, position.to_move, last)
        self._turns.append((position, scene))
        return []

    def states(
        self, first: int, actions: Sequence[Sequence[str | None]], sight: Sight
    ) -> Iterator[tuple[U3t, U3tScene]]:
        return iter(self._turns[first:])

    def draw(self, states: Iterator[tuple[U3t, U3tScene]], sight: Sight) -> Iterator[U3tScene]:
        return (scene for _, scene in states)
