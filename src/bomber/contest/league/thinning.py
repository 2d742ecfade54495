"""Keeps a league's replays and logs within a budget, by removing the oldest. Results stay.

The folders are measured now and then, and each new game is added to that sum. So the work follows
the files that are kept, and not the games that were ever played.
"""

import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from heapq import nsmallest
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from bomber.contest.league.revisions import earlier_ratings
from bomber.contest.site.database import SiteDatabase, has_site, opening_site
from bomber.contest.site.people import everyone
from bomber.contest.site.practice import PRACTICE
from bomber.contest.store.database import LOGS, REPLAYS, game_file
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import editing_league
from bomber.match.options import COUNTS, Option

USUAL_MB = 2048
REPLAYS_MB = Option(
    "replays_mb",
    COUNTS,
    "Disk for replays and logs, of which the oldest go; 0 is no limit."
    f"  [default: {USUAL_MB} for the games since people were enrolled, and else 0]",
    "N",
)

_SPARED = "games_before_people"  # a setting of the site
_KEPT = 3  # of each version's latest games and faults, and of each entrant's practice games
_KINDS = (REPLAYS, ".jsonl"), (REPLAYS, ".jsonl.gz"), (LOGS, ".log")
_NAME = re.compile(r"([0-9]{6,18})\.(jsonl|jsonl\.gz|log)")
_BLOCK = 4096  # a file takes a whole number of these on most disks
_LISTED = 50_000  # of the oldest files, at each measuring
_AT_ONCE = 500  # files, so that the run is never held up for long
_REST, _LONG_REST = 20, 1000  # between measurings, in times as long as the last one took


class _File(NamedTuple):
    written: int
    number: int  # of its game
    folder: Path  # which has `replays` and `logs`
    path: str


class Thinning:
    """Only the league's run may have one."""

    def __init__(self, league: LeagueStore, say: Callable[[str], None]) -> None:
        self._league, self._say, self._has_warned = league, say, False
        self._oldest: deque[_File] = deque()
        self._has_begun = False
        self._measure()
        while self._excess > 0 and self._oldest:
            self._remove_oldest()
            if self._excess > 0 and not self._oldest:
                self._measure()

    def add(self, number: int) -> None:
        """Call it once each rated game is stored."""
        rest = _REST if self._excess > 0 and not self._oldest else _LONG_REST
        is_due = perf_counter() > self._measured_at + rest * self._measuring_took
        if is_due or self._setting != self._league.format.replays_mb:
            self._measure()
        elif self._budget:
            self._excess += sum(map(_size_of, _paths(self._league.directory, number)))
        if self._excess > 0:
            self._remove_oldest()

    def _measure(self) -> None:
        began, league = perf_counter(), self._league
        self._setting = most = league.format.replays_mb
        spared = 0
        if most is None:
            most, spared = _usual_budget(league.directory)
        self._budget, self._excess = most << 20, -(most << 20)
        self._oldest = deque(nsmallest(_LISTED, self._removable(spared)) if most else ())
        self._measured_at = perf_counter()
        self._measuring_took = self._measured_at - began
        if self._excess > 0 and not self._oldest and not self._has_warned:
            self._has_warned = True
            self._say(
                f"warning: the latest replays, which always stay, take more than {most:,} MiB;"
                " `league set --replays-mb` allows more"
            )

    def _removable(self, spared: int) -> Iterator[_File]:
        """It adds files to the sum, also those that must stay; not of rated games to `spared`."""
        directory = self._league.directory
        for folder in *earlier_ratings(self._league), directory, directory / PRACTICE:
            kept = self._kept_in(folder)
            for number, entry in _entries(folder, 0 if folder == directory / PRACTICE else spared):
                with suppress(OSError):
                    status = entry.stat()
                    self._excess += _on_disk(status)
                    if number not in kept:
                        yield _File(status.st_mtime_ns, number, folder, entry.path)

    def _kept_in(self, folder: Path) -> set[int]:
        if folder != self._league.directory / PRACTICE:
            with self._store_in(folder) as store:
                in_play = () if store.format.has_ended else store.pending()
                return store.latest_games(_KEPT) | {fixture.number for fixture in in_play}
        if not has_site(folder.parent):
            return set()
        with opening_site(folder.parent) as site:
            query = """SELECT number FROM (
                    SELECT number, state, row_number() OVER (
                        PARTITION BY entrant, state ORDER BY number DESC) AS place FROM practice)
                WHERE place <= ? OR state IN ('queued', 'playing')"""
            return {number for (number,) in site.execute(query, (_KEPT,))}

    def _remove_oldest(self) -> None:
        """A little more than it must, so that not every game has this work."""
        if self._oldest and not self._has_begun:
            self._has_begun = True
            self._say(
                f"note: past {self._budget >> 20:,} MiB, the oldest replays go; see --replays-mb"
            )
        games = defaultdict[Path, set[int]](set)
        for _ in range(min(_AT_ONCE, len(self._oldest))):
            if self._excess < -self._budget // 100:
                break
            file = self._oldest.popleft()
            with suppress(OSError):
                is_same = os.stat(file.path).st_mtime_ns == file.written  # else it was played anew
                if is_same and file.number not in games[file.folder]:
                    games[file.folder].add(file.number)
                    self._excess -= sum(map(_size_of, _paths(file.folder, file.number)))
        for folder, numbers in games.items():
            self._forget(folder, numbers)  # first, so that no list offers a replay that is gone
            for path in (path for number in numbers for path in _paths(folder, number)):
                with suppress(OSError):
                    os.unlink(path)

    def _forget(self, folder: Path, numbers: set[int]) -> None:
        if folder != self._league.directory / PRACTICE:
            with self._store_in(folder) as store:
                store.forget_replays(numbers)
        elif has_site(folder.parent):
            query = "UPDATE practice SET game = json_set(game, '$.replay', NULL) WHERE number = ?"
            with opening_site(folder.parent) as site, site.transaction():
                for number in numbers:
                    site.execute(query, (number,))

    def _store_in(self, folder: Path) -> AbstractContextManager[LeagueStore]:
        is_own = folder == self._league.directory
        return nullcontext(self._league) if is_own else editing_league(folder, may_have_ended=True)


def spare_games(site: SiteDatabase, last: int) -> None:
    """Call it before people are enrolled, which must cost an older league no replay."""
    if not everyone(site):
        site.set(_SPARED, last)


def _usual_budget(directory: Path) -> tuple[int, int]:
    """In MiB, and the last game that it leaves alone."""
    if not has_site(directory):
        return 0, 0
    with opening_site(directory) as site:  # which a deadline alone makes too
        last = site.setting(_SPARED)
        return USUAL_MB if everyone(site) else 0, last if isinstance(last, int) else 0


def _entries(folder: Path, after: int) -> Iterator[tuple[int, os.DirEntry[str]]]:
    """The files of the games after that one, each with its game's number."""
    for name in REPLAYS, LOGS:
        with suppress(OSError), os.scandir(folder / name) as entries:
            for entry in entries:
                if (named := _NAME.fullmatch(entry.name)) and (number := int(named[1])) > after:
                    yield number, entry


def _paths(folder: Path, number: int) -> list[str]:
    return [f"{folder}/{game_file(name, number, suffix)}" for name, suffix in _KINDS]


def _size_of(path: str) -> int:
    try:
        return _on_disk(os.stat(path))
    except OSError:
        return 0


def _on_disk(status: os.stat_result) -> int:
    return -(-status.st_size // _BLOCK) * _BLOCK
