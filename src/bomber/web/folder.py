"""The site of a folder, in which a run may not yet have begun, and may be replaced by another."""

from contextlib import suppress
from pathlib import Path
from threading import Lock

from bomber.contest.store.database import FILE_NAME
from bomber.contest.store.opening import NoStoreError
from bomber.errors import BomberError
from bomber.web.site import Home, Site, title_of
from bomber.web.stored import ContestSite


class FolderSite(Site):
    """Shows a waiting page while the folder has no run, and else that run's site."""

    def __init__(self, directory: Path, patience: float | None = None) -> None:
        super().__init__(Home("waiting", title_of(directory)), None)
        self._directory, self._patience = directory, patience
        self._lock = Lock()
        self._run: ContestSite | None = None
        try:
            self._run = ContestSite(directory, patience)
        except NoStoreError:
            # A run that is just beginning has made nothing else yet.
            if any(not path.name.startswith(("lock", FILE_NAME)) for path in directory.glob("*")):
                raise

    def current(self) -> Site:
        # A store that cannot be read keeps its site, whose answers then say what is wrong.
        with self._lock, suppress(BomberError):
            try:
                if not (self._run and self._run.is_same_run()):
                    self._run = ContestSite(self._directory, self._patience)
            except NoStoreError:
                self._run = None
        return self._run or self
