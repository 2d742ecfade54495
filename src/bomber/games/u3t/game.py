"""Ultimate Tic-Tac-Toe, as the rest of bomber knows it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import msgspec
from msgspec.structs import replace

from bomber.errors import InputError
from bomber.games.u3t.bots import BOTS
from bomber.games.u3t.codingame import FIRST_MS, LATER_MS
from bomber.games.u3t.u3tp import MOVE_NUMBERS
from bomber.match.game import Blame, BuiltinBot, Game, Option
from bomber.match.referee import IllegalActionError
from bomber.match.spec import BotSpec, Clock, MatchSpec

if TYPE_CHECKING:
    import click

    from bomber.api.frames import Client
    from bomber.authoring.checks import Checks
    from bomber.authoring.starters import Starters
    from bomber.bench import Workload
    from bomber.match.referee import Referee
    from bomber.match.seat import Seat
    from bomber.replay.records import Header
    from bomber.replay.replayer import Replayer
    from bomber.seats.seating import Seating
    from bomber.viewer.analyst import Analyst
    from bomber.viewer.play.person import Playing
    from bomber.viewer.scenes import Scenes

OPENING_PLIES = 4
MAX_OPENING_PLIES = 40

_RULES = "standard", "codingame"
_SITE_TIMES = LATER_MS, 0, FIRST_MS


def _times(clock: Clock) -> tuple[int, int, int]:
    return clock.move_ms, clock.total_ms, clock.startup_ms


class U3tGame(Game, msgspec.Struct, frozen=True, tag="u3t", tag_field="name"):
    rules: Literal["standard", "codingame"] = "standard"
    opening_plies: int = 0  # moves drawn from the game's seed before the bots take over
    openings: tuple[str, ...] = ()  # in their place: lists of moves, of which the seed picks one

    title: ClassVar[str] = "Ultimate Tic-Tac-Toe"
    label: ClassVar[str] = "u3t"
    may_pass: ClassVar[bool] = False
    bots: ClassVar[Mapping[str, type[BuiltinBot]]] = BOTS
    bot_versions: ClassVar[Mapping[str, int]] = {"search": 4}
    wires = "u3tp", "frames", "codingame"
    page = Path(__file__).with_name("page")
    pace_ms = 800
    options = (
        Option("rules", str, "For u3t: standard or codingame.", "R", _RULES),
        Option(
            "opening_plies",
            range(MAX_OPENING_PLIES + 1),
            f"Random moves that start a u3t game."
            f"  [default: {OPENING_PLIES}; 0 for codingame: bots]",
            "N",
        ),
        Option("openings", Path, "Start u3t games from these lists of moves, one a line."),
        Option("codingame", bool, "Play u3t with CodinGame's scoring and clock."),
    )

    def __post_init__(self) -> None:
        if not 0 <= self.opening_plies <= MAX_OPENING_PLIES:
            raise ValueError(
                f"opening_plies must be from 0 to {MAX_OPENING_PLIES}, not {self.opening_plies}"
            )

    @classmethod
    def named(cls, text: str) -> Self | None:
        return cls(opening_plies=OPENING_PLIES) if text.strip().lower() == "u3t" else None

    def configured(
        self, settings: Mapping[str, Any], bots: Sequence[BotSpec], seats: int, blame: Blame
    ) -> Self:
        on_site = settings.get("codingame")
        given = settings.get("rules") or ("codingame" if on_site else self.rules)
        rules = str(given).strip().lower()
        with blame("rules"):
            if rules not in _RULES:
                named = repr(given) if isinstance(given, str) else f"a {type(given).__name__}"
                raise InputError(f"the rules of u3t are standard or codingame, not {named}")
            if on_site and rules != "codingame":
                raise InputError("the codingame option has its own rules")
        # CodinGame's turns show only the last move, so they cannot tell an opening.
        plies = 0 if any(bot.protocol == "codingame" for bot in bots) else self.opening_plies
        if "openings" not in settings:
            return replace(self, rules=rules, opening_plies=settings.get("opening_plies", plies))
        from bomber.games.u3t.openings import read_openings

        with blame("openings"):
            if settings.get("opening_plies"):
                raise InputError("give openings or a number of random plies, not both")
            openings = read_openings(Path(settings["openings"]), rules == "codingame")
        return replace(self, rules=rules, opening_plies=0, openings=openings)

    @property
    def starts(self) -> int:
        return len(self.openings)

    def for_seed(self, seed: int) -> Self:
        return replace(self, openings=(self.openings[seed % self.starts],)) if self.starts else self

    def check_conditions(self, spec: MatchSpec) -> None:
        if self.openings and any(bot.protocol == "codingame" for bot in spec.bots):
            raise InputError("a codingame bot sees only the last move, so it cannot take openings")

    def check_late_bot(self, bot: BotSpec) -> None:
        if self.opening_plies and bot.protocol == "codingame":
            raise InputError(
                "a codingame bot sees only the last move, so it needs games with no random opening"
                " (--opening-plies 0)"
            )

    def configured_clock(self, settings: Mapping[str, Any], clock: Clock) -> Clock:
        if not settings.get("codingame"):
            return clock
        if _times(clock) not in (_times(Clock()), _SITE_TIMES):
            raise InputError("the codingame option has its own clock; only the margin can be set")
        return replace(clock, move_ms=LATER_MS, startup_ms=FIRST_MS)

    def notices(self, spec: MatchSpec) -> Iterator[str]:
        if not any(bot.protocol == "codingame" for bot in spec.bots):
            return
        ways = []
        if self.rules != "codingame":
            ways.append("gives a game with no line to whoever won more boards")
        if _times(spec.clock) != _SITE_TIMES:
            ways.append(f"allows {FIRST_MS} ms for the first move, then {LATER_MS}")
        if ways:
            yield f"unlike this run, CodinGame {', and '.join(ways)}; --codingame plays as it does"

    def launcher(self, bot: BotSpec) -> Sequence[str]:
        from bomber.seats.codingame import launcher

        return launcher() if bot.protocol == "codingame" else ()

    def referee(self, seats: int, seed: int) -> "Referee":
        from bomber.games.u3t.referee import U3tReferee

        return U3tReferee(self, seed)

    def program_seat(self, seating: "Seating", command: Sequence[str]) -> "Seat | None":
        from bomber.games.u3t.seats import program_seat

        return program_seat(seating, command)

    def states(
        self, header: "Header", actions: Sequence[Sequence[str | None]]
    ) -> tuple[Any, list[Any]]:
        from bomber.games.u3t.referee import U3tReferee
        from bomber.games.u3t.state import public_state

        referee = U3tReferee(self, header.seed)
        first, opened = public_state(referee.position), len(referee.history)
        with suppress(IllegalActionError):
            for turn in actions:
                referee.play([turn[referee.acting[0]]])
        return first, [MOVE_NUMBERS[name] for name in referee.history[opened:]]

    def scenes(self, replayer: "Replayer") -> "Scenes":
        from bomber.games.u3t.scenes import U3tScenes

        return U3tScenes(replayer)

    def analyst(self) -> "Analyst":
        from bomber.games.u3t.analyst import U3tAnalyst

        return U3tAnalyst()

    def playing(self) -> "Playing":
        from bomber.games.u3t.person import U3tPlaying

        return U3tPlaying()

    def checks(self) -> "Checks":
        from bomber.games.u3t.checks import U3tChecks

        return U3tChecks()

    def client(self) -> "Client":
        from bomber.games.u3t.client.frames import U3tClient

        return U3tClient()

    def engine_command(self) -> "click.Command":
        from bomber.games.u3t.commands.engine import u3t

        return u3t

    def workloads(self) -> Iterable[tuple[str, str, "Workload"]]:
        from bomber.games.u3t.bench import workloads

        return workloads()

    @classmethod
    def starters(cls) -> "Starters":
        from bomber.games.u3t.starters import U3tStarters

        return U3tStarters()
