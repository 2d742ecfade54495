"""How a game lets a person play it."""

from abc import ABC, abstractmethod
from contextlib import ExitStack
from typing import TYPE_CHECKING, Protocol

from bomber.match.game import Game
from bomber.match.seat import Seat
from bomber.seats.seating import Seating

if TYPE_CHECKING:
    from bomber.viewer.play.session import PlaySession


class Person(Seat):
    """A seat with no deadline. ValueError says why a command is refused."""

    paused = False

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating.table, seating.place, seating.bot.name)

    @abstractmethod
    def press(self, action: str) -> None: ...

    def hold(self, action: str | None) -> None:
        """Take this action in every turn that has no key of its own."""

    def pause(self, paused: bool) -> None:
        """Only a game in real time has a pause."""


class TerminalGame(Protocol):
    """A person's game as text and keys."""

    KEYS: str  # their legend

    def lines(self) -> list[str]: ...
    def press(self, key: str) -> str:
        """Returns what to tell the person."""


class Playing(ABC):
    """A simultaneous game is played in real time. In any other, moves can be taken back."""

    game: Game  # with the settings that suit a person
    opponents: tuple[str, ...]  # the usual ones
    top_level = 0  # of its searching bot; 0 if that has no levels

    @abstractmethod
    def person(self, seating: Seating) -> Person: ...

    @abstractmethod
    def terminal(self, session: "PlaySession") -> TerminalGame: ...

    def level_seat(self, seating: Seating, level: int, at_end: ExitStack) -> Seat:
        """The searching bot at one of its levels."""
        raise NotImplementedError
