"""The built-in Bomberman players."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from bomber._core import Bomberman, BombermanSearch, Random, bomberman_simple_move
from bomber.games.bomberman.moves import WORDS

if TYPE_CHECKING:
    from bomber.match.game import BuiltinBot

_SHARE_TO_THINK = 0.9
_WORDS = (None, *WORDS[1:])  # by the core's move; to stay is no action


class _QuickBot:
    thinks: ClassVar[bool] = False

    def __init__(self, seed: int, seat: int) -> None:
        self._rng = Random(seed * 4 + seat)
        self._seat = seat


class IdleBot(_QuickBot):
    def choose(self, game: Bomberman, move_ms: int, nodes: int) -> str | None:
        return None


class RandomBot(_QuickBot):
    def choose(self, game: Bomberman, move_ms: int, nodes: int) -> str | None:
        return _WORDS[self._rng.below(len(_WORDS))]


class SimpleBot(_QuickBot):
    def choose(self, game: Bomberman, move_ms: int, nodes: int) -> str | None:
        return _WORDS[bomberman_simple_move(game, self._seat, self._rng)]


class SearchBot:
    thinks: ClassVar[bool] = True

    def __init__(self, seed: int, seat: int) -> None:
        self._search = BombermanSearch(seed * 4 + seat)
        self._seat = seat

    def choose(self, game: Bomberman, move_ms: int, nodes: int) -> str | None:
        ms = move_ms * _SHARE_TO_THINK
        if not nodes:  # a game has hundreds of turns, so use only a small part of a long move time
            ms = min(ms, 3 * move_ms**0.5)
        return _WORDS[self._search.choose(game, self._seat, ms, nodes)]


BOTS: dict[str, type[BuiltinBot]] = {
    "idle": IdleBot,
    "random": RandomBot,
    "simple": SimpleBot,
    "search": SearchBot,
}
NAMES = tuple(BOTS)


def make_bot(name: str, seed: int, seat: int) -> BuiltinBot:
    """A player for one game. `name` is one of NAMES; bots may share a seed."""
    if name not in BOTS:
        raise ValueError(
            f"no built-in Bomberman bot is called {name!r}; there are {', '.join(BOTS)}"
        )
    return BOTS[name](seed, seat)
