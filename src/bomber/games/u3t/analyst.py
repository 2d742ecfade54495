"""The rules and the engine behind the analysis board. The page keeps the game."""

from collections.abc import Callable
from typing import Annotated, Any

import msgspec

from bomber._core import U3t, U3tReport, U3tSearch, U3tStop
from bomber.games.u3t.evaluation import Evaluation, evaluate, evaluate_move, evaluation_of
from bomber.games.u3t.network import load_network
from bomber.games.u3t.notation import GameTree, read_game
from bomber.games.u3t.rules import U3tRules
from bomber.games.u3t.scenes import scene_of
from bomber.games.u3t.u3tp import parse_move
from bomber.web.analyst import Analyst

_SEARCH_MS = 60_000
_HASH_MB = 64
_LINE_MOVES = 16


class _Read(msgspec.Struct, tag="read"):
    text: str
    rules: U3tRules


class _Line(msgspec.Struct):
    rules: U3tRules
    start: str | None
    moves: list[str]

    def position(self, moves: list[str]) -> U3t:
        position = GameTree(self.rules, self.start).first_position()
        for move in moves:
            position.play(parse_move(move[:40]))
        return position


class _Show(_Line, tag="show"):
    pass


class _Judge(_Line, tag="judge"):
    pass


class _Search(_Line):
    lines: Annotated[int, msgspec.Meta(ge=1, le=9)]


class Finding(msgspec.Struct):
    depth: int
    nodes: int
    lines: list[Evaluation]


class U3tAnalyst(Analyst):
    def __init__(self) -> None:
        self._stop = U3tStop()

    def answer(self, question: bytes) -> object:
        asked: _Read | _Show | _Judge = _decode(question, _Read | _Show | _Judge)
        if isinstance(asked, _Read):
            return read_game(asked.text, asked.rules)
        position, moves = asked.position(asked.moves), asked.moves
        if isinstance(asked, _Show):
            return scene_of(position, moves[-1] if moves else None)
        return evaluate_move(asked.position(moves[:-1]), moves[-1]) if moves else evaluate(position)

    def search(self, order: bytes, tell: Callable[[object], object]) -> None:
        asked: _Search = _decode(order, _Search)
        position = asked.position(asked.moves)

        def report(found: U3tReport) -> None:
            lines = [evaluation_of(line, position, _LINE_MOVES) for line in found.lines]
            tell(Finding(found.depth, found.nodes, lines))

        search = U3tSearch(load_network(), _HASH_MB)
        report(
            search.run(
                position,
                hard_ms=_SEARCH_MS,
                multipv=asked.lines,
                stop=self._stop,
                on_iteration=report,
            )
        )

    def stop(self) -> None:
        self._stop.set()


def _decode(message: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(message, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"not a message of the analysis board: {error}") from None
