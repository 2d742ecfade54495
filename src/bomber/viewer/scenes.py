"""What the page draws of each turn. Every state comes from the core."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from itertools import zip_longest

import msgspec

from bomber._core import Bomberman, BombermanBomb, BombermanFlame, BombermanPlayer, U3t
from bomber.games.bomberman.referee import BombermanReferee
from bomber.games.u3t.referee import U3tReferee
from bomber.games.u3t.u3tp import MOVE_NAMES

CHUNK_TURNS = 32  # the page fetches this many turns at a time

Sight = Callable[[Bomberman], Bomberman]


class BombermanScene(msgspec.Struct):
    rows: list[str | None]  # None is the row of the scene before
    players: list[BombermanPlayer]
    bombs: list[BombermanBomb]
    flames: list[BombermanFlame]
    next_close: int | None


class U3tScene(msgspec.Struct):
    cells: str  # 81, row by row
    boards: str
    legal: list[str]
    to_move: int
    last: str | None


Scene = BombermanScene | U3tScene


class BombermanScenes:
    """Keeps one state for each chunk, and plays on from it when asked."""

    def __init__(self, referee: BombermanReferee) -> None:
        self._referee = referee
        self._checkpoints = [_fork(referee)]
        self._living = referee.game.living()

    def note_turn(self) -> list[int]:
        """The referee has played a turn. Returns the seats that died in it."""
        game = self._referee.game
        if game.turn % CHUNK_TURNS == 0:
            self._checkpoints.append(_fork(self._referee))
        before, self._living = self._living, game.living()
        return [] if before == self._living else [s for s in before if s not in self._living]

    def states(self, chunk: int, actions: Sequence[Sequence[str | None]]) -> Iterator[Bomberman]:
        """The chunk's first state, then the same object after each turn of `actions`."""
        referee = _fork(self._checkpoints[chunk])
        yield referee.game
        for turn in actions:
            referee.play(turn)
            yield referee.game


class U3tScenes:
    def __init__(self, referee: U3tReferee) -> None:
        self.positions: list[U3t] = []
        self.scenes: list[U3tScene] = []
        self._referee = referee
        self.note_turn()

    def note_turn(self) -> list[int]:
        position, history = self._referee.position.copy(), self._referee.history
        legal = [MOVE_NAMES[move] for move in position.legal_moves() if self._referee.acting]
        last = history[-1] if history else None
        self.positions.append(position)
        self.scenes.append(
            U3tScene(position.text()[:81], position.boards(), legal, position.to_move, last)
        )
        return []


def bomberman_scenes(games: Iterable[Bomberman], under_rocks: bool) -> Iterator[BombermanScene]:
    before: Sequence[str] = ()
    for game in games:
        rows = game.rows(hidden=under_rocks)
        changed = [None if row == was else row for row, was in zip_longest(rows, before)]
        players = [game.player(seat) for seat in range(game.seats)]
        yield BombermanScene(changed, players, game.bombs(), game.flames(), game.next_close)
        before = rows


def common_sight(game: Bomberman) -> Bomberman:
    """What every seat knows of a game without fog: each view drops the others' secrets."""
    return game.view(0).view(1)


def _fork(referee: BombermanReferee) -> BombermanReferee:
    fork = copy(referee)
    fork.game = referee.game.copy()
    return fork
