"""Takes what is dropped into a folder, once it has stopped changing."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic

from bomber.entries.archive import DamagedArchiveError
from bomber.entries.files import is_litter, stamp_of
from bomber.entries.hand_ins import is_hidden, name_of
from bomber.entries.preparation import Instructions
from bomber.errors import GameError, InputError
from bomber.league.adding import Added, Draft, announcement
from bomber.league.store import LeagueStore

SETTLE_SECONDS = 2.0

_LOOK_SECONDS = 0.5
_REST = 20  # times as long as the last look took
# The names that browsers, editors and file copiers give to what is not whole yet.
_UNFINISHED = ".part", ".partial", ".crdownload", ".download", ".tmp", ".filepart", ".swp", "~"


class Watcher:
    def __init__(self, league: LeagueStore, folder: Path, say: Callable[[str], None]) -> None:
        if not folder.is_dir():
            raise InputError(f"--watch {folder}: not a directory")
        self._league, self._folder, self._say = league, folder.resolve(), say
        if self._folder.is_relative_to(league.directory.resolve() / "entries") or (
            self._folder == league.directory.resolve()
        ):
            raise InputError(f"--watch {folder}: the league keeps its own files there")
        self._seen: dict[Path, tuple[str, float]] = {}  # each one's stamp, and since when
        self._taken: dict[Path, str] = {}
        self._next_look = 0.0
        # Until then a run waits for what was there at its start.
        self.patience = monotonic() + 2 * SETTLE_SECONDS

    @property
    def has_settled(self) -> bool:
        """Whether all that it saw has been dealt with."""
        return all(self._taken.get(path) == stamp for path, (stamp, _) in self._seen.items())

    def ready(self) -> list[Path]:
        """What has changed, and then been still for a while. It does not look at every call."""
        if (began := monotonic()) < self._next_look:
            return []
        seen, names = {}, []
        with suppress(OSError):
            names = sorted(os.listdir(self._folder))
        for path in filter(self._is_wanted, map(self._folder.joinpath, names)):
            with suppress(OSError):  # it is being moved
                stamp = stamp_of(path)
                before, since = self._seen.get(path, ("", began))
                seen[path] = stamp, since if stamp == before else began
        self._seen = seen
        self._next_look = began + max(_LOOK_SECONDS, _REST * (monotonic() - began))
        return [
            path
            for path, (stamp, since) in seen.items()
            if began - since >= SETTLE_SECONDS and self._taken.get(path) != stamp
        ]

    def take(self, path: Path) -> None:
        self._taken[path] = stamp = self._seen[path][0]
        try:
            added = self._add(path, stamp)
        except DamagedArchiveError as error:
            self._say(f"warning: {error}; it is tried again when it changes")
        except (InputError, GameError) as error:
            self._say(f"warning: {path} is left out: {error}")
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
        with Draft(self._league, name_of(path), watched=path.name) as draft:
            refusal = None
            try:
                draft.take(path)
            except DamagedArchiveError:
                raise
            except InputError as error:
                refusal = draft.digest = str(error).removeprefix(f"{path}: ")
            earlier = [each.digest for each in draft.roster.versions if each.watched == path.name]
            if earlier[-1:] == [draft.digest] or not _is_still(path, stamp):
                return None
            if refusal:
                return draft.record(None, [f"Failed: {refusal}"], refusal)
            return draft.finish(Instructions())


def _is_still(path: Path, stamp: str) -> bool:
    with suppress(OSError):
        return stamp_of(path) == stamp
    return False
