"""`FILE.py`, or the name of an entry point."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Annotated, ClassVar, Self

import msgspec
from msgspec.structs import replace

from bomber._core import Random
from bomber.errors import GameError, InputError
from bomber.games.external.program_game import ENGINE_MS
from bomber.match.game import BuiltinBot, Change, Game, Locate, Measure, RefereeMaker, T
from bomber.match.options import Option, Settings
from bomber.system.installation import IS_UNIX
from bomber.system.programs import Program

if TYPE_CHECKING:
    from bomber.games.external.python.process import GameProcess
    from bomber.games.external.python.referee import PythonReferee
    from bomber.games.external.python.source import Source
    from bomber.match.spec import BotSpec

MOST_SEATS = 64

_ENGINE_MB = Option(
    "engine_mb",
    range(2**31),
    "The memory of a Python or OpenSpiel game, in MiB: 256 or more, or 0 for no limit."
    "  [default: 2048]",
    "N",
)
_USUAL_MS, _USUAL_MB = 60_000, 2048
_LEAST_MB = 256

_Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
_Seats = Annotated[int, msgspec.Meta(ge=1, le=MOST_SEATS)]


class RandomBot(BuiltinBot):
    thinks = False

    def __init__(self, seed: int, seat: int) -> None:
        self._rng = Random(seed)
        self._seat = seat

    def choose(self, referee: "PythonReferee", move_ms: int, nodes: int) -> str | None:
        moves = referee.legal_moves(self._seat)
        return moves[self._rng.below(len(moves))] if moves else None


class PythonGame(Game, msgspec.Struct, frozen=True, kw_only=True, tag="python", tag_field="name"):
    """A Python game as its class declares it, so that a replay or a store needs no code."""

    source: str  # a path that ends in .py, or an entry point's name
    cwd: str | None = None
    digest: str
    title: Annotated[str, msgspec.Meta(max_length=100)] = ""
    fewest_seats: _Seats
    most_seats: _Seats
    simultaneous: bool = False
    may_pass: bool = False
    max_turns: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0
    has_own_max_turns: bool = True
    ranked_by: Measure = "wins"
    score_range: tuple[float, float] | None = None
    has_teams: bool | None = None
    lists_moves: bool
    engine_ms: _Count = _USUAL_MS  # for each call into its code; 0 is no limit
    engine_mb: _Count = _USUAL_MB  # for the process that runs its code; 0 is no limit

    allows_retries = True
    options = ENGINE_MS, _ENGINE_MB
    parts: ClassVar[Mapping[str, str]] = {
        "transcript": "bomber.games.external.python.transcript:PythonTranscript",
        "playing": "bomber.games.external.person:ViewPlaying",
        "starters": "bomber.games.external.starters:GameStarters",
        "introduction": "bomber.games.external.introductions:python_game",
    }

    @property
    def seats(self) -> range:
        return range(self.fewest_seats, self.most_seats + 1)

    @property
    def bots(self) -> Mapping[str, type[BuiltinBot]]:
        return {"random": RandomBot} if self.lists_moves else {}

    @property
    def program(self) -> Program | None:
        # With a separator in it, the word is taken for a file, and not looked for on PATH.
        return (
            Program((os.path.join(".", self.source),), self.cwd) if _is_file(self.source) else None
        )

    def with_program(self, program: Program) -> Self:
        return replace(self, source=os.path.normpath(program.command[0]), cwd=program.cwd)

    def change_from(self, earlier: Game) -> Change:
        # The other fields follow from the code, and an older store lacks some of them.
        if type(earlier) is not type(self) or self.source != earlier.source:
            return "other"
        old, new = ((each.digest, each.engine_ms, each.engine_mb) for each in (earlier, self))
        return "none" if old == new else "revised"

    def reloaded(self) -> Self:
        source = _find(self.source, self.cwd, "") if _is_file(self.source) else None
        if not source or source.digest == self.digest:
            return self
        declared = msgspec.structs.asdict(_load(source, self.engine_ms, self.engine_mb))
        kept = {"cwd": self.cwd, "engine_ms": self.engine_ms, "engine_mb": self.engine_mb}
        return replace(self, **declared | kept)

    @classmethod
    def named(cls, text: str, settings: Settings) -> Self | None:
        if not (source := cls._source_named(text)):
            return None
        engine_ms, engine_mb = settings.get("engine_ms"), settings.get("engine_mb")
        engine_ms = _USUAL_MS if engine_ms is None else engine_ms
        engine_mb = _USUAL_MB if engine_mb is None else engine_mb
        # Too little memory is refused later, by `configured`, which can say where it was given.
        declared = _load(source, engine_ms, max(engine_mb, _LEAST_MB) if engine_mb else 0)
        return cls(**msgspec.structs.asdict(declared))

    def configured(
        self, settings: Settings, bots: Sequence["BotSpec"], seats: int, locate: Locate
    ) -> Self:
        if 0 < settings.get("engine_mb", 0) < _LEAST_MB:
            with locate("engine_mb"):
                raise InputError(f"must be at least {_LEAST_MB}, or 0 for no limit")
        return replace(self, **settings)

    def check(self, seats: int, seed: int) -> None:
        _load(self._source(), self.engine_ms, self.engine_mb)

    def referee(self, seats: int, seed: int) -> "PythonReferee":
        from bomber.games.external.python.referee import PythonReferee

        return PythonReferee(self, seats, seed)

    def process(self) -> "GameProcess":
        from bomber.games.external.python.process import GameProcess

        return GameProcess(self._source(), self.engine_ms, self.engine_mb)

    def own_process(self) -> "GameProcess | None":
        # On Windows, bots that were started from there would inherit the game's memory limit.
        return self.process() if IS_UNIX else None

    def attempt(self, play: Callable[[RefereeMaker], T], log: Callable[[str], None] | None) -> T:
        with ExitStack() as referees:
            return play(
                lambda seats, seed: referees.enter_context(closing(self.referee(seats, seed)))
            )

    @classmethod
    def _source_named(cls, text: str) -> "Source | None":
        text = text.strip()
        return _find(os.path.normpath(text) if _is_file(text) else text.lower(), None, "")

    def _source(self) -> "Source":
        if not (source := _find(self.source, self.cwd, self.digest)):
            raise InputError(f"the game {self.source} is not installed here")
        if source.digest != self.digest:
            raise InputError(
                f"{self.source}: the game has changed since the run began; put back the version"
                " that it began with, or start again in a new directory"
            )
        return source


def _is_file(source: str) -> bool:
    return source.lower().endswith(".py")


def _find(name: str, cwd: str | None, digest: str) -> "Source | None":
    from bomber.games.external.python.source import file_source, installed_source

    return file_source(name, cwd, digest) if _is_file(name) else installed_source(name)


def _load(source: "Source", engine_ms: int, engine_mb: int) -> PythonGame:
    """The game as its class declares it. InputError says why it cannot be loaded."""
    from bomber.games.external.python.process import GameProcess
    from bomber.match.blame import host_failures

    try:
        with host_failures(), closing(GameProcess(source, engine_ms, engine_mb)) as process:
            return process.load()
    except GameError as error:
        raise InputError(str(error)) from error.__cause__
