"""Reads a tournament's TOML file into a plan. docs/file-formats.md lists the keys."""

import os
from collections.abc import Callable, Container, Iterator
from contextlib import chdir, suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.options import RunOptions, run_options
from bomber.contest.plan import (
    MOST_GAMES,
    Format,
    Gauntlet,
    Knockout,
    Plan,
    RoundRobin,
    Swiss,
)
from bomber.contest.planning import USUAL_SETS, make_plan, named_game, with_own_clocks
from bomber.contest.schedules.fixtures import planned_games
from bomber.contest.seeds import with_secret
from bomber.contest.store.report import Begun, begun_in
from bomber.contest.tournament_keys import Folders, Written, given, locate_key, read_keys
from bomber.entries.bot_file import Instructions
from bomber.entries.hand_ins import NOT_BUILT, HandIn, find_hand_ins
from bomber.entries.limits_trial import why_unable_to_play
from bomber.errors import GameError, InputError
from bomber.games.choice import parse_bot
from bomber.match.admission import check_confinement, check_seats, check_spec
from bomber.match.options import Settings
from bomber.match.seats.shares import private_paths
from bomber.match.spec import BotSpec, MatchSpec, stand_in
from bomber.system.programs import check_command, split_command
from bomber.text import folded, printable
from bomber.toml_file import Place, TomlFile

MOST_ENTRANTS = 5000

_FORMATS = "round-robin", "gauntlet", "swiss", "knockout"
_ONLY_FOR = {"challengers": "gauntlet", "rounds": "swiss", "tiebreaks": "knockout"}


def read_tournament(
    path: Path, flags: Settings, warn: Callable[[str], None]
) -> tuple[Plan, RunOptions]:
    """The plan's relative paths start from the file's directory. `flags` go before its keys."""
    file = TomlFile(path)
    written, settings = read_keys(file, path.parent)
    settings = {**settings, **flags}
    options = run_options(settings)
    begun = begun_in(options.out) if options.out else None
    known = {bot.name for bot in begun.plan.entrants} if begun and begun.games else None
    with chdir(path.parent):
        listed, hand_ins = list(_listed(file, written)), _hand_ins(file, written, known, warn)
        places: list[Place] = [place for place, _ in listed] + [("folders",) for _ in hand_ins]
        bots, common = [bot for _, bot in listed], _folder_bot(file, written.folders)
        names = [bot.name for bot in bots] + [hand_in.name for hand_in in hand_ins]
        _check_distinct(file, places, names)
        protocol = written.folders and (written.folders.protocol or "").strip().lower()
        foreseen = [*bots, common or BotSpec("", protocol or "", ())] if hand_ins else bots
        game = named_game(written.game, settings, locate := partial(locate_key, file))
        seats = written.seats or game.usual_seats
        schedule = _format(file, written, seats, names)
        plan = make_plan(game, foreseen, schedule, seats, settings, locate)
        confines = bool(written.folders) and settings.get("sandbox") is not False
        if plan.limits.sandbox or confines:
            check_confinement()
        with file.locating("game"):
            check_spec(plan.sample_spec())
        for index, entrant in enumerate(written.entrants):
            if entrant.clock:
                with file.locating("entrants", index, "clock"):
                    plan = with_own_clocks(plan, [(index, given(entrant.clock))])
        # A listed bot may be a stranger's, who could have each loss played again.
        waits = "outage_s" in settings
        bots = [replace(bot, is_own=bot.is_own and waits) for bot in plan.entrants[: len(bots)]]
        if folders := written.folders:
            spec = replace(plan.sample_spec(), limits=replace(plan.limits, sandbox=confines))
            instructions = _instructions(file, folders, spec)
            bots = [
                replace(bot, confined=confines, is_own=False) if _is_in(bot, folders.path) else bot
                for bot in bots
            ]
            bots += [
                replace(each.bot(spec, instructions, warn), confined=confines) for each in hand_ins
            ]
        plan = replace(plan, entrants=tuple(bots))
        _check_playable(file, plan, places, warn)
        if begun:
            _check_newly_confined(plan, begun)
        return plan if "seed" in settings else _with_secret(plan, begun, warn), options


def _check_newly_confined(plan: Plan, begun: Begun) -> None:
    """A hand-in that has played must not forfeit the rest because it is confined from now on."""
    was_free = {bot.name for bot in begun.plan.entrants if not bot.confined}
    if begun.plan.limits.sandbox or not 0 < begun.games < planned_games(plan):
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


def _with_secret(plan: Plan, begun: Begun | None, warn: Callable[[str], None]) -> Plan:
    """A run that has games goes on as it began, which may be with the seed 0 and no secret."""
    if begun and (begun.games or (begun.plan.secret and begun.plan.game == plan.game)):
        return replace(plan, secret=begun.plan.secret)
    return with_secret(plan, warn)


def _is_in(bot: BotSpec, directory: str) -> bool:
    """Whether a listed entrant runs files from among the hand-ins, which are a stranger's too."""
    root = Path(directory).resolve()
    return any(path.is_relative_to(root) for path in private_paths([bot.program]))


def _listed(file: TomlFile, written: Written) -> Iterator[tuple[Place, BotSpec]]:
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
    file: TomlFile, written: Written, known: Container[str] | None, warn: Callable[[str], None]
) -> list[HandIn]:
    if not written.folders:
        return []
    directory = _directory(file, ("folders", "path"), written.folders.path)
    listed = {Path(entrant.folder).resolve() for entrant in written.entrants if entrant.folder}
    with file.locating("folders", "path"):
        name, takes_files = printable(file.stem), not written.folders.bot
        return list(find_hand_ins(directory, name, listed, takes_files, known, warn))


def _folder_bot(file: TomlFile, folders: Folders | None) -> BotSpec | None:
    if not folders or folders.bot is None:
        return None
    if folders.protocol:
        raise file.error(("folders", "protocol"), "`bot` names the protocol already")
    with file.locating("folders", "bot"):
        return parse_bot(folders.bot)


def _instructions(file: TomlFile, folders: Folders, spec: MatchSpec) -> Instructions:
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


def _format(file: TomlFile, written: Written, seats: int, names: list[str]) -> Format:
    fewest, count = max(2, seats), len(names)
    if not fewest <= count <= MOST_ENTRANTS:
        raise file.error(
            ("folders",) if written.folders else ("entrants",),
            f"a tournament with {seats} seats needs {fewest} to {MOST_ENTRANTS:,} entrants, "
            f"and this has {count:,}",
        )
    name = "-".join(written.format.lower().replace("_", " ").split())
    if name not in _FORMATS:
        raise file.error(("format",), f"{written.format!r} is not one of {', '.join(_FORMATS)}")
    for key, owner in _ONLY_FOR.items():
        if name != owner and getattr(written, key) is not None:
            raise file.error((key,), f'only for format = "{owner}"')
    games = written.games or (USUAL_SETS if seats == 1 else seats)
    if games % seats:
        raise file.error(
            ("games",), f"must be a multiple of {seats}, so that each entrant gets each seat"
        )
    if name == "gauntlet":
        return Gauntlet(games, _challengers(file, written, fewest, names))
    if name == "swiss":
        most = count - 1 + count % 2
        rounds = written.rounds or (count - 1).bit_length()
        if rounds > most:
            raise file.error(("rounds",), f"{count} entrants can play at most {most} rounds")
        return Swiss(games, rounds)
    if name == "knockout":
        return Knockout(games, 3 if written.tiebreaks is None else written.tiebreaks)
    return RoundRobin(games)


def _challengers(file: TomlFile, written: Written, table: int, names: list[str]) -> tuple[int, ...]:
    indexes = {folded(name): index for index, name in enumerate(names)}
    chosen = set()
    for name in written.challengers or names[:1]:
        if folded(name) not in indexes:
            raise file.error(("challengers",), f"no entrant is named {name!r}")
        chosen.add(indexes[folded(name)])
    if len(names) - len(chosen) < table - 1:
        raise file.error(("challengers",), "too few other entrants are left to fill a table")
    return tuple(sorted(chosen))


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
