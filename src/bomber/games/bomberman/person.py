"""A person's seat in Bomberman."""

from collections import deque

from msgspec.structs import replace

from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.moves import WORDS, Move
from bomber.games.bomberman.rules import MODERN
from bomber.games.bomberman.terminal import BombermanTerminal
from bomber.match.seats.seating import Seating
from bomber.web.play.person import Person, Playing, TerminalGame
from bomber.web.play.session import PlaySession

_KEYS_KEPT = 2  # more would make the player run on after the fingers have stopped


class BombermanPerson(Person):
    """A person's seat. The game stands still until the first key, and while it is paused."""

    spectates = True  # so that a person who is dead can pause too

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating)
        self.paused = True
        self._held: str | None = None
        self._pressed: deque[str] = deque(maxlen=_KEYS_KEPT)

    def ask(self) -> None:
        self.waiting = self.paused

    def spectate(self) -> None:
        self.ask()

    def expire(self) -> None:
        """A pause is no missed deadline."""

    def press(self, action: str | None) -> None:
        if action is None or action not in WORDS[1:]:
            raise ValueError(f"a move is one of {', '.join(WORDS[1:])}")
        self._pressed.append(action)
        self.pause(False)

    def hold(self, action: str | None) -> None:
        if action not in (None, *WORDS[Move.UP : Move.BOMB]):
            raise ValueError("only a direction can be held")
        self._held = action

    def pause(self, paused: bool) -> None:
        self.paused = paused
        if not paused:
            self.proceed()

    def collect(self) -> str | None:
        action = self._pressed.popleft() if self._pressed else self._held
        self.account(action, 0.0)
        return action


class BombermanPlaying(Playing):
    in_real_time = True
    opponents = ("simple",) * 3

    def __init__(self, game: BombermanGame) -> None:
        super().__init__(replace(game, rules=MODERN, width=15, height=13))

    def person(self, seating: Seating) -> Person:
        return BombermanPerson(seating)

    def terminal(self, session: PlaySession) -> TerminalGame:
        return BombermanTerminal(session)
