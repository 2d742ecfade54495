"""Copies a league that may be running and taking uploads.

Both databases are read as they were at one instant. A file is whole before a row names it, so the
files are copied afterwards. Those that no row names yet are as a kill would have left them.
"""

import os
import re
import shutil
import sqlite3
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.league.game_copy import ENTRIES, GAME_FINAL, GAME_RUN, GAME_TRIAL
from bomber.contest.league.revisions import MOVING
from bomber.contest.plan import Plan
from bomber.contest.site.database import FILE_NAME as SITE_FILE
from bomber.contest.site.database import has_site, opening_site
from bomber.contest.store.database import FILE_NAME, GAME_PROGRAM, as_json
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import reading_league
from bomber.entries.cache import changing
from bomber.errors import BomberError, InputError
from bomber.system.disks import portable_path, remove_folder, rename

_LEFT_OUT = {
    *(GAME_RUN, GAME_TRIAL, f"{ENTRIES}/downloads", "lock", "final.lock"),
    *(f"{ENTRIES}/{name}" for name in ("lock", "cores", "cores-next")),
    *(name + end for name in (FILE_NAME, SITE_FILE) for end in ("", "-wal", "-shm", "-journal")),
}
_UNFINISHED = f"{FILE_NAME}.partial"  # Until this is renamed, the copy is no league.


def copy_league(directory: Path, destination: Path) -> None:
    """`destination` appears only once it is whole."""
    with reading_league(directory):
        source, target = directory.resolve(), destination.resolve()
    try:
        if target.is_relative_to(source):
            raise InputError(f"{destination}: it is inside the league; name a place outside")
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{destination}: it exists already; name a new directory")
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = Path(tempfile.mkdtemp(prefix=f"{target.name}.partial-", dir=target.parent))
        try:
            _fill(source, partial)
            if target.exists():
                target.rmdir()
            rename(partial, target)
        finally:
            remove_folder(partial)
    except (OSError, sqlite3.Error) as error:
        raise BomberError(f"{destination}: no copy was made: {error}") from None


def _fill(source: Path, copy: Path) -> None:
    with ExitStack() as stack:
        with ExitStack() as pause:
            # An upload's row and its version must agree, so the site waits while both are opened.
            if site := stack.enter_context(opening_site(source)) if has_site(source) else None:
                pause.enter_context(pause.enter_context(opening_site(source)).transaction())
                site.execute("BEGIN")
                site.setting("url")  # a transaction's view is fixed by its first read
            league = stack.enter_context(reading_league(source))
        rules, versions = _rules(league), len(league.roster().versions)
        try:
            if site:
                with closing(sqlite3.connect(copy / SITE_FILE)) as database:
                    site.backup(database)
                shutil.copymode(source / SITE_FILE, copy / SITE_FILE)
            with closing(sqlite3.connect(copy / _UNFINISHED, isolation_level=None)) as database:
                league.database.backup(database)
                database.execute("UPDATE run SET plan = ?", (as_json(_moved(league, copy)),))
            shutil.copymode(source / FILE_NAME, copy / _UNFINISHED)
        except sqlite3.Error as error:  # most likely a full disk, so not the league's to explain
            raise OSError(error) from None

    def is_wanted(name: str) -> bool:
        entry = re.fullmatch(rf"{ENTRIES}/(\d+)-[^/]*", name)
        is_work = name in _LEFT_OUT or name.startswith(GAME_FINAL)
        return int(entry[1]) < versions if entry else not is_work

    if any(source.glob(f"*/*/{MOVING}")):  # A new revision is moving files; wait for it.
        with changing(source / ENTRIES):
            pass
    _copy_folder(source, copy, "", is_wanted, {})
    with reading_league(source) as league:
        if _rules(league) != rules:
            raise BomberError(f"{source}: its game or settings changed meanwhile; copy it again")
    if sys.platform != "win32":
        os.sync()  # one wait for the disk, and not one for each replay
    rename(copy / _UNFINISHED, copy / FILE_NAME)
    shutil.copymode(source, copy)


def _rules(league: LeagueStore) -> object:
    return as_json(league.plan), league.fingerprint(GAME_PROGRAM)


def _moved(league: LeagueStore, copy: Path) -> Plan:
    """A game of which the league has no copy runs where it did."""
    origin = (league.directory / league.format.origin).resolve()
    is_inside = league.format.has_copy or origin.is_relative_to(league.directory)
    if is_inside or not league.plan.game.program:
        return league.plan
    return replace(league.plan, format=replace(league.format, origin=portable_path(origin, copy)))


def _copy_folder(
    source: Path,
    copy: Path,
    prefix: str,
    is_wanted: Callable[[str], bool],
    linked: dict[tuple[int, int], Path],
) -> None:
    """`linked` has the copies of the files that have several names."""
    for name in os.listdir(source):
        if not is_wanted(prefix + name):
            continue
        old, new = source / name, copy / name
        try:
            # If the host has moved `replays` to another disk, the copy must not write there too.
            status = old.stat(follow_symlinks=not prefix and old.is_dir())
            if stat.S_ISDIR(status.st_mode):
                new.mkdir()
                _copy_folder(old, new, f"{prefix}{name}/", is_wanted, linked)
                shutil.copystat(old, new)
            elif status.st_nlink > 1 and (first := linked.get((status.st_dev, status.st_ino))):
                os.link(first, new)
            elif stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
                shutil.copy2(old, new, follow_symlinks=False)
                if status.st_nlink > 1 and stat.S_ISREG(status.st_mode):
                    linked[status.st_dev, status.st_ino] = new
        except FileNotFoundError:
            if os.path.lexists(old):  # If not, the league has just removed it.
                raise
