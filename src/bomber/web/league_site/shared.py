"""What all requests share, so that none of them costs more as the league grows."""

import gzip
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import msgspec

from bomber.contest.roster import Roster
from bomber.contest.site.database import SiteDatabase, opening_site
from bomber.contest.store.opening import reading_league
from bomber.web.latest import Latest
from bomber.web.public import PublicContest
from bomber.web.recording import Recording, read_recording
from bomber.web.stored import ContestSite

_KEPT_RECORDINGS = 64
_KEPT_BYTES = 32 << 20  # of all recordings but the newest

Seats = tuple[int, ...] | range  # from 1

_thread = threading.local()


class Encoded(NamedTuple):
    json: bytes
    gzipped: bytes


def own_database(directory: Path) -> SiteDatabase:
    """This thread's connection. It stays open, since opening one costs more than most requests."""
    if not hasattr(_thread, "database"):
        _thread.stack = ExitStack()
        _thread.database = _thread.stack.enter_context(opening_site(directory))
    database: SiteDatabase = _thread.database
    return database


class Shared:
    """It lasts for as long as the league's settings stay the same."""

    def __init__(self, whole: ContestSite) -> None:
        self.whole, self._public = whole, PublicContest(whole)
        # The ratings may lag, but what decides a request may not.
        self.roster = Latest(self._read_roster).get
        self._overview: tuple[object, Encoded] | None = None
        self._recordings: dict[object, Recording] = {}  # from the one that was used longest ago
        self._overview_lock, self._recordings_lock = threading.Lock(), threading.Lock()

    def public_overview(self) -> Encoded:
        reading = self.whole.reading()
        with self._overview_lock:
            if not (self._overview and self._overview[0] is reading):
                json = msgspec.json.encode(self._public.overview())
                self._overview = reading, Encoded(json, gzip.compress(json, 1))
            return self._overview[1]

    def recording(self, path: Path, stamp: object, seats: Seats) -> Recording:
        key, kept = (path, stamp, seats), self._recordings
        recording = kept.get(key) or read_recording(path, seats, self.roster().public_labels)
        with self._recordings_lock:
            kept.pop(key, None)
            while len(kept) >= _KEPT_RECORDINGS or sum(r.size for r in kept.values()) > _KEPT_BYTES:
                del kept[next(iter(kept))]
            kept[key] = recording
        return recording

    def _read_roster(self) -> Roster:
        with reading_league(self.whole.directory) as league:
            return league.roster()
