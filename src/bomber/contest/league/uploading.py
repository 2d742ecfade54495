"""Makes versions of what has been uploaded to a league's site."""

import errno
import os
import shutil
from collections.abc import Callable
from time import perf_counter

from msgspec.structs import replace

from bomber.contest.league.adding import Added, Draft, announcement, drafting
from bomber.contest.league.final_lock import FinalWatch
from bomber.contest.league.retries import Retries
from bomber.contest.league.site_link import SiteLink, described
from bomber.contest.league.upload_log import line_cleaner, showing_log
from bomber.contest.roster import MOST_VERSIONS, Roster, Version, checked_name
from bomber.contest.site.uploads import State, Upload, note_progress, upload_of, upload_queue
from bomber.contest.store.league import LeagueStore
from bomber.entries.bot_file import Instructions
from bomber.entries.fetching import RegistryError
from bomber.entries.preparation import Prepared
from bomber.errors import BomberError, GameError, InputError
from bomber.match.blame import is_shortage
from bomber.text import printable

LEAST_FREE_BYTES = 64 << 20  # With less on the disk, a failed build may be the disk's doing.


class Uploads:
    def __init__(self, league: LeagueStore, site: SiteLink, say: Callable[[str], None]) -> None:
        self._final = FinalWatch(league.directory)
        self._league, self._site, self._say = league, site, say
        self._queue: list[Upload] = []
        self._changes = 0
        self._retries = Retries[int]()

    def next_due(self) -> Upload | None:
        """Those that had to wait come last, and take turns."""
        if (changes := self._site.changes()) != self._changes:
            self._queue, self._changes = upload_queue(self._site.database), changes
        if self._queue and self._final.is_in_play():
            return None
        if fresh := next((each for each in self._queue if each.state != "waiting"), None):
            return fresh
        if not self._queue:
            self._site.report("uploads", None)
            return None
        waiting = {each.number: each for each in self._queue}
        return waiting.get(self._retries.first_due(waiting) or 0)

    def take(self, upload: Upload) -> None:
        began, site = perf_counter(), self._site.database
        try:
            if not self._settle(upload):
                note_progress(site, upload.number, "building", "")
                if added := self._add(upload):
                    self._say(printable(announcement(added, self._league)))
                self._settle(upload)
                for other in self._queue if added and added.version.bot else ():
                    if other.entrant == upload.entrant and other.state == "waiting":
                        self._settle(other)
        except (BomberError, OSError) as error:
            self._retries.put_off(upload.number, began)
            self._site.report("uploads", f"the upload of {upload.entrant} waits, since {error}")
            note_progress(site, upload.number, "waiting", _why_waiting(error))
        self._queue = upload_queue(site)

    def _settle(self, upload: Upload) -> bool:
        """Finish it if it needs no build. After a kill, its version may be there already."""
        roster, site = self._league.roster(), self._site.database
        for number, version in enumerate(roster.versions):
            if version.upload == upload.number:
                log = self._league.log(number)
                state: State = "failed" if version.failure else "in"
                note_progress(site, upload.number, state, log, version.version)
                return True
        if why := self._why_refused(upload, roster):
            note_progress(site, upload.number, "failed", f"Not taken: {why}\n")
            self._say(printable(f"{upload.entrant}: an upload is not taken: {why}"))
        return bool(why)

    def _why_refused(self, upload: Upload, roster: Roster) -> str | None:
        try:
            name = roster.spelling(checked_name(upload.entrant))
        except InputError as error:
            return str(error)
        versions = [roster.versions[each] for each in roster.numbers_named(name or "")]
        good = [each for each in versions if each.state != "failed"]
        if name and roster.is_baseline(name):
            return f"{name} is a baseline, which only the host can change"
        if name and roster.is_retired(name):
            return f"{name} is retired; only the host can bring it back"
        if later := next((each for each in good if self._came_after(each, upload)), None):
            return f"a later upload is in already, as version {later.version}"
        if len(roster.versions) >= MOST_VERSIONS:
            return f"the league has its limit of {MOST_VERSIONS:,} versions"
        return None

    def _came_after(self, version: Version, upload: Upload) -> bool:
        other = upload_of(self._site.database, version.upload) if version.upload else None
        return bool(other and (other.arrived, other.number) > (upload.arrived, upload.number))

    def _add(self, upload: Upload) -> Added | None:
        directory = self._league.directory
        clean = line_cleaner(directory)
        with drafting(self._league, upload.entrant) as draft:
            draft.upload, draft.arrived = upload.number, upload.arrived
            with showing_log(directory, upload.number, draft.entry, clean):
                prepared = self._prepared(draft, upload)
            if prepared.failure and shutil.disk_usage(directory).free < LEAST_FREE_BYTES:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(directory))
            # The host may have retired it while it was built.
            if self._why_refused(upload, self._league.roster()):
                return None
            log, failure = list(map(clean, prepared.log)), prepared.failure
            return draft.finish(replace(prepared, log=log, failure=failure and clean(failure)))

    def _prepared(self, draft: Draft, upload: Upload) -> Prepared:
        """BomberError or OSError says that the failure is not the upload's."""
        source = upload.source(self._league.directory)
        try:
            try:
                given = draft.take(source, Instructions())
            except InputError as error:
                return _failed(str(error).removeprefix(printable(f"{source}: ")))
            return draft.prepare(given)
        except (BomberError, OSError):
            raise
        except Exception as error:  # A stranger's files can make any parser raise anything.
            if is_shortage(error):
                raise BomberError(described(error)) from None
            self._say(printable(f"warning: on the upload of {upload.entrant}, {described(error)}"))
            return _failed(f"bomber could not make sense of its files ({type(error).__name__})")


def _failed(why: str) -> Prepared:
    return Prepared("", (), [f"Failed: {why}"], why)


def _why_waiting(error: Exception) -> str:
    """The error's own words may quote the game's source, or the host's password for a registry."""
    why = "the host's machine could not build or check it"
    if isinstance(error, RegistryError):
        why = "its dependencies could not be fetched"
    elif isinstance(error, GameError):
        why = "the game itself failed during the check"
    return f"Waiting: {why}. It will be tried again, and counts from when it arrived.\n"
