"""What a bot's function is given, and the check of what it returns."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from bomber._core import Bomberman, BombermanBomb, BombermanFlame, BombermanPlayer
from bomber.games.bomberman.moves import WORDS, Action, Move, with_words
from bomber.games.bomberman.rules import Rules, mate_of
from bomber.games.bomberman.state import BombermanState, observed_state
from bomber.system.stdout import call_quietly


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

    @property
    def radio(self) -> tuple[int, int]:
        """The two words that the mate sent in the last turn; 0 is silence."""
        return self._view.said(mate_of(self.seat)) if self.rules.radio else (0, 0)

    def model(self) -> BombermanState:
        """A new game that stands as this one does, to play ahead on."""
        return observed_state(self._view)


BombermanFunction = Callable[
    [BombermanObservation], str | int | tuple[str | int | None, int, int] | None
]

_MOVES: dict[object, Move] = {
    name: move for move in Move for name in (move, move.name.lower(), WORDS[move] or None)
}


def ask_bomberman(bot: BombermanFunction, observation: BombermanObservation) -> Action:
    answer: Any = call_quietly(bot, observation)
    plain = answer.tolist() if hasattr(answer, "tolist") else answer  # as a policy returns it
    has_radio, has_words = observation.rules.radio, isinstance(plain, (tuple, list))
    try:
        if has_words and has_radio:
            return with_words([_MOVES[plain[0]], *plain[1:]])
        return _MOVES[plain], 0, 0
    except (LookupError, TypeError, ValueError):
        advice = ""
        if has_radio:
            advice = "; or give (move, word, word), with each word from 0 to 8"
        elif has_words:
            advice = "; words need rules with radio, and for a program frames-full or TCP"
        raise ValueError(
            f"the bot returned {answer!r}; a move is a Move, {', '.join(WORDS[1:])},"
            f" stay, None or 0 to 5{advice}"
        ) from None
