"""Ultimate Tic-Tac-Toe, as the rest of bomber knows it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

import msgspec
from msgspec.structs import replace

from bomber.errors import InputError
from bomber.games.u3t.bots import BOTS
from bomber.games.u3t.codingame import FIRST_MS, LATER_MS
from bomber.games.u3t.rules import RULES, U3tRules
from bomber.match.game import FRAMES, BuiltinBot, GameWithOpenings, Locate, Wire
from bomber.match.options import Option, Settings
from bomber.match.spec import BotSpec, Clock, MatchSpec

if TYPE_CHECKING:
    from bomber.match.referee import Referee

OPENING_PLIES = 4
MAX_OPENING_PLIES = 40
MAX_PROVE_NODES = 100_000

_SITE_TIMES = LATER_MS, 0, FIRST_MS


def _times(clock: Clock) -> tuple[int, int, int]:
    return clock.move_ms, clock.total_ms, clock.startup_ms


class U3tGame(GameWithOpenings, msgspec.Struct, frozen=True, tag="u3t", tag_field="name"):
    rules: U3tRules = "standard"
    opening_plies: int = 0  # moves drawn from the game's seed before the bots take over
    openings: tuple[str, ...] = ()  # in their place: lists of moves, of which the seed picks one
    prove_nodes: int = 0  # searched after each move, to end the game if that proves its result

    title: ClassVar[str] = "Ultimate Tic-Tac-Toe"
    label: ClassVar[str] = "u3t"
    may_pass: ClassVar[bool] = False
    gives_scores = False
    allows_retries = True
    bots: ClassVar[Mapping[str, type[BuiltinBot]]] = BOTS
    bot_versions: ClassVar[Mapping[str, int]] = {"search": 6}
    wires: ClassVar[Mapping[str, Wire]] = {
        "u3tp": Wire("bomber.games.u3t.seats:U3tpSeat"),
        "frames": FRAMES,
        "codingame": Wire("bomber.games.u3t.seats:CodinGameSeat"),
    }
    parts: ClassVar[Mapping[str, str]] = {
        "states": "bomber.games.u3t.recorded:recorded_states",
        "scenes": "bomber.games.u3t.scenes:U3tScenes",
        "analyst": "bomber.games.u3t.analyst:U3tAnalyst",
        "playing": "bomber.games.u3t.person:U3tPlaying",
        "checks": "bomber.games.u3t.checks:U3tChecks",
        "client": "bomber.games.u3t.client.frames:U3tClient",
        "workloads": "bomber.games.u3t.bench:workloads",
        "starters": "bomber.games.u3t.starters:U3tStarters",
        "introduction": "bomber.games.u3t.introduction:introduce",
    }
    pace_ms = 800
    options = (
        Option("rules", str, "For u3t: standard or codingame.", "R", RULES),
        Option(
            "opening_plies",
            range(MAX_OPENING_PLIES + 1),
            f"Random moves that start a u3t game."
            f"  [default: {OPENING_PLIES}; 0 for codingame: bots]",
            "N",
        ),
        Option("openings", Path, "Start u3t games from these lists of moves, one a line."),
        Option(
            "prove_nodes",
            range(MAX_PROVE_NODES + 1),
            "End a u3t game once a search of N nodes proves its result.  [default: 0, never]",
            "N",
        ),
        Option("codingame", bool, "Play u3t with CodinGame's scoring and clock."),
    )

    def __post_init__(self) -> None:
        for name, most in ("opening_plies", MAX_OPENING_PLIES), ("prove_nodes", MAX_PROVE_NODES):
            if not 0 <= (value := getattr(self, name)) <= most:
                raise ValueError(f"{name} must be from 0 to {most}, not {value}")

    @classmethod
    def named(cls, text: str, settings: Settings) -> Self | None:
        return cls(opening_plies=OPENING_PLIES) if text.strip().lower() == "u3t" else None

    def configured(
        self, settings: Settings, bots: Sequence[BotSpec], seats: int, locate: Locate
    ) -> Self:
        on_site = settings.get("codingame")
        given = settings.get("rules") or ("codingame" if on_site else self.rules)
        rules = str(given).strip().lower()
        with locate("rules"):
            if rules not in RULES:
                named = repr(given) if isinstance(given, str) else f"a {type(given).__name__}"
                raise InputError(f"the rules of u3t are standard or codingame, not {named}")
            if on_site and rules != "codingame":
                raise InputError("the codingame option has its own rules")
        game = replace(self, rules=rules, prove_nodes=settings.get("prove_nodes", self.prove_nodes))
        # CodinGame's turns show only the last move, so they cannot tell an opening.
        plies = 0 if any(bot.protocol == "codingame" for bot in bots) else self.opening_plies
        if "openings" not in settings:
            return replace(game, opening_plies=settings.get("opening_plies", plies))
        from bomber.games.u3t.openings import read_openings

        with locate("openings"):
            if settings.get("opening_plies"):
                raise InputError("give openings or a number of random plies, not both")
            openings = read_openings(Path(settings["openings"]), rules == "codingame")
        return replace(game, opening_plies=0, openings=openings)

    def check_conditions(self, spec: MatchSpec) -> None:
        if self.openings and any(bot.protocol == "codingame" for bot in spec.bots):
            raise InputError("a codingame bot sees only the last move, so it cannot take openings")

    def check_late_bot(self, bot: BotSpec) -> None:
        if self.opening_plies and bot.protocol == "codingame":
            raise InputError(
                "a codingame bot sees only the last move, so it needs games with no random opening"
                " (--opening-plies 0)"
            )

    def configured_clock(self, settings: Settings, clock: Clock) -> Clock:
        if not settings.get("codingame"):
            return clock
        if _times(clock) not in (_times(Clock()), _SITE_TIMES):
            raise InputError("the codingame option has its own clock; only the margin can be set")
        return replace(clock, move_ms=LATER_MS, startup_ms=FIRST_MS)

    def notices(self, spec: MatchSpec) -> Iterator[str]:
        if self.prove_nodes and spec.max_turns:
            yield "no game ends by proof, since --max-turns may cut a proved win short"
        if not any(bot.protocol == "codingame" for bot in spec.bots):
            return
        ways = []
        if self.rules != "codingame":
            ways.append("gives a game with no line to whoever won more boards")
        if _times(spec.clock) != _SITE_TIMES:
            ways.append(f"allows {FIRST_MS} ms for the first move, then {LATER_MS}")
        if ways:
            yield f"unlike this run, CodinGame {', and '.join(ways)}; --codingame plays as it does"

    def referee(self, seats: int, seed: int) -> "Referee":
        from bomber.games.u3t.referee import U3tReferee

        return U3tReferee(self, seed)
