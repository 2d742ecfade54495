"""How a game lets a person play it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Protocol

from bomber.match.game import Game
from bomber.match.seat import Seat
from bomber.match.seats.seating import Seating
from bomber.system.reactor import Steps
from bomber.web.play.controls import OwnView

if TYPE_CHECKING:
    from bomber.web.play.session import PlaySession


class Person(Seat):
    """A seat with no deadline. ValueError says why a command is refused."""

    paused = False
    own_view: OwnView | None = None

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating.context, seating.place, seating.bot.name)
        # Call it with the text and the scene of each new `own_view`.
        self.on_view: Callable[[str, str], None] = lambda text, scene: None
        self.play_turn: Callable[[list[str | None]], Steps] | None = None  # as in `Match`

    @property
    def turn(self) -> int | None:
        """A number that changes with what the person has to answer. None in real time."""
        return None

    @abstractmethod
    def press(self, action: str | None) -> None: ...

    def insist(self, action: str | None) -> None:
        """As `press`, but the move stands even if it puts the person out."""
        self.press(action)

    def hold(self, action: str | None) -> None:
        """Take this action in every turn that has no key of its own."""

    def pause(self, paused: bool) -> None:
        """Pause the game, or go on. Only a game in real time has a pause."""


class TerminalGame(Protocol):
    """A person's game as text and keys."""

    KEYS: str  # their legend

    def lines(self) -> list[str]: ...
    def press(self, key: str) -> str:
        """Act on a key, and return what to tell the person."""


class Playing(ABC):
    opponents: tuple[str, ...]  # the usual ones
    in_real_time = False
    has_secrets = False  # whether the person sees only `own_view` until the game is over
    top_level = 0  # of its searching bot; 0 if that has no levels

    def __init__(self, game: Game) -> None:
        self.game = game  # with the settings that suit a person

    @property
    def has_undo(self) -> bool:
        return not (self.in_real_time or self.has_secrets)

    @abstractmethod
    def person(self, seating: Seating) -> Person: ...

    @abstractmethod
    def terminal(self, session: "PlaySession") -> TerminalGame: ...

    def level_seat(self, seating: Seating, level: int, at_end: ExitStack) -> Seat:
        """The searching bot at one of its levels."""
        raise NotImplementedError
