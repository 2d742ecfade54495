"""A league's earlier revisions. One whose ratings have ended is a league directory of its own."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.league.game_copy import ENTRIES, GAME_COPY, copy_folder
from bomber.contest.store.database import FILE_NAME, LOGS, Store, explaining_files, game_file
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import reading
from bomber.entries.cache import changing
from bomber.system.disks import remove_folder, rename

REVISIONS = "revisions"

MOVING = "moving"  # a file in a revision's folder, until all that belongs there has come


def revision_folder(directory: Path, revision: int) -> Path:
    return directory / REVISIONS / str(revision)


def earlier_ratings(league: LeagueStore) -> list[Path]:
    """The folders of the revisions after which new ratings began, the oldest first."""
    folders = (revision_folder(league.directory, n) for n in range(1, league.format.revision))
    return [folder for folder in folders if (folder / FILE_NAME).exists()]


def set_aside(league: LeagueStore, with_results: bool) -> None:
    """Begin the present revision's folder. Call it first in the transaction that ends that."""
    folder = revision_folder(league.directory, league.format.revision)
    with explaining_files(folder):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / MOVING).touch()
        for left_over in folder.glob(f"{FILE_NAME}*"):
            left_over.unlink()
        if not with_results:
            return
        # A connection cannot be backed up while it writes, so a second one reads.
        with reading(league.directory) as now, closing(sqlite3.connect(folder / FILE_NAME)) as copy:
            now.database.backup(copy)
            ended = replace(now.plan, format=replace(league.format, has_ended=True))
            with copy:
                Store(folder, copy, ended).replace_plan(ended)
            copy.execute("PRAGMA journal_mode = DELETE")


def finish_killed_revising(league: LeagueStore) -> None:
    if any(league.directory.glob(f"{REVISIONS}/*/{MOVING}")):
        with changing(league.directory / ENTRIES):
            league.read_plan()
            finish_moving(league)


def finish_moving(league: LeagueStore) -> None:
    """Complete or undo what a change of revision began. Call it with the entries locked."""
    directory, revision = league.directory, league.format.revision
    if (revision_folder(directory, revision) / MOVING).exists():
        remove_folder(revision_folder(directory, revision))
    remove_folder(directory / f"{GAME_COPY}-{revision + 1}")
    if not ((folder := revision_folder(directory, revision - 1)) / MOVING).exists():
        return
    with explaining_files(folder):
        for copy in (directory / GAME_COPY, *directory.glob(f"{GAME_COPY}-[0-9]*")):
            if copy.is_dir() and copy.resolve() != copy_folder(league):
                rename(copy, folder / copy.name)
        if (folder / FILE_NAME).exists():
            with reading(folder) as ended:
                for number, replay in ended.database.execute("SELECT number, replay FROM games"):
                    for name in filter(None, (replay, game_file(LOGS, number, ".log"))):
                        _move(directory / name, folder / name)
        (folder / MOVING).unlink()
        with suppress(OSError):  # They go only if they are empty.
            folder.rmdir()
            folder.parent.rmdir()


def _move(old: Path, new: Path) -> None:
    if old.exists():
        new.parent.mkdir(exist_ok=True)
        shutil.move(old, new)  # the replays may be on another disk
