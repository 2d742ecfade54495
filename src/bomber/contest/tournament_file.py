"""Reads a tournament's TOML file into a plan. docs/file-formats.md lists the keys."""

import os
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import chdir, suppress
from pathlib import Path
from typing import Annotated, Any, Literal, cast

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from bomber.contest.plan import (
    MOST_GAMES,
    Format,
    Gauntlet,
    Knockout,
    Plan,
    RoundRobin,
    Secret,
    Swiss,
)
from bomber.contest.schedules.schedule import planned_games
from bomber.contest.seeds import new_secret
from bomber.contest.store.database import Begun
from bomber.entries.hand_ins import NOT_BUILT, HandIn, find_hand_ins
from bomber.entries.limits_trial import why_unable_to_play
from bomber.entries.preparation import Instructions
from bomber.errors import GameError, InputError
from bomber.games.choice import choose_game, game_options, parse_bot
from bomber.match.admission import check_confinement, check_seats, check_spec
from bomber.match.clocks import changed_clock
from bomber.match.game import Option
from bomber.match.seats.shares import private_paths
from bomber.match.spec import MOST_SEED, BotSpec, Clock, Limits, MatchSpec, stand_in
from bomber.system.programs import check_command, split_command
from bomber.text import folded, printable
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
    bot: str | None = None
    build: str | None = None
    protocol: str | None = None


class _Limits(Struct):
    frame_mb: Annotated[int, Meta(ge=1, le=1024)] = _LIMITS.frame_bytes >> 20
    log_kb: Count = _LIMITS.log_bytes >> 10
    memory_mb: Count = _LIMITS.memory_mb
    sandbox: bool | None = None
    max_tasks: Count | None = _LIMITS.tasks
    action_kb: Count = _LIMITS.action_bytes >> 10
    freeze: bool | None = None
    scratch_mb: Annotated[int, Meta(ge=1, le=10**9)] = _LIMITS.scratch_mb


class _Tournament(Struct, kw_only=True):
    """The games' settings are added to these keys."""

    game: str
    max_turns: Count | None = None
    format: str = "round-robin"
    seats: Annotated[int, Meta(ge=2, le=_LIMITS.seats)] = 2
    games: Annotated[int, Meta(ge=1, le=MOST_GAMES)] | None = None
    seed: Annotated[int, Meta(ge=0, le=MOST_SEED)] | None = None
    challengers: list[str] | None = None
    rounds: Annotated[int, Meta(ge=1)] | None = None
    tiebreaks: Annotated[int, Meta(ge=0, le=1000)] | None = None
    entrants: list[_Entrant] = msgspec.field(default_factory=list)
    folders: _Folders | None = None
    clock: _Clock = msgspec.field(default_factory=_Clock)
    limits: _Limits = msgspec.field(default_factory=_Limits)


def read_tournament(
    path: Path,
    sandbox: bool | None,
    warn: Callable[[str], None],
    freeze: bool | None = None,
    seed: int | None = None,
    begun: Begun | None = None,
) -> Plan:
    """The plan's relative paths start from the file's directory.

    `sandbox`, `freeze` and `seed` go before those of the file, unless they are None.
    """
    file = TomlFile(path)
    keys = [(name, _type_of(option) | None, None) for name, (option, *_) in game_options().items()]
    shape = msgspec.defstruct("Tournament", keys, bases=(_Tournament,), kw_only=True)
    written = cast(_Tournament, file.read(shape))
    settings = {name: getattr(written, name) for name, *_ in keys}
    sandbox = written.limits.sandbox if sandbox is None else sandbox
    freeze = written.limits.freeze if freeze is None else freeze
    seed = written.seed if seed is None else seed
    known = {bot.name for bot in begun.plan.entrants} if begun and begun.games else None
    with chdir(path.parent):
        listed, hand_ins = list(_listed(file, written)), _hand_ins(file, written, known, warn)
        places: list[Place] = [*(place for place, _ in listed), *[("folders",)] * len(hand_ins)]
        bots, common = [bot for _, bot in listed], _folder_bot(file, written.folders)
        names = [bot.name for bot in bots] + [hand_in.name for hand_in in hand_ins]
        _check_distinct(file, places, names)
        protocol = written.folders and (written.folders.protocol or "").strip().lower()
        foreseen = [*bots, common or BotSpec("", protocol or "", ())] if hand_ins else bots
        game = choose_game(written.game, settings, foreseen, written.seats, file.locating)
        max_turns = game.max_turns if written.max_turns is None else written.max_turns
        schedule = _format(file, written, names)
        with file.locating("clock", "increment_ms"):
            clock = written.clock.over(Clock())
        with file.locating("clock"):
            clock = game.configured_clock(settings, clock)
        limits = _limits(written.limits, bool(sandbox), freeze)
        plan = Plan(game, (), schedule, written.seats, seed or 0, clock, limits, max_turns)
        confines_hand_ins = bool(written.folders) and sandbox is not False
        if sandbox or confines_hand_ins:
            check_confinement()
        _check_table(file, plan)
        bots = list(_with_clocks(file, written, bots, clock))
        if written.folders:
            spec = replace(plan.sample_spec(), limits=replace(limits, sandbox=confines_hand_ins))
            given = _instructions(file, written.folders, spec)
            bots = [
                replace(bot, confined=confines_hand_ins and _is_in(bot, written.folders.path))
                for bot in bots
            ]
            for hand_in in hand_ins:
                bots.append(replace(hand_in.bot(spec, given, warn), confined=confines_hand_ins))
        plan = replace(plan, entrants=tuple(bots))
        _check_playable(file, plan, places, warn)
        if begun:
            _check_newly_confined(plan, begun)
    return plan if seed is not None else replace(plan, secret=_secret(plan, begun))


def _check_newly_confined(plan: Plan, begun: Begun) -> None:
    """A hand-in that has played must not forfeit the rest because it is confined from now on."""
    was_free = {bot.name for bot in begun.plan.entrants if not bot.confined}
    if begun.plan.limits.sandbox or not 0 < begun.games < planned_games(begun.plan):
        return
    newly_confined = [bot for bot in plan.entrants if bot.confined and bot.name in was_free]
    if not newly_confined:
        return
    faultless, private = begun.faultless(), plan.private_paths(begun.directory)
    for bot in newly_confined:
        why = None
        if bot.name in faultless:
            with suppress(GameError):  # its games will show that
                why = why_unable_to_play(bot, plan.sample_spec(), private)
        if why:
            raise InputError(
                f"{printable(bot.name)} has played unconfined, and fails if confined ({why})\n"
                "to finish this tournament as it began, add --no-sandbox"
            )


def _secret(plan: Plan, begun: Begun | None) -> Secret | None:
    """A run that has games goes on as it began, which may be with the seed 0 and no secret."""
    if begun and (begun.games or (begun.plan.secret and begun.plan.game == plan.game)):
        return begun.plan.secret
    return new_secret()


def _is_in(bot: BotSpec, directory: str) -> bool:
    """Whether a listed entrant runs files from among the hand-ins, which are a stranger's too."""
    root = Path(directory).resolve()
    return any(path.is_relative_to(root) for path in private_paths([bot.program]))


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
        with file.locating("entrants", index, "clock"):
            own = entrant.clock and entrant.clock.over(clock)
        yield replace(bot, clock=own)


def _limits(written: _Limits, sandbox: bool, freeze: bool | None) -> Limits:
    return Limits(
        frame_bytes=written.frame_mb << 20,
        log_bytes=written.log_kb << 10,
        memory_mb=written.memory_mb,
        sandbox=sandbox,
        tasks=written.max_tasks,
        action_bytes=written.action_kb << 10,
        freeze=freeze,
        scratch_mb=written.scratch_mb,
    )


def _listed(file: TomlFile, written: _Tournament) -> Iterator[tuple[Place, BotSpec]]:
    for index, entrant in enumerate(written.entrants):
        place = "entrants", index
        with file.locating(*place, "bot"):
            bot = parse_bot(entrant.bot)
        if entrant.folder is not None:
            folder = _directory(file, (*place, "folder"), entrant.folder)
            bot = replace(bot, name=folder.resolve().name, cwd=str(folder))
        if entrant.name is not None:
            bot = replace(bot, name=entrant.name.strip())
        if not bot.name:
            raise file.error((*place, "name"), "the name is empty")
        yield place, bot


def _hand_ins(
    file: TomlFile, written: _Tournament, known: Container[str] | None, warn: Callable[[str], None]
) -> list[HandIn]:
    if not written.folders:
        return []
    directory = _directory(file, ("folders", "path"), written.folders.path)
    listed = {Path(entrant.folder).resolve() for entrant in written.entrants if entrant.folder}
    with file.locating("folders", "path"):
        name, takes_files = printable(file.stem), not written.folders.bot
        return list(find_hand_ins(directory, name, listed, takes_files, known, warn))


def _folder_bot(file: TomlFile, folders: _Folders | None) -> BotSpec | None:
    if not folders or folders.bot is None:
        return None
    if folders.protocol:
        raise file.error(("folders", "protocol"), "`bot` names the protocol already")
    with file.locating("folders", "bot"):
        return parse_bot(folders.bot)


def _instructions(file: TomlFile, folders: _Folders, spec: MatchSpec) -> Instructions:
    if folders.build is not None:
        with file.locating("folders", "build"):
            split_command(folders.build)
    if bot := _folder_bot(file, folders):
        return Instructions(bot.protocol, folders.build, bot.command, check=False)
    protocol = folders.protocol and folders.protocol.strip().lower()
    if protocol:
        with file.locating("folders", "protocol"):
            check_seats(replace(spec, bots=(stand_in(protocol),) * len(spec.bots)))
    return Instructions(protocol, folders.build)


def _directory(file: TomlFile, place: Place, text: str) -> Path:
    if not os.path.isdir(text):
        raise file.error(place, f"no directory {text!r} (paths start from this file's directory)")
    return Path(text)


def _check_distinct(file: TomlFile, places: list[Place], names: list[str]) -> None:
    seen = set()
    for place, name in zip(places, names, strict=True):
        if (key := folded(name)) in seen:
            blamed = (*place, "name") if place[0] == "entrants" else place
            raise file.error(blamed, f"duplicate name {name!r}; each entrant needs its own")
        seen.add(key)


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
    indexes = {folded(name): index for index, name in enumerate(names)}
    chosen = set()
    for name in written.challengers or names[:1]:
        if folded(name) not in indexes:
            raise file.error(("challengers",), f"no entrant is named {name!r}")
        chosen.add(indexes[folded(name)])
    if len(names) - len(chosen) < written.seats - 1:
        raise file.error(("challengers",), "too few other entrants are left to fill a table")
    return tuple(sorted(chosen))


def _check_table(file: TomlFile, plan: Plan) -> None:
    with file.locating("game"):
        check_spec(plan.sample_spec())


def _check_playable(
    file: TomlFile, plan: Plan, places: list[Place], warn: Callable[[str], None]
) -> None:
    if (games := planned_games(plan)) > MOST_GAMES:
        raise file.error(
            ("format",), f"this schedule has {games:,} games, above the limit of {MOST_GAMES:,}"
        )
    for index, (place, bot) in enumerate(zip(places, plan.entrants, strict=True)):
        with file.locating(*place, "bot"):
            check_seats(plan.spec((index,) * plan.seats))
        with file.locating(*place, "clock"):
            plan.game.check_conditions(plan.spec((index,) * plan.seats))
        if not bot.is_builtin and bot.command != NOT_BUILT:
            try:
                check_command(bot.command, bot.cwd)
            except InputError as error:
                warn(str(file.error((*place, "bot"), f"{bot.name} will forfeit: {error}")))
