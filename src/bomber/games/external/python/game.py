"""`FILE.py`, or the name of an entry point."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, Self

import msgspec
from msgspec.structs import replace

from bomber.errors import GameError, InputError
from bomber.games.external.own_options import OPTION, Value, Values, chosen_options
from bomber.games.external.program_game import ENGINE_MS
from bomber.games.external.python.bots import RandomBot, SearchBot
from bomber.match.game import (
    BuiltinBot,
    Change,
    Game,
    GameWithOpenings,
    Locate,
    Measure,
    RefereeMaker,
    T,
)
from bomber.match.options import COUNTS, Option, Settings
from bomber.match.sizes import MOST_SEATS
from bomber.system.installation import IS_UNIX
from bomber.system.programs import Program

if TYPE_CHECKING:
    from bomber.games.external.python.process import GameProcess
    from bomber.games.external.python.referee import PythonReferee
    from bomber.games.external.python.source import Source
    from bomber.match.spec import BotSpec

Setup = tuple[dict[str, Value], int, list[str]]  # a game's options, random turns and set moves

_ENGINE_MB = Option(
    "engine_mb",
    COUNTS,
    "The memory of a Python or OpenSpiel game, in MiB: 256 or more, or 0 for no limit."
    "  [default: 2048]",
    "N",
)
_OPENING_PLIES = Option(
    "opening_plies", range(41), "For a Python or OpenSpiel game, the default is 0.", "N"
)
_OPENINGS = Option("openings", Path, "Also for a Python or OpenSpiel game.")
_USUAL_MS, _USUAL_MB = 60_000, 2048
_LEAST_MB = 256
_CHOSEN_RULES = "option", "opening_plies", "openings"

_Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
_Seats = Annotated[int, msgspec.Meta(ge=1, le=MOST_SEATS)]


class PythonGame(
    GameWithOpenings, msgspec.Struct, frozen=True, kw_only=True, tag="python", tag_field="name"
):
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
    has_secrets: bool = True
    defaults: Values = ()  # of its options
    option: Values = msgspec.field(default=(), name="options")  # those that differ from them
    opening_plies: _Count = 0  # random turns before the bots take over
    openings: tuple[str, ...] = ()  # in their place: lists of moves, of which the seed picks one
    engine_ms: _Count = _USUAL_MS  # for each call into its code; 0 is no limit
    engine_mb: _Count = _USUAL_MB  # for the process that runs its code; 0 is no limit

    allows_retries = True
    searches_on_threads = False  # its code runs for one caller at a time
    options = OPTION, _OPENING_PLIES, _OPENINGS, ENGINE_MS, _ENGINE_MB
    parts: ClassVar[Mapping[str, str]] = {
        "transcript": "bomber.games.external.python.transcript:PythonTranscript",
        "playing": "bomber.games.external.person:ViewPlaying",
        "client": "bomber.games.external.client:ViewClient",
        "starters": "bomber.games.external.starters:GameStarters",
        "introduction": "bomber.games.external.introductions:python_game",
    }
    _MAY_HIDE = "it may have secrets; if every seat sees all of it, set `has_secrets = False`"

    @property
    def seats(self) -> range:
        return range(self.fewest_seats, self.most_seats + 1)

    @property
    def bots(self) -> Mapping[str, type[BuiltinBot]]:
        if not self._why_no_search():
            return {"random": RandomBot, "search": SearchBot}
        return {"random": RandomBot} if self.lists_moves else {}

    def setup(self, seed: int) -> Setup:
        return dict(self.defaults + self.option), self.opening_plies, self.opening(seed).split()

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
        if any(getattr(self, name) != getattr(earlier, name) for name in _CHOSEN_RULES):
            return "other"
        old, new = ((each.digest, each.engine_ms, each.engine_mb) for each in (earlier, self))
        return "none" if old == new else "revised"

    def reloaded(self) -> Self:
        source = _find(self.source, self.cwd, "") if _is_file(self.source) else None
        return self._declared_by(source) if source and source.digest != self.digest else self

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
        with locate("option"):
            game = self._with_options(settings.get("option", {}))
        game = replace(game, **{key: settings[key] for key in settings.keys() - _CHOSEN_RULES})
        if any(bot.is_builtin and bot.command == ("search",) for bot in bots) and (
            why := game._why_no_search()
        ):
            raise InputError(f"{game.label} has no bot 'search', since {why}")
        if settings.keys() & {"opening_plies", "openings"} or game.opening_plies or game.openings:
            from bomber.games.external.python.openings import with_openings

            return with_openings(game, settings, seats, locate)
        return game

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

    def end_spare_processes(self) -> None:
        from bomber.games.external.python.process import close_idle

        close_idle()

    def attempt(self, play: Callable[[RefereeMaker], T], log: Callable[[str], None] | None) -> T:
        with ExitStack() as referees:
            return play(
                lambda seats, seed: referees.enter_context(closing(self.referee(seats, seed)))
            )

    def _with_options(self, given: Settings) -> Self:
        return replace(self, option=chosen_options(self.defaults, self.option, given))

    def _declared_by(self, source: "Source") -> Self:
        """The game that `source` declares, with what the user chose for this one."""
        declared = msgspec.structs.asdict(_load(source, self.engine_ms, self.engine_mb))
        kept = {
            key: getattr(self, key) for key in ("cwd", "engine_ms", "engine_mb", *_CHOSEN_RULES)
        }
        return PythonGame._with_options(replace(self, **declared | kept), {})

    def _why_no_search(self) -> str | None:
        if not self.lists_moves:
            return "it does not list its moves"
        if self.simultaneous and self.most_seats > 1:
            return "its simultaneous moves are secrets"
        return self._MAY_HIDE if self.has_secrets else None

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
