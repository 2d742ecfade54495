"""A person's seat in u3t."""

from contextlib import ExitStack
from time import perf_counter

from msgspec.structs import replace

from bomber._core import U3t
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.skill import TOP_LEVEL, Opponent
from bomber.games.u3t.terminal import U3tTerminal
from bomber.games.u3t.u3tp import parse_move
from bomber.match.seat import Seat
from bomber.match.seats.builtin import BuiltinSeat
from bomber.match.seats.seating import Seating
from bomber.web.play.person import Person, Playing, TerminalGame
from bomber.web.play.session import PlaySession


class U3tPerson(Person):
    def __init__(self, seating: Seating) -> None:
        super().__init__(seating)
        self._position: U3t = seating.referee.state()
        self._referee = seating.referee
        self.asked_at = perf_counter()

    @property
    def turn(self) -> int:
        return self._referee.turn

    def ask(self) -> None:
        self.waiting = self.action is None  # a move may come while the bot is still starting
        self.asked_at = perf_counter()

    def press(self, action: str | None) -> None:
        """ValueError says why the move cannot be played. Unlike a bot's, it does not lose."""
        if self._position.to_move != self.index or self.action:
            raise ValueError("it is not your turn")
        self._position.copy().play(parse_move((action or "")[:40]))
        self.answer(action)


class U3tPlaying(Playing):
    opponents = ("search",)
    top_level = TOP_LEVEL

    def __init__(self, game: U3tGame) -> None:
        super().__init__(replace(game, opening_plies=0))

    def person(self, seating: Seating) -> Person:
        return U3tPerson(seating)

    def terminal(self, session: PlaySession) -> TerminalGame:
        return U3tTerminal(session)

    def level_seat(self, seating: Seating, level: int, at_end: ExitStack) -> Seat:
        engine = Opponent(level, seating.spec.seed)
        at_end.callback(engine.stop.set)
        return BuiltinSeat(seating, engine.choose, seating.spec.clock.move_ms)
