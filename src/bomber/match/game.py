"""What setting a game up and playing it needs. See docs/maintainers/contributing.md."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Protocol, Self, TypeVar

from msgspec.structs import replace

from bomber.errors import InputError
from bomber.match.options import Option, Settings

if TYPE_CHECKING:
    from bomber.match.dialect import Dialect
    from bomber.match.referee import Referee
    from bomber.match.spec import BotSpec, Clock, MatchSpec
    from bomber.system.programs import Program

T = TypeVar("T")

Measure = Literal["wins", "score"]
# `revised` is the same game with other code, or other limits on that code, as after mending it.
Change = Literal["none", "revised", "other"]
RefereeMaker = Callable[[int, int], "Referee"]  # from the number of seats and the seed
# Gives an InputError that is raised inside it the place of the named setting.
Locate = Callable[[str], AbstractContextManager[None]]


class Wire(NamedTuple):
    """A protocol over which a program plays a game."""

    seat: str  # `MODULE:NAME` of what makes the program's seat from a `Seating`
    connects: bool = False  # whether it goes over a socket, and not over stdin and stdout


FRAMES = Wire("bomber.match.seats.frames:FramesSeat")


class BuiltinBot(Protocol):
    thinks: ClassVar[bool]  # whether `choose` takes real time, which it spends without the GIL

    def __init__(self, seed: int, seat: int) -> None: ...

    def choose(self, state: Any, move_ms: int, nodes: int, /) -> str | None:
        """Choose an action, given what `Referee.state` returned. A limit of 0 is no limit."""


class OwnProcess(Protocol):
    """A process in which a game's code may hang or crash, and its referee needs no round trip."""

    @property
    def is_running(self) -> bool:
        """Whether the process is alive. If not, the next `run` starts it anew."""

    def run(self, function: Callable[..., T], *arguments: object) -> T:
        """Call `function` there; all is pickled. GameError says why the game ended the process."""

    def close(self) -> None: ...


class Game:
    """A game with its settings.

    Each subclass is also a frozen `msgspec.Struct`, tagged with its name, so that replays and
    stores can hold it. Most commands import these classes, so they import the rest when it is used.
    """

    __slots__ = ()

    options: ClassVar[tuple[Option, ...]] = ()
    wires: ClassVar[Mapping[str, Wire]] = {"frames": FRAMES}  # by the PROTOCOL of a bot
    # Increase a built-in bot's number when it starts to play differently. Unlisted ones have 1.
    bot_versions: ClassVar[Mapping[str, int]] = {}
    starts_bots: ClassVar[bool] = False  # whether its own program starts and times them
    gives_scores: ClassVar[bool] = True  # whether a game may end with a score for each seat
    allows_retries: ClassVar[bool] = False  # whether its referee has `why_illegal`
    searches_on_threads: ClassVar[bool] = True  # whether its built-in bots may, beside programs
    pace_ms: ClassVar[int] = 400  # the length of a turn that people can follow
    # What it offers beyond playing, each as `MODULE:NAME`. `registry.game_part` lists them.
    parts: ClassVar[Mapping[str, str]] = {}

    # What it is.

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)  # type: ignore[attr-defined]

    @property
    def title(self) -> str:
        """Its name on a page."""
        return self.name

    @property
    def label(self) -> str:
        """Its name within a sentence."""
        return self.title

    @property
    def seats(self) -> range:
        return range(2, 3)

    @property
    def usual_seats(self) -> int:
        """Two, or as near as it allows."""
        return min(max(2, self.seats[0]), self.seats[-1])

    @property
    def may_pass(self) -> bool:
        """Whether a bot may give no action. If not, it is out at its first missed deadline."""
        return True

    @property
    def simultaneous(self) -> bool:
        """Whether several seats may think at once."""
        return False

    @property
    def max_turns(self) -> int:
        """The limit on turns, unless the user sets one. 0 is none."""
        return 0

    @property
    def has_own_max_turns(self) -> bool:
        """Whether its author chose `max_turns`, which otherwise only guards against a loop."""
        return True

    @property
    def ranked_by(self) -> Measure:
        """What a contest ranks by, unless its host says otherwise."""
        return "wins"

    @property
    def score_range(self) -> tuple[float, float] | None:
        """The worst score and the best, if it says."""
        return None

    @property
    def has_teams(self) -> bool | None:
        """Whether seats play together. None if it does not say."""
        return None

    @property
    def numbered_turns(self) -> bool:
        """Whether frames bots are sent `turn T`."""
        return False

    @property
    def dialect(self) -> "Dialect | None":
        """What its games have found out so far, if it works out its programs' labels."""
        return None

    @property
    def bots(self) -> Mapping[str, type[BuiltinBot]]:
        return {}

    @property
    def starts(self) -> int:
        """How many set starts it has, of which a seed picks number `seed % starts`. Often none."""
        return 0

    def takes_wide_seeds(self, seats: int) -> bool:
        """Whether a seed may have 63 bits, and not only 31. It may start its program to see."""
        return True

    def for_seed(self, seed: int) -> Self:
        """The same game, without the starts that this seed does not pick."""
        return self

    @property
    def program(self) -> "Program | None":
        """Names the user's files that hold its rules: shipped to a cluster, hidden from bots."""
        return None

    def with_program(self, program: "Program") -> Self:
        """The same game, with its files in another place."""
        return self

    def change_from(self, earlier: "Game") -> Change:
        return "none" if self == earlier else "other"

    def reloaded(self) -> Self:
        """The same game, as its files now declare it."""
        return self

    # Setting it up.

    @classmethod
    def named(cls, text: str, settings: Settings) -> Self | None:
        """The game with its usual settings, if this is what a user means by GAME `text`.

        The user's `settings` only limit the loading of it.
        """
        game = cls()
        return game if text.strip().lower() == game.name else None

    def configured(
        self, settings: Settings, bots: Sequence["BotSpec"], seats: int, locate: Locate
    ) -> "Game":
        """The same game, with the values that the user gave to some of `options`."""
        return self

    def configured_clock(self, settings: Settings, clock: "Clock") -> "Clock":
        """`clock`, with any changes that the user's values for `options` make to it."""
        return clock

    def check_conditions(self, spec: "MatchSpec") -> None:
        """Raise InputError if it cannot keep to the clock or the limits."""

    def check_late_bot(self, bot: "BotSpec") -> None:
        """Raise InputError if the settings, chosen before this bot was known, do not suit it."""

    def notices(self, spec: "MatchSpec") -> Iterable[str]:
        """What a user should know before trusting the results. `spec` has every entrant."""
        return ()

    def check(self, seats: int, seed: int) -> None:
        """Raise InputError if these settings could never be played."""

    def check_seat_count(self, seats: int, limit: int = sys.maxsize) -> None:
        fewest, most = self.seats[0], min(self.seats[-1], limit)
        if not fewest <= seats <= most:
            wanted = f"{fewest} to {most}" if fewest < most else most
            raise InputError(f"{self.label} takes {wanted} bots, not {seats}")

    # Playing it.

    def referee(self, seats: int, seed: int) -> "Referee":
        raise NotImplementedError

    def own_process(self) -> OwnProcess | None:
        """Where whole games are best played, if not in the caller's process."""
        return None

    def end_spare_processes(self) -> None:
        """Many games were in play at once, and are over."""

    def attempt(self, play: Callable[[RefereeMaker], T], log: Callable[[str], None] | None) -> T:
        """Call `play`. A game may call it again with another referee, if the first is no use."""
        return play(self.referee)


class GameWithOpenings(Game):
    """A game whose starts are lists of moves, which its struct holds as `openings`."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def openings(self) -> tuple[str, ...]: ...

    @property
    def starts(self) -> int:
        return len(self.openings)

    def opening(self, seed: int) -> str:
        """The one that this seed picks. Empty if there are none."""
        return self.openings[seed % self.starts] if self.starts else ""

    def for_seed(self, seed: int) -> Self:
        return replace(self, openings=(self.opening(seed),)) if self.starts else self  # type: ignore[type-var]
