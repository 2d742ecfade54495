"""A league's own copy of its game, so that every game of the league has the same rules.

The copy itself is never run, since a game may write beside its files. Each command plays a working
copy of it, so any change to the league's copy is an alteration.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.evidence import ProgramWatch
from bomber.contest.fingerprints import Digests, Fingerprint, fingerprint_of_copy
from bomber.contest.game_files import game_files
from bomber.contest.plan import League, Plan
from bomber.contest.store.database import FILE_NAME, GAME_PROGRAM, LOGS, REPLAYS, explaining_files
from bomber.contest.store.league import LeagueStore
from bomber.entries.mirroring import mirror
from bomber.errors import InputError
from bomber.system.disks import portable_path, remove_folder
from bomber.system.program_files import named_paths
from bomber.system.programs import Program
from bomber.text import is_utf8

# Folders of a league: its versions' files, its game, and a run's and a trial's working copy.
ENTRIES, GAME_COPY, GAME_RUN, GAME_TRIAL = "entries", "game-copy", "game-run", "entries/game"
GAME_FINAL = "game-final-"  # starts the name of a final's working copy

_OWN = ENTRIES, GAME_COPY, LOGS, REPLAYS, "lock", FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm"


def copy_folder(league: LeagueStore) -> Path | None:
    """Where its copy is. That of each later revision has a name of its own."""
    format = league.format
    return league.directory.resolve() / format.origin.split("/")[0] if format.has_copy else None


@contextmanager
def at_game(league: LeagueStore, work: str, watch: ProgramWatch | None = None) -> Iterator[None]:
    """In the directory from which the game's command finds its files.

    The working copy replaces the league's folder `work`, which the caller must have to itself.
    """
    if league.format.has_copy:
        watch = watch or ProgramWatch(league, allow_changes=False, say=lambda warning: None)
        watch.check_game_copy(_fingerprint(league))
    with at_unchecked_game(league, work):
        if watch and not league.format.has_copy:
            watch.watch_commands(league.plan)
        yield


@contextmanager
def at_unchecked_game(league: LeagueStore, work: str) -> Iterator[None]:
    """As `at_game`, for a copy that has only just been made."""
    origin, directory = _origin(league), league.directory.resolve()
    if folder := copy_folder(league):
        # It has a new name each time, or a game's kept process would stay in the removed folder.
        with explaining_files(directory / work / os.urandom(4).hex()) as copy:
            remove_folder(directory / work)
            shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("__pycache__"))
            origin = copy / origin.relative_to(folder)
    with chdir(origin):
        yield


def copy_game(league: LeagueStore, with_origin: bool) -> Path | None:
    """Copy the game, unless the league has a copy or it names no file. Returns from where.

    A league that has been set up without a copy may read any file of its origin, so that goes too.
    """
    if league.format.has_copy or not league.plan.game.program:
        return None
    folder, source = league.directory.resolve() / GAME_COPY, _origin(league).resolve()
    with chdir(source):
        copied = with_copy(league.plan, folder, [str(source)] if with_origin else [])
    if copied == league.plan:
        return None
    with league.transaction():
        league.read_plan()
        league.replace_plan(replace(league.plan, game=copied.game, format=copied.format))
        league.save_fingerprint(GAME_PROGRAM, _fingerprint(league).digests())
    return source


def with_copy(plan: Plan, folder: Path, more: Sequence[str] = ()) -> Plan:
    """Copy the game, if it names a file, from the working directory into a league's `folder`."""
    assert isinstance(plan.format, League)
    if not ((program := plan.game.program) and any(named_paths(program))):
        return plan
    with explaining_files(folder):
        own = {folder, *(folder.parent / name for name in _OWN)}
        command, origin = mirror(program.command, game_files(program, own, more), folder)
    format = replace(plan.format, origin=portable_path(origin, folder.parent), has_copy=True)
    return replace(plan, game=plan.game.with_program(Program(command)), format=format)


def from_here(plan: Plan, directory: Path) -> Plan:
    """For the league in `directory`, whose game's paths start from the working directory."""
    assert isinstance(plan.format, League)
    origin = "."
    if program := plan.game.program:
        origin = portable_path(Path.cwd(), directory.resolve())
        if not all(map(is_utf8, [origin, *game_files(program)])):
            raise InputError("the game's files must have UTF-8 names, for the league to hold them")
    return replace(plan, format=replace(plan.format, origin=origin, has_copy=False))


def digests_of_copy(league: LeagueStore) -> Digests | None:
    """Of its files as they are now. None if it has none."""
    is_there = league.format.has_copy and (league.directory / league.format.origin).is_dir()
    return _fingerprint(league).digests() if is_there else None


def _origin(league: LeagueStore) -> Path:
    if not league.plan.game.program:
        return Path()
    origin = league.directory.resolve() / league.format.origin
    if not origin.is_dir():
        advice = (
            "put it back" if league.format.has_copy else "move the league and the game together"
        )
        raise InputError(
            f"{league.directory}: its game's files were in {os.path.normpath(origin)}, which is"
            f" gone; {advice}"
        )
    return origin


def _fingerprint(league: LeagueStore) -> Fingerprint:
    program, folder = league.plan.game.program, copy_folder(league)
    assert program
    assert folder
    there = Program(program.command, str(_origin(league)))
    return fingerprint_of_copy(there, folder, may_write=False)


def copied_files(league: LeagueStore) -> str:
    """Where the files that the game's command names are, for a user who must mend them."""
    program = league.plan.game.program
    with chdir(_origin(league)):
        paths = list(named_paths(program)) if program and league.format.has_copy else []
    return ", ".join(map(os.path.relpath, paths)) or "its own files"
