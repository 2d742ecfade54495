"""Reads a tournament's TOML file into a plan. docs/file-formats.md lists the keys."""

import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Annotated, Any, Literal, cast

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from bomber.arena.plan import MOST_GAMES, Format, Gauntlet, Knockout, Plan, RoundRobin, Swiss
from bomber.arena.schedules.schedule import planned_games
from bomber.errors import InputError
from bomber.games.choice import choose_game, game_options, parse_bot
from bomber.match.clocks import changed_clock
from bomber.match.game import Option
from bomber.match.spec import BotSpec, Clock, Limits
from bomber.runner.admission import check_seats, check_spec
from bomber.system.programs import check_command
from bomber.toml_file import Place, TomlFile

MOST_ENTRANTS = 5000

Count = Annotated[int, Meta(ge=0, le=10**9)]

_LIMITS = Limits()
_FORMATS = "round-robin", "gauntlet", "swiss", "knockout"
_ONLY_FOR = {"challengers": "gauntlet", "rounds": "swiss", "tiebreaks": "knockout"}


class _Clock(Struct):
    move_ms: Count | None = None
    total_ms: Count | None = None
    increment_ms: Count | None = None
    margin_ms: Count | None = None
    startup_ms: Count | None = None
    strikes: Count | None = None
    nodes: Count | None = None

    def over(self, clock: Clock) -> Clock:
        given = {key: value for key, value in asdict(self).items() if value is not None}
        return changed_clock(clock, given)


class _Entrant(Struct):
    bot: str
    name: Annotated[str, Meta(max_length=255)] | None = None
    folder: str | None = None
    clock: _Clock | None = None


class _Folders(Struct):
    path: str
    bot: str


class _Limits(Struct):
    frame_mb: Annotated[int, Meta(ge=1, le=1024)] = _LIMITS.frame_bytes >> 20
    log_kb: Count = _LIMITS.log_bytes >> 10
    memory_mb: Count = _LIMITS.memory_mb
    sandbox: bool = _LIMITS.sandbox
    max_tasks: Count | None = _LIMITS.tasks
    action_kb: Count = _LIMITS.action_bytes >> 10
    freeze: bool = _LIMITS.freeze


class _Tournament(Struct, kw_only=True):
    """The games' settings are added to these keys."""

    game: str
    max_turns: Count | None = None
    format: str = "round-robin"
    seats: Annotated[int, Meta(ge=2, le=_LIMITS.seats)] = 2
    games: Annotated[int, Meta(ge=1, le=MOST_GAMES)] | None = None
    seed: Annotated[int, Meta(ge=0, le=2**53)] = 0
    challengers: list[str] | None = None
    rounds: Annotated[int, Meta(ge=1)] | None = None
    tiebreaks: Annotated[int, Meta(ge=0, le=1000)] | None = None
    entrants: list[_Entrant] = msgspec.field(default_factory=list)
    folders: _Folders | None = None
    clock: _Clock = msgspec.field(default_factory=_Clock)
    limits: _Limits = msgspec.field(default_factory=_Limits)


def read_tournament(
    path: Path, sandbox: bool, warn: Callable[[str], None], freeze: bool = False
) -> Plan:
    """The plan's relative paths start from the file's directory."""
    file = TomlFile(path)
    keys = [(name, _type_of(option) | None, None) for name, (option, *_) in game_options().items()]
    shape = msgspec.defstruct("Tournament", keys, bases=(_Tournament,), kw_only=True)
    written = cast(_Tournament, file.read(shape))
    settings = {name: getattr(written, name) for name, *_ in keys}
    with chdir(path.parent):
        placed = _distinct(file, [*_listed(file, written), *_in_folders(file, written)])
        bots = tuple(bot for _, bot in placed)
        game = choose_game(written.game, settings, bots, written.seats, file.blaming)
        max_turns = game.max_turns if written.max_turns is None else written.max_turns
        schedule = _format(file, written, [bot.name for bot in bots])
        with file.blaming("clock", "increment_ms"):
            clock = written.clock.over(Clock())
        with file.blaming("clock"):
            clock = game.configured_clock(settings, clock)
        bots = (*_with_clocks(file, written, bots, clock), *bots[len(written.entrants) :])
        limits = _limits(written.limits, sandbox, freeze)
        plan = Plan(game, bots, schedule, written.seats, written.seed, clock, limits, max_turns)
        _check_playable(file, plan, [place for place, _ in placed], warn)
    return plan


def _type_of(option: Option) -> Any:
    kind = option.kind
    if isinstance(kind, range):
        return Annotated[int, Meta(ge=kind[0], le=min(kind[-1], 10**9))]
    if isinstance(kind, tuple):
        return Literal[kind]
    return bool if kind is bool else str


def _with_clocks(
    file: TomlFile, written: _Tournament, bots: Sequence[BotSpec], clock: Clock
) -> Iterator[BotSpec]:
    for index, (entrant, bot) in enumerate(zip(written.entrants, bots, strict=False)):
        with file.blaming("entrants", index, "clock"):
            own = entrant.clock and entrant.clock.over(clock)
        yield replace(bot, clock=own)


def _limits(written: _Limits, sandbox: bool, freeze: bool) -> Limits:
    return Limits(
        frame_bytes=written.frame_mb << 20,
        log_bytes=written.log_kb << 10,
        memory_mb=written.memory_mb,
        sandbox=written.sandbox or sandbox,
        tasks=written.max_tasks,
        action_bytes=written.action_kb << 10,
        freeze=written.freeze or freeze,
    )


def _listed(file: TomlFile, written: _Tournament) -> Iterator[tuple[Place, BotSpec]]:
    for index, entrant in enumerate(written.entrants):
        place = "entrants", index
        with file.blaming(*place, "bot"):
            bot = parse_bot(entrant.bot)
        if entrant.folder is not None:
            folder = _directory(file, (*place, "folder"), entrant.folder)
            bot = replace(bot, name=folder.resolve().name, cwd=str(folder))
        if entrant.name is not None:
            bot = replace(bot, name=entrant.name.strip())
        if not bot.name:
            raise file.error((*place, "name"), "the name is empty")
        yield place, bot


def _in_folders(file: TomlFile, written: _Tournament) -> Iterator[tuple[Place, BotSpec]]:
    """One entrant for each folder that is not hidden, or listed with a command of its own."""
    if not written.folders:
        return
    with file.blaming("folders", "bot"):
        bot = parse_bot(written.folders.bot)
    place = "folders", "path"
    directory = _directory(file, place, written.folders.path)
    listed = {Path(entrant.folder).resolve() for entrant in written.entrants if entrant.folder}
    try:
        folders = sorted(path for path in directory.iterdir() if path.is_dir())
    except OSError as error:
        raise file.error(place, f"{error.filename}: {error.strerror}") from None
    for folder in folders:
        # Archivers and Python leave __MACOSX and __pycache__ behind.
        if folder.name.startswith((".", "__")) or folder.resolve() in listed:
            continue
        if any(unicodedata.category(letter) == "Cs" for letter in folder.name):
            raise file.error(place, f"the name of {folder.name!a} is not UTF-8; rename it")
        yield ("folders",), replace(bot, name=folder.name, cwd=str(folder))


def _directory(file: TomlFile, place: Place, text: str) -> Path:
    if not os.path.isdir(text):
        raise file.error(place, f"no directory {text!r} (paths start from this file's directory)")
    return Path(text)


def _distinct(file: TomlFile, placed: list[tuple[Place, BotSpec]]) -> list[tuple[Place, BotSpec]]:
    seen = set()
    for place, bot in placed:
        if (key := _folded(bot.name)) in seen:
            blamed = (*place, "name") if place[0] == "entrants" else place
            raise file.error(blamed, f"duplicate name {bot.name!r}; each entrant needs its own")
        seen.add(key)
    return placed


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip()).casefold()


def _format(file: TomlFile, written: _Tournament, names: list[str]) -> Format:
    seats, count = written.seats, len(names)
    if not seats <= count <= MOST_ENTRANTS:
        raise file.error(
            ("folders",) if written.folders else ("entrants",),
            f"a tournament with {seats} seats needs {seats} to {MOST_ENTRANTS:,} entrants, "
            f"and this has {count:,}",
        )
    name = "-".join(written.format.lower().replace("_", " ").split())
    if name not in _FORMATS:
        raise file.error(("format",), f"{written.format!r} is not one of {', '.join(_FORMATS)}")
    for key, owner in _ONLY_FOR.items():
        if name != owner and getattr(written, key) is not None:
            raise file.error((key,), f'only for format = "{owner}"')
    games = written.games or seats
    if games % seats:
        raise file.error(
            ("games",), f"must be a multiple of {seats}, so that each entrant gets each seat"
        )
    if name == "gauntlet":
        return Gauntlet(games, _challengers(file, written, names))
    if name == "swiss":
        most = count - 1 + count % 2
        rounds = written.rounds or (count - 1).bit_length()
        if rounds > most:
            raise file.error(("rounds",), f"{count} entrants can play at most {most} rounds")
        return Swiss(games, rounds)
    if name == "knockout":
        return Knockout(games, 3 if written.tiebreaks is None else written.tiebreaks)
    return RoundRobin(games)


def _challengers(file: TomlFile, written: _Tournament, names: list[str]) -> tuple[int, ...]:
    indexes = {_folded(name): index for index, name in enumerate(names)}
    chosen = set()
    for name in written.challengers or names[:1]:
        if _folded(name) not in indexes:
            raise file.error(("challengers",), f"no entrant is named {name!r}")
        chosen.add(indexes[_folded(name)])
    if len(names) - len(chosen) < written.seats - 1:
        raise file.error(("challengers",), "too few other entrants are left to fill a table")
    return tuple(sorted(chosen))


def _check_playable(
    file: TomlFile, plan: Plan, places: list[Place], warn: Callable[[str], None]
) -> None:
    if (games := planned_games(plan)) > MOST_GAMES:
        raise file.error(
            ("format",), f"this schedule has {games:,} games, above the limit of {MOST_GAMES:,}"
        )
    # These bots fit the game, so what is wrong with this table is no entrant's fault.
    wire = next(wire for wire in plan.game.wires if wire not in plan.game.network_wires)
    stand_ins = (BotSpec("", wire, ("true",)),) * plan.seats
    with file.blaming("game"):
        check_spec(replace(plan.spec(()), bots=stand_ins))
    for index, (place, bot) in enumerate(zip(places, plan.entrants, strict=True)):
        with file.blaming(*place, "bot"):
            check_seats(plan.spec((index,) * plan.seats))
        with file.blaming(*place, "clock"):
            plan.game.check_conditions(plan.spec((index,) * plan.seats))
        if bot.protocol != "builtin":
            try:
                check_command(bot.command, bot.cwd)
            except InputError as error:
                warn(str(file.error((*place, "bot"), f"{bot.name} will forfeit: {error}")))
