"""All that the rest of bomber knows of a game. docs/contributing.md says how to add one."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from bomber.errors import InputError

if TYPE_CHECKING:
    import click

    from bomber.api.frames import Client
    from bomber.authoring.checks import Checks
    from bomber.authoring.starters import Starters
    from bomber.bench import Workload
    from bomber.match.referee import Referee
    from bomber.match.seat import Seat
    from bomber.match.spec import BotSpec, Clock, MatchSpec
    from bomber.replay.records import Header
    from bomber.replay.replayer import Replayer
    from bomber.seats.seating import Seating
    from bomber.system.programs import Program
    from bomber.viewer.analyst import Analyst
    from bomber.viewer.play.person import Playing
    from bomber.viewer.scenes import Scenes

T = TypeVar("T")

RefereeMaker = Callable[[int, int], "Referee"]  # from the number of seats and the seed
# Gives an InputError that is raised inside it the place of the named setting.
Blame = Callable[[str], AbstractContextManager[None]]


class Option(NamedTuple):
    """A setting of a game: a flag of `bomber match`, and a key of a tournament's file."""

    name: str
    kind: type[str | bool | Path] | range | tuple[str, ...]  # a tuple holds the choices
    help: str
    metavar: str | None = None
    suggestions: tuple[str, ...] = ()  # what Tab offers; "FILE" stands for the names of files


class BuiltinBot(Protocol):
    thinks: ClassVar[bool]  # whether `choose` takes real time, which it spends without the GIL

    def __init__(self, seed: int, seat: int) -> None: ...

    def choose(self, state: Any, move_ms: int, nodes: int, /) -> str | None:
        """The action in `Referee.state`. A limit of 0 is none."""


class OwnProcess(Protocol):
    """A process in which a game's code may hang or crash, and its referee needs no round trip."""

    @property
    def is_running(self) -> bool:
        """If not, the next `run` starts it anew."""

    def run(self, function: Callable[..., T], *arguments: object) -> T:
        """Call `function` there; all is pickled. GameError says why the game ended the process."""

    def close(self) -> None: ...


class Game:
    """A game with its settings.

    Each subclass is also a frozen `msgspec.Struct`, tagged with its name, so that replays and
    stores can hold it. Most commands import these classes, so their methods import what they need.
    """

    __slots__ = ()

    options: ClassVar[tuple[Option, ...]] = ()
    wires: ClassVar[tuple[str, ...]] = ("frames",)  # the PROTOCOLs of its `PROTOCOL:COMMAND` bots
    network_wires: ClassVar[tuple[str, ...]] = ()  # those of them that go over a socket
    # Increase a built-in bot's number when it starts to play differently. Unlisted ones have 1.
    bot_versions: ClassVar[Mapping[str, int]] = {}
    starts_bots: ClassVar[bool] = False  # whether its own program starts and times them
    page: ClassVar[Path | None] = None  # a folder of files that are laid over the viewer's
    pace_ms: ClassVar[int] = 400  # the length of a turn that people can follow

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
    def may_pass(self) -> bool:
        """If not, a bot is out at its first missed deadline."""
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
    def numbered_turns(self) -> bool:
        """Whether frames bots are sent `turn T`."""
        return False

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

    # Setting it up.

    @classmethod
    def named(cls, text: str) -> Self | None:
        """The game with its usual settings, if this is what a user means by GAME `text`."""
        game = cls()
        return game if text.strip().lower() == game.name else None

    @classmethod
    def named_within(cls, text: str, settings: Mapping[str, Any]) -> Self | None:
        """As `named`, for a game whose loading must keep to limits among the user's `settings`."""
        return cls.named(text)

    def configured(
        self, settings: Mapping[str, Any], bots: Sequence["BotSpec"], seats: int, blame: Blame
    ) -> "Game":
        """With the values that the user gave to some of `options`."""
        return self

    def configured_clock(self, settings: Mapping[str, Any], clock: "Clock") -> "Clock":
        """The clock, if one of `options` sets it."""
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

    def attempt(self, play: Callable[[RefereeMaker], T], log: Callable[[str], None] | None) -> T:
        """Call `play`. A game may call it again with another referee, if the first is no use."""
        return play(self.referee)

    def launcher(self, bot: "BotSpec") -> Sequence[str]:
        """Words to put before a bot's command, which give it what its wire promises."""
        return ()

    def program_seat(self, seating: "Seating", command: Sequence[str]) -> "Seat | None":
        """The seat of a bot on one of `wires`. None sends it the referee's views as frames."""
        return None

    def transcript(self, header: "Header") -> "Replayer | None":
        """What follows a replay in the referee's place, if the rules are a user's code."""
        return None

    # Optional parts.

    def states(
        self, header: "Header", actions: Sequence[Sequence[str | None]]
    ) -> tuple[Any, list[Any]] | None:
        """For the Python API: a replay's first state, and the moves that its `step` takes."""
        return None

    def scenes(self, replayer: "Replayer") -> "Scenes | None":
        """What the page draws. Without it, the page shows each seat's view as text."""
        return None

    def analyst(self) -> "Analyst | None":
        """What the page's analysis board talks to."""
        return None

    def playing(self) -> "Playing | None":
        """For `bomber play`."""
        return None

    def checks(self) -> "Checks | None":
        """What `bomber check` knows of it, beyond what holds for any frames bot."""
        return None

    def client(self) -> "Client | None":
        """For `play_frames` and `bomber bot`."""
        return None

    def engine_command(self) -> "click.Command | None":
        """Its subcommand of `bomber engine`, which returns a `stdio_engine.Setup`."""
        return None

    def workloads(self) -> Iterable[tuple[str, str, "Workload"]]:
        """For `bomber bench`: each with its name and its unit."""
        return ()

    @classmethod
    def starters(cls) -> "Starters | None":
        """For `bomber new`."""
        return None
