"""The built-in bots of a game that lists its moves."""

from typing import TYPE_CHECKING

from bomber._core import Random
from bomber.games.external.views import legal_in
from bomber.match.game import BuiltinBot

if TYPE_CHECKING:
    from bomber.games.external.python.referee import SearchedViews

_USUAL_NODES = 1000  # if the clock sets no limit at all
_SHARE_OF_TIME = 0.9


class RandomBot(BuiltinBot):
    thinks = False

    def __init__(self, seed: int, seat: int) -> None:
        self._rng = Random(seed)
        self._seat = seat

    def choose(self, game: "SearchedViews", move_ms: int, nodes: int) -> str | None:
        moves = legal_in(game.view(self._seat).decode())
        return moves[self._rng.below(len(moves))] if moves else None


class SearchBot(BuiltinBot):
    thinks = True

    def __init__(self, seed: int, seat: int) -> None:
        self._rng = Random(seed)

    def choose(self, game: "SearchedViews", move_ms: int, nodes: int) -> str | None:
        # Given nodes, it takes the time that they need, so it is as strong on any machine.
        seconds = 0.0 if nodes else move_ms / 1000 * _SHARE_OF_TIME
        return game.search(
            self._rng.below(1 << 30), nodes or (0 if seconds else _USUAL_NODES), seconds
        )
