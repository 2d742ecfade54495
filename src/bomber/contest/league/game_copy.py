"""A league's own copy of its game, so that every game of the league has the same rules.

The copy itself is never run, since a game may write beside its files. Each command plays a working
copy of it, so any change to the league's copy is an alteration.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.evidence import ProgramWatch
from bomber.contest.fingerprints import Fingerprint, fingerprint_of_copy
from bomber.contest.game_files import game_files
from bomber.contest.store.database import FILE_NAME, GAME_PROGRAM, LOGS, REPLAYS, explaining_files
from bomber.contest.store.league import LeagueStore
from bomber.entries.files import remove
from bomber.entries.mirroring import mirror
from bomber.errors import InputError
from bomber.system.disks import portable_path
from bomber.system.program_files import named_paths
from bomber.system.programs import Program

# Folders of a league: its versions' files, its game, and a run's and a trial's working copy.
ENTRIES, GAME_COPY, GAME_RUN, GAME_TRIAL = "entries", "game-copy", "game-run", "entries/game"

_OWN = ENTRIES, GAME_COPY, LOGS, REPLAYS, "lock", FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm"


@contextmanager
def at_game(league: LeagueStore, work: str, watch: ProgramWatch | None = None) -> Iterator[None]:
    """In the directory from which the game's command finds its files.

    The working copy replaces the league's folder `work`, which the caller must have to itself.
    """
    origin, directory = _origin(league), league.directory.resolve()
    if league.format.has_copy:
        watch = watch or ProgramWatch(league, allow_changes=False, say=lambda warning: None)
        watch.check_game_copy(_fingerprint(league))
        # It has a new name each time, or a game's kept process would stay in the removed folder.
        with explaining_files(directory / work / os.urandom(4).hex()) as copy:
            remove(directory / work)
            shutil.copytree(
                directory / GAME_COPY, copy, ignore=shutil.ignore_patterns("__pycache__")
            )
            origin = copy / origin.relative_to(directory / GAME_COPY)
    with chdir(origin):
        if watch and not league.format.has_copy:
            watch.watch_commands(league.plan)
        yield


def copy_game(league: LeagueStore, with_origin: bool) -> Path | None:
    """Copy the game, unless the league has a copy or it names no file. Returns from where.

    A league that has been set up without a copy may read any file of its origin, so that goes too.
    """
    if league.format.has_copy or not (program := league.plan.game.program):
        return None
    directory, source = league.directory.resolve(), _origin(league).resolve()
    with chdir(source), explaining_files(directory / GAME_COPY) as folder:
        if not any(named_paths(program)):
            return None
        own = {directory / name for name in _OWN}
        paths = game_files(program, own, [str(source)] if with_origin else [])
        command, origin = mirror(program.command, paths, folder)
    with league.transaction():
        league.read_plan()
        game = league.plan.game.with_program(Program(command))
        format = replace(league.format, origin=portable_path(origin, directory), has_copy=True)
        league.replace_plan(replace(league.plan, game=game, format=format))
        league.save_fingerprint(GAME_PROGRAM, _fingerprint(league).digests())
    return source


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
    program = league.plan.game.program
    assert program
    there = Program(program.command, str(_origin(league)))
    return fingerprint_of_copy(there, league.directory.resolve() / GAME_COPY, may_write=False)


def copied_files(league: LeagueStore) -> str:
    """Where the files that the game's command names are, for a user who must mend them."""
    program = league.plan.game.program
    with chdir(_origin(league)):
        paths = list(named_paths(program)) if program and league.format.has_copy else []
    return ", ".join(map(os.path.relpath, paths)) or "its own files"
