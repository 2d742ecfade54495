"""Takes what is dropped into a folder, once it has stopped changing."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import perf_counter

from bomber.contest.league.adding import Added, Draft, announcement, drafting
from bomber.contest.league.drop_names import entrant_of, file_of, why_refused
from bomber.contest.league.game_copy import ENTRIES
from bomber.contest.league.retries import Retries
from bomber.contest.roster import Version
from bomber.contest.store.league import LeagueStore
from bomber.entries.archive import OTHER_ARCHIVES, DamagedArchiveError
from bomber.entries.bot_file import Instructions
from bomber.entries.fetching import RegistryError
from bomber.entries.files import is_litter, stamp_of
from bomber.entries.hand_ins import is_hidden
from bomber.entries.languages import is_source_name
from bomber.errors import GameError, InputError
from bomber.system.programs import is_program
from bomber.text import printable, printable_lines

SETTLE_SECONDS = 2.0

_LOOK_SECONDS = 0.5
_REST = 20  # times as long as the last look took
# The names that browsers, editors and file copiers give to what is not whole yet.
_UNFINISHED = ".part", ".partial", ".crdownload", ".download", ".tmp", ".filepart", ".swp", "~"
_PACKAGES = ".zip", ".jar"


class Watcher:
    def __init__(self, league: LeagueStore, folder: Path, say: Callable[[str], None]) -> None:
        if not folder.is_dir():
            raise InputError(f"--watch {folder}: not a directory")
        self._league, self._folder, self._say = league, folder.resolve(), say
        own = league.directory.resolve()
        if self._folder == own or self._folder.is_relative_to(own / ENTRIES):
            raise InputError(f"--watch {folder}: the league keeps its own files there")
        self._seen: dict[Path, tuple[str, float]] = {}  # each one's stamp, and since when
        self._taken: dict[Path, str] = {}
        self._blocked: dict[Path, str] = {}  # refused drops, each with the file that has its name
        self._waiting: set[Path] = set()  # for a registry
        self._retries = Retries[Path]()
        self._next_look = 0.0
        # A run's first game waits at most until then for the files that are there already.
        self.start_deadline = perf_counter() + 2 * SETTLE_SECONDS

    @property
    def has_settled(self) -> bool:
        """Whether all that it saw has been dealt with."""
        return all(self._taken.get(path) == stamp for path, (stamp, _) in self._seen.items())

    def ready(self) -> list[Path]:
        """What has changed, and then been still for a while. It does not look at every call."""
        if (began := perf_counter()) < self._next_look:
            return []
        seen, names = {}, []
        with suppress(OSError):
            names = sorted(os.listdir(self._folder))
        for path in [path for path, owner in self._blocked.items() if owner not in names]:
            del self._blocked[path]
            self._seen.pop(path, None)  # It settles again, in case the owner is being replaced.
        self._taken = {path: stamp for path, stamp in self._taken.items() if path in self._seen}
        self._waiting &= self._taken.keys()
        if due := self._retries.first_due(self._waiting):
            del self._taken[due]
        for path in filter(self._is_wanted, map(self._folder.joinpath, names)):
            with suppress(OSError):  # it is being moved
                stamp = stamp_of(path)
                before, since = self._seen.get(path, ("", began))
                seen[path] = stamp, since if stamp == before else began
        self._seen = seen
        self._next_look = began + max(_LOOK_SECONDS, _REST * (perf_counter() - began))
        settled = (
            path
            for path, (stamp, since) in seen.items()
            if began - since >= SETTLE_SECONDS and self._taken.get(path) != stamp
        )
        return sorted(settled, key=_changed_at)  # of two that want one name, the older gets it

    def take(self, path: Path) -> None:
        self._taken[path] = stamp = self._seen[path][0]
        self._waiting.discard(path)
        began = perf_counter()
        try:
            added = self._add(path, stamp)
        except RegistryError as error:
            self._waiting.add(path)
            pause = self._retries.put_off(path, began)
            self._say(printable(f"{path} waits {pause:.0f} s, since ") + str(error))
        except DamagedArchiveError as error:
            self._say(f"warning: {error}; it is tried again when it changes")
        except GameError as error:  # its second line quotes the game
            self._say(printable(f"warning: {path} is left out: ") + printable_lines(str(error)))
        except InputError as error:
            self._say(printable(f"warning: {path} is left out: {error}"))
        else:
            if added:
                self._say(announcement(added, self._league))

    def _is_wanted(self, path: Path) -> bool:
        is_unfinished = path.name.lower().endswith(_UNFINISHED) or path.name.startswith("~$")
        return not (
            is_unfinished
            or is_hidden(path)
            or is_litter(path.name)
            or self._league.directory.resolve().is_relative_to(path)
        )

    def _add(self, path: Path, stamp: str) -> Added | None:
        if path.is_symlink():  # it could stand for a rival's entry
            raise InputError("it is a link")
        if path.is_file() and path.name.lower().endswith(tuple(OTHER_ARCHIVES)):
            # No version is recorded, so that the name stays free for the zip.
            raise InputError("of archives, only a zip can be taken; unpack it, or zip it")
        if path.is_file() and not (path.name.lower().endswith(_PACKAGES) or _is_code(path)):
            raise InputError("it is no source file, program, folder or zip")
        name = entrant_of(path, self._league.roster())
        with drafting(self._league, name, watched=path.name) as draft:
            refusal, given = None, Instructions()
            try:
                given = draft.take(path, given)
            except DamagedArchiveError:
                raise
            except InputError as error:
                refusal = draft.entry.digest = str(error).removeprefix(f"{path}: ")
            same = _same_as(draft, path.name)
            closed = why_refused(path, name, draft.entry.digest, draft.roster)
            owner = file_of(name, draft.roster)
            if closed and owner and owner != path.name and path.with_name(owner) in self._seen:
                self._blocked[path] = owner
            if same and not closed and same.watched != owner:
                same = None  # An earlier file has come back, in the place of a later one.
            # A failure may have been the host's, such as a missing compiler, so it is tried again.
            may_pass_now = (
                same and same.failure and same is draft.earlier[-1] and not (refusal or closed)
            )
            if (same and not may_pass_now) or not _is_still(path, stamp):
                return None
            if closed:
                raise InputError(closed)
            if refusal:
                return draft.record(None, [f"Failed: {refusal}"], refusal)
            prepared = draft.prepare(given)
            # The host may have retired it while it was built.
            if closed := why_refused(path, name, draft.entry.digest, self._league.roster()):
                raise InputError(closed)
            return None if same and prepared.failure else draft.finish(prepared)


def _same_as(draft: Draft, file_name: str) -> Version | None:
    """The version that already stands for these files."""
    earlier = draft.earlier
    own = [each for each in earlier if each.watched == file_name]
    likely = [*own[-1:], *earlier[-1:]] if own else [each for each in earlier if not each.watched]
    return next((each for each in reversed(likely) if each.digest == draft.entry.digest), None)


def _is_code(path: Path) -> bool:
    with suppress(OSError):
        return is_source_name(path.name) or is_program(path)
    return False


def _changed_at(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def _is_still(path: Path, stamp: str) -> bool:
    with suppress(OSError):
        return stamp_of(path) == stamp
    return False
