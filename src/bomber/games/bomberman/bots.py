"""The built-in Bomberman players."""

from typing import ClassVar, Protocol

from bomber._core import Bomberman, BombermanSearch, Random, bomberman_simple_move

DEFAULT_NODES = 5000

_SHARE_TO_THINK = 0.9
_WORDS = (None, "up", "down", "left", "right", "bomb")  # by the core's move


class BombermanBot(Protocol):
    thinks: ClassVar[bool]  # whether `choose` takes real time, which it spends without the GIL

    def __init__(self, seed: int, seat: int) -> None: ...

    def choose(self, game: Bomberman, move_ms: int, nodes: int) -> str | None:
        """One of the five words, or None. A limit of 0 is none; with neither, DEFAULT_NODES."""


class IdleBot(BombermanBot):
    thinks = False

    def __init__(self, seed: int, seat: int) -> None:
        pass

    def choose(self, game: Bomberman, move_ms: int, nodes: int) -> str | None:
        return None


class RandomBot(BombermanBot):
    thinks = False

    def __init__(self, seed: int, seat: int) -> None:
        self._rng = Random(seed)

    def choose(self, game: Bomberman, move_ms: int, nodes: int) -> str | None:
        return _WORDS[self._rng.below(len(_WORDS))]


class SimpleBot(BombermanBot):
    thinks = False

    def __init__(self, seed: int, seat: int) -> None:
        self._rng = Random(seed)
        self._seat = seat

    def choose(self, game: Bomberman, move_ms: int, nodes: int) -> str | None:
        return _WORDS[bomberman_simple_move(game, self._seat, self._rng)]


class SearchBot(BombermanBot):
    thinks = True

    def __init__(self, seed: int, seat: int) -> None:
        self._search = BombermanSearch(seed)
        self._seat = seat

    def choose(self, game: Bomberman, move_ms: int, nodes: int) -> str | None:
        nodes = nodes if nodes or move_ms else DEFAULT_NODES
        return _WORDS[self._search.choose(game, self._seat, move_ms * _SHARE_TO_THINK, nodes)]


BOTS: dict[str, type[BombermanBot]] = {
    "idle": IdleBot,
    "random": RandomBot,
    "simple": SimpleBot,
    "search": SearchBot,
}
NAMES = tuple(BOTS)


def make_bot(name: str, seed: int, seat: int) -> BombermanBot:
    """A player for one game. `name` is one of NAMES; bots may share a seed."""
    if name not in BOTS:
        raise ValueError(
            f"no built-in Bomberman bot is called {name!r}; there are {', '.join(BOTS)}"
        )
    return BOTS[name](seed * 4 + seat, seat)
