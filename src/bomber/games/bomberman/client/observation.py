"""What a bot's function is given, and the check of what it returns."""

from collections.abc import Callable
from functools import cached_property

from bomber._core import Bomberman, BombermanBomb, BombermanFlame, BombermanPlayer
from bomber.games.bomberman.moves import WORDS, Action, Move, with_words
from bomber.games.bomberman.rules import Rules
from bomber.games.bomberman.state import BombermanState, mate_of, observed_state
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
    answer = call_quietly(bot, observation)
    try:
        if isinstance(answer, (tuple, list)) and observation.rules.radio:
            return with_words([_MOVES[answer[0]], *answer[1:]])
        return _MOVES[answer], 0, 0
    except (LookupError, TypeError, ValueError):
        words = ", or a tuple of one and two words from 0 to 8" * observation.rules.radio
        raise ValueError(
            f"the bot returned {answer!r}; a move is a Move, {', '.join(WORDS[1:])},"
            f" stay or None{words}"
        ) from None
