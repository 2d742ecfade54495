"""A league's own copy of its game, so that every game of the league has the same rules."""

import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.evidence import ProgramWatch
from bomber.contest.fingerprints import Fingerprint, fingerprint_of_copy
from bomber.contest.game_files import GAME_COPY, game_files
from bomber.contest.store.database import FILE_NAME, GAME_PROGRAM, LOGS, REPLAYS, explaining_files
from bomber.contest.store.league import LeagueStore
from bomber.entries.mirroring import mirror
from bomber.errors import InputError
from bomber.system.disks import portable_path
from bomber.system.program_files import named_paths
from bomber.system.programs import Program

ENTRIES = "entries"  # the folder of a league that has its versions' files

_OWN = ENTRIES, GAME_COPY, LOGS, REPLAYS, "lock", FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm"


@contextmanager
def at_origin(league: LeagueStore) -> Iterator[None]:
    """In the directory from which the game's command finds its files."""
    origin = league.directory.resolve() / league.format.origin
    if not league.plan.game.program:
        origin = Path()
    elif not origin.is_dir():
        advice = (
            "put it back" if league.format.has_copy else "move the league and the game together"
        )
        raise InputError(
            f"{league.directory}: its game's files were in {os.path.normpath(origin)}, which is"
            f" gone; {advice}"
        )
    with chdir(origin):
        yield


@contextmanager
def trying_game(league: LeagueStore) -> Iterator[None]:
    """At the origin, for games that are not scored. What the game writes there is no alteration."""
    watch = ProgramWatch(league, allow_changes=False, say=lambda warning: None)
    if league.format.has_copy:
        watch_game(league, watch)
    with at_origin(league):
        try:
            yield
        finally:
            watch.confirm(())


def copy_game(league: LeagueStore) -> bool:
    """Copy the game, unless the league has a copy or it names no file. Says whether it did."""
    if league.format.has_copy or not (program := league.plan.game.program):
        return False
    directory = league.directory.resolve()
    with at_origin(league), explaining_files(directory / GAME_COPY) as folder:
        if not any(named_paths(program)):
            return False
        # The games so far may have read any file by a relative path, and the next must find it too.
        more = [os.getcwd()] if league.count() else []
        paths = game_files(program, {directory / name for name in _OWN}, more)
        command, origin = mirror(program.command, paths, folder)
    with league.transaction():
        league.read_plan()
        game = league.plan.game.with_program(Program(command))
        format = replace(league.format, origin=portable_path(origin, directory), has_copy=True)
        league.replace_plan(replace(league.plan, game=game, format=format))
        league.save_fingerprint(GAME_PROGRAM, _fingerprint(league).digests())
    return True


def watch_game(league: LeagueStore, watch: ProgramWatch) -> None:
    """InputError says how the game differs from the one that the league began with.

    The data that changes in the first game after this is taken for the game's own output.
    """
    with at_origin(league):
        if league.format.has_copy:
            watch.watch_copy(GAME_PROGRAM, "the game", _fingerprint(league), has_played=False)
        else:
            watch.watch_commands(league.plan)


def _fingerprint(league: LeagueStore) -> Fingerprint:
    program, directory = league.plan.game.program, league.directory.resolve()
    assert program
    there = Program(program.command, str(directory / league.format.origin))
    return fingerprint_of_copy(there, directory / GAME_COPY, "at first")
