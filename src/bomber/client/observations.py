"""What a bot's function is given, and the check of what it returns."""

import sys
from collections.abc import Callable, Hashable
from contextlib import redirect_stdout
from functools import cached_property

from bomber._core import Bomberman, BombermanBomb, BombermanFlame, BombermanPlayer, U3t
from bomber.games.bomberman.moves import WORDS, Move
from bomber.games.bomberman.rules import Rules
from bomber.games.bomberman.state import BombermanState, observed_state
from bomber.games.u3t_state import U3tState, public_state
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
        """`cells[y][x]` is one of `# . R o * ? b r k 1 2 3 4`, as in docs/python-api.md."""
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

    def model(self) -> BombermanState:
        """A new game that stands as this one does, to play ahead on."""
        return observed_state(self._view)


class U3tObservation:
    """A position of Ultimate Tic-Tac-Toe in which it is the bot's move."""

    def __init__(self, position: U3t, move_ms: int = 0) -> None:
        self._position = position
        text = position.text()
        self.seat = position.to_move  # 0 is X, 1 is O
        self.move_ms = move_ms  # the time for this move; 0 if the wire does not say
        self.cells = tuple(text[start : start + 9] for start in range(0, 81, 9))  # of `.`, X and O
        self.boards = position.boards()  # `.` open, X or O won, `=` full
        self.legal = position.legal_moves()  # each is board * 9 + cell

    def model(self) -> U3tState:
        """A new position that stands as this one does, to play ahead on."""
        return public_state(self._position)


BombermanFunction = Callable[[BombermanObservation], str | int | None]
U3tFunction = Callable[[U3tObservation], str | int]

_MOVES: dict[object, Move] = {
    name: move for move in Move for name in (move, move.name.lower(), WORDS[move] or None)
}


def ask_bomberman(bot: BombermanFunction, observation: BombermanObservation) -> Move:
    with redirect_stdout(sys.stderr):  # stdout may be the wire
        answer = bot(observation)
    if not isinstance(answer, Hashable) or answer not in _MOVES:
        raise ValueError(
            f"the bot returned {answer!r}; a move is a Move, {', '.join(WORDS[1:])}, stay or None"
        )
    return _MOVES[answer]


def ask_u3t(bot: U3tFunction, observation: U3tObservation) -> str:
    """The move by its name, such as `35`."""
    with redirect_stdout(sys.stderr):
        answer = bot(observation)
    for move in observation.legal:
        if answer in (move, MOVE_NAMES[move]):
            return MOVE_NAMES[move]
    raise ValueError(f"the bot returned {answer!r}; the legal moves are {observation.legal}")
