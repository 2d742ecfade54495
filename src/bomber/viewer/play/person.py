"""Seats for a person, who has no deadline."""

from collections import deque
from time import monotonic

from bomber._core import U3t
from bomber.games.bomberman.moves import WORDS
from bomber.games.u3t.u3tp import parse_move
from bomber.match.seat import Seat, Table

NAME = "you"

_KEYS_KEPT = 2  # more would make the player run on after the fingers have stopped


class U3tPerson(Seat):
    def __init__(self, table: Table, index: int, position: U3t) -> None:
        super().__init__(table, index, NAME)
        self._position = position
        self.asked_at = monotonic()

    def ask(self) -> None:
        self.waiting = self.action is None  # a move may come while the bot is still starting
        self.asked_at = monotonic()

    def press(self, action: str) -> None:
        """ValueError says why the move cannot be played. Unlike a bot's, it does not lose."""
        if self._position.to_move != self.index or self.action:
            raise ValueError("it is not your turn")
        self._position.copy().play(parse_move(action))
        self.answer(action)


class BombermanPerson(Seat):
    """The game stands still until the first key, and while it is paused."""

    spectates = True  # so that a person who is dead can pause too

    def __init__(self, table: Table, index: int) -> None:
        super().__init__(table, index, NAME)
        self.paused = True
        self.held: str | None = None
        self._pressed: deque[str] = deque(maxlen=_KEYS_KEPT)

    def ask(self) -> None:
        self.waiting = self.paused

    def spectate(self) -> None:
        self.ask()

    def expire(self) -> None:
        """A pause is no missed deadline."""

    def press(self, action: str) -> None:
        if action not in WORDS[1:]:
            raise ValueError(f"a move is one of {', '.join(WORDS[1:])}")
        self._pressed.append(action)
        self.pause(False)

    def pause(self, paused: bool) -> None:
        self.paused = paused
        if not paused:
            self.proceed()

    def collect(self) -> str | None:
        action = self._pressed.popleft() if self._pressed else self.held
        self.account(action, 0.0)
        return action
