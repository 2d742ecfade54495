"""`referee:COMMAND` and `runner:COMMAND`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from msgspec.structs import replace

from bomber.errors import InputError
from bomber.games.external.program_game import ENGINE_MS, WIDE_SEEDS, ProgramGame
from bomber.match.game import Locate, Wire
from bomber.match.options import COUNTS, Option, Settings
from bomber.match.spec import BotSpec, Clock, MatchSpec
from bomber.system.installation import IS_UNIX

if TYPE_CHECKING:
    from bomber.match.referee import Referee

SeedForm = Literal["auto", "line", "data", "flag", "none"]

_SEED_AS = Option(
    "seed_as",
    ("auto", "line", "data", "flag", "none"),
    "How a CodinGame referee is told the seed: `###Seed N`, `-d seed=N`, `-seed N` or not at all.",
)
_UNSEEDED = "so paired games do not share their start, and a run does not repeat"


class _CodinGame(ProgramGame, frozen=True):
    seed_as: SeedForm = "auto"

    title: ClassVar[str] = "CodinGame"
    seats: ClassVar[range] = range(2, 9)
    may_pass: ClassVar[bool] = False
    seed_forms: ClassVar[tuple[str, ...]]

    def configured(
        self, settings: Settings, bots: Sequence[BotSpec], seats: int, locate: Locate
    ) -> Self:
        game = replace(self, **settings)
        with locate("seed_as"):
            if game.seed_as not in ("auto", "none", *self.seed_forms):
                raise InputError(f"{self.label} takes auto, {', '.join(self.seed_forms)} or none")
        if game.seed_as != "auto":
            return game
        self.check_seat_count(seats)
        with locate("game"):
            form = "none" if game.takes_seed_in_command else game.find_seed_form(seats)
        return replace(game, seed_as=form)

    def notices(self, spec: MatchSpec) -> Iterator[str]:
        if self.seed_as == "none" and not self.takes_seed_in_command:
            yield f"the {self.name} is given no seed, {_UNSEEDED}"
        elif not self.heeds_seed(min(len(spec.bots), 2)):
            yield f"the {self.name} ignores its seed, {_UNSEEDED}"

    def find_seed_form(self, seats: int) -> SeedForm:
        """Try the program, to find how it takes a seed."""
        raise NotImplementedError

    def heeds_seed(self, seats: int) -> bool:
        raise NotImplementedError


class RefereeGame(_CodinGame, frozen=True, tag="referee"):
    """An old-style referee. We start the bots, and pass lines between them and the referee."""

    engine_ms: int = 60_000
    wide_seeds: bool = False

    label: ClassVar[str] = "a CodinGame referee"
    options = ENGINE_MS, _SEED_AS, WIDE_SEEDS
    seed_forms = ("line",)
    gives_scores = False
    wires: ClassVar = {"codingame": Wire("bomber.games.external.codingame.seats:LinesSeat")}
    parts: ClassVar[Mapping[str, str]] = {
        "transcript": "bomber.games.external.codingame.transcripts:LineTranscript",
        "checks": "bomber.games.external.codingame.seats:LinesChecks",
        "introduction": "bomber.games.external.introductions:codingame",
    }

    def find_seed_form(self, seats: int) -> SeedForm:
        from bomber.games.external.codingame.referee_trials import takes_seed_line

        return "line" if takes_seed_line(self, seats) else "none"

    def heeds_seed(self, seats: int) -> bool:
        from bomber.games.external.codingame.referee_trials import repeats

        return repeats(self, seats)

    def takes_wide_seeds(self, seats: int) -> bool:
        from bomber.games.external.seed_trials import follows_wide_seeds

        return self.wide_seeds or follows_wide_seeds(self, self.engine_ms, seats)

    def referee(self, seats: int, seed: int) -> "Referee":
        from bomber.games.external.codingame.referee import LineReferee

        return LineReferee(self, seats, seed)


class RunnerGame(_CodinGame, frozen=True, tag="runner"):
    """A new-style referee, which starts and times the bots itself."""

    game_ms: int = 300_000
    wide_seeds: bool = False

    label: ClassVar[str] = "a CodinGame runner"
    options = (
        Option("game_ms", COUNTS, "The limit on a runner's game.  [default: 300000]", "N"),
        _SEED_AS,
        WIDE_SEEDS,
    )
    seed_forms = "data", "flag"
    starts_bots = True
    wires: ClassVar = {"codingame": Wire("bomber.games.external.codingame.runner:LoggedSeat")}
    parts: ClassVar[Mapping[str, str]] = {
        "transcript": "bomber.games.external.codingame.transcripts:RunnerTranscript",
        "introduction": "bomber.games.external.introductions:codingame",
    }

    def check_conditions(self, spec: MatchSpec) -> None:
        _check_system()
        if {*spec.clocks} - {Clock()} or spec.max_turns or spec.limits.freeze or spec.limits.tasks:
            raise InputError(
                "a runner starts and times its bots itself, so it does not work with `check`, the"
                " clock's settings, --max-turns, --freeze or --max-tasks"
            )

    def find_seed_form(self, seats: int) -> SeedForm:
        from bomber.games.external.codingame.runner_trials import accepted_form

        _check_system()
        return accepted_form(self, seats)

    def heeds_seed(self, seats: int) -> bool:
        from bomber.games.external.codingame.runner_trials import echoes_seed

        return echoes_seed(self, seats)

    def takes_wide_seeds(self, seats: int) -> bool:
        from bomber.games.external.codingame.runner_trials import echoes_wide_seed

        return self.wide_seeds or echoes_wide_seed(self, seats)

    def referee(self, seats: int, seed: int) -> "Referee":
        from bomber.games.external.codingame.runner import RunnerReferee

        return RunnerReferee(self, seats, seed)


def _check_system() -> None:
    if not IS_UNIX:
        raise InputError("a runner starts its bots through a Unix shell; on Windows, use WSL")
