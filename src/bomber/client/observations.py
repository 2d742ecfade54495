"""What a bot's function is given, and the check of what it returns."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cached_property

from bomber._core import Bomberman, BombermanBomb, BombermanFlame, BombermanPlayer, U3t
from bomber.games.bomberman.moves import WORDS
from bomber.games.bomberman.rules import Rules
from bomber.protocols.u3tp import MOVE_NAMES


class BombermanObservation:
    """One turn of Bomberman, as one seat knows it. (0, 0) is the top left corner."""

    def __init__(self, view: Bomberman, seat: int, move_ms: int = 0) -> None:
        self._view = view
        self.seat = seat  # from 0
        self.move_ms = move_ms  # the time for this move; 0 if the wire does not say

    @property
    def turn(self) -> int:
        return self._view.turn

    @property
    def rules(self) -> Rules:
        return self._view.rules

    @property
    def width(self) -> int:
        return self._view.width

    @property
    def height(self) -> int:
        return self._view.height

    @cached_property
    def cells(self) -> tuple[str, ...]:
        """`cells[y][x]` is one of `# . R o * ? b r k 1 2 3 4`, as in docs/bots.md."""
        return self._view.rows()

    @cached_property
    def me(self) -> BombermanPlayer:
        return self._view.player(self.seat)

    @cached_property
    def others(self) -> dict[int, BombermanPlayer]:
        """The other players who are alive and in sight, by seat."""
        players = {seat: self._view.player(seat) for seat in self._view.living()}
        return {seat: one for seat, one in players.items() if seat != self.seat and one.x >= 0}

    @cached_property
    def bombs(self) -> list[BombermanBomb]:
        return self._view.bombs()

    @cached_property
    def flames(self) -> list[BombermanFlame]:
        return self._view.flames()

    def model(self) -> Bomberman:
        """A new game that stands as this one does, to play ahead on."""
        return self._view.copy()


class U3tObservation:
    """A position of Ultimate Tic-Tac-Toe in which it is the bot's move."""

    def __init__(self, position: U3t, move_ms: int = 0) -> None:
        self._position = position
        text = position.text()
        self.seat = position.to_move  # 0 is X, 1 is O
        self.move_ms = move_ms  # the time for this move; 0 if the wire does not say
        self.cells = tuple(text[start : start + 9] for start in range(0, 81, 9))  # of `.`, X and O
        self.boards = position.boards()  # `.` open, X or O won, `=` full
        self.legal = tuple(MOVE_NAMES[move] for move in position.legal_moves())  # such as `35`

    def model(self) -> U3t:
        """A new position that stands as this one does, to play ahead on."""
        return self._position.copy()


BombermanFunction = Callable[[BombermanObservation], str | None]
U3tFunction = Callable[[U3tObservation], str]

_MOVES = {None: 0, "stay": 0} | {word: move for move, word in enumerate(WORDS)}


def ask_bomberman(bot: BombermanFunction, observation: BombermanObservation) -> int:
    """The bot's move, as the core numbers it."""
    with redirect_stdout(sys.stderr):  # stdout may be the wire
        word = bot(observation)
    if not isinstance(word, str | None) or word not in _MOVES:
        raise ValueError(f"the bot returned {word!r}; a move is {', '.join(WORDS[1:])} or None")
    return _MOVES[word]


def ask_u3t(bot: U3tFunction, observation: U3tObservation) -> str:
    with redirect_stdout(sys.stderr):
        move = bot(observation)
    if move not in observation.legal:
        raise ValueError(f"the bot returned {move!r}; the legal moves are {observation.legal}")
    return move
