"""The site of a folder, in which a run may not yet have begun, and may be replaced by another."""

from contextlib import suppress
from pathlib import Path
from threading import Lock

from bomber.contest.league.store import is_league
from bomber.contest.store.database import FILE_NAME, reading
from bomber.errors import BomberError
from bomber.web.leaderboard import LeagueSite
from bomber.web.site import Home, Site, title_of
from bomber.web.standings import StandingsSite
from bomber.web.stored import StoreSite


def site_of_store(directory: Path) -> StoreSite:
    return LeagueSite(directory) if is_league(directory) else StandingsSite(directory)


def awaits_run(directory: Path) -> bool:
    """Whether it is as it would be just before a run has made its store."""
    if (directory / FILE_NAME).is_file():
        with reading(directory) as store:
            return store.is_empty()
    return all(path.name == "lock" for path in directory.glob("*"))


class FolderSite(Site):
    """It shows itself only while there is no run."""

    def __init__(self, directory: Path) -> None:
        super().__init__(Home("waiting", title_of(directory)), None)
        self._directory = directory
        self._lock = Lock()
        self._run = None if awaits_run(directory) else site_of_store(directory)

    def current(self) -> Site:
        # A store that cannot be read keeps its site, whose answers then say what is wrong.
        with self._lock, suppress(BomberError):
            if not (self._directory / FILE_NAME).is_file():
                self._run = None
            elif not (self._run and self._run.is_same_run()):
                self._run = site_of_store(self._directory)
        return self._run or self
