"""A run's connection to its league's site, which may be made at any time, or never."""

import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal

from bomber.contest.site.database import SiteDatabase, has_site, opening_site
from bomber.errors import BomberError, InputError
from bomber.system.stdout import is_closed_pipe
from bomber.text import as_utf8, printable, printable_lines

_LOOK_SECONDS = 0.1
_PAUSES = 1.0, 30.0  # in seconds, before a run that failed starts again: the first, and the longest
_LONGEST_TROUBLE = 2000  # characters

Subject = Literal["run", "games", "entrants", "uploads"]


class SiteLink:
    """It outlasts the failures of a run, and tells the host's page of them."""

    def __init__(self, directory: Path, is_endless: bool, say: Callable[[str], None]) -> None:
        self.has_begun = False  # whether the run's flags and its game have been accepted
        self.practice_tries = Counter[int]()  # by the number of each game that is not over
        self._directory, self._is_endless, self._say = directory, is_endless, say
        self._resources = ExitStack()
        self._database: SiteDatabase | None = None
        self._next_look, self._changes = 0.0, 0
        self._troubles: dict[Subject, str] = {}
        self._is_trouble_stored = False

    @property
    def database(self) -> SiteDatabase:
        if not self._database:
            self._database = self._resources.enter_context(opening_site(self._directory))
        return self._database

    @property
    def must_go_on(self) -> bool:
        """Whether people rely on the run, with nobody there to start it again."""
        return self._is_endless and has_site(self._directory)

    def changes(self) -> int:
        """Differs once another process has written, and is 0 with no site. It is cheap to ask."""
        if (now := time.perf_counter()) >= self._next_look:
            self._next_look = now + _LOOK_SECONDS
            if self._database or has_site(self._directory):
                self._store_trouble()
                self._changes = self.database.execute("PRAGMA data_version").fetchone()[0]
        return self._changes

    def report(self, subject: Subject, trouble: str | None) -> None:
        """Tell the host what is wrong now, or with None that it is over."""
        if trouble == self._troubles.get(subject):
            return
        self._troubles.pop(subject, None)
        if trouble:
            self._troubles[subject] = trouble
            with suppress(OSError):  # The run's own log may be on a full disk.
                self._say(f"warning: {printable_lines(trouble)}")
        self._is_trouble_stored = False
        self._store_trouble()

    def keep_going(self, run: Callable[[], None]) -> None:
        """Call `run`. If it must go on, call it again after each failure."""
        pause, longest = _PAUSES
        while True:
            try:
                return run()
            except Exception as error:  # whatever a bot or a game has brought about
                is_refusal = isinstance(error, InputError) and not self.has_begun
                if is_refusal or is_closed_pipe(error) or not self.must_go_on:
                    raise
                pause = min(2 * pause, longest) if "run" in self._troubles else _PAUSES[0]
                self.report("run", f"games have stopped, and are tried again: {described(error)}")
            time.sleep(pause)

    def close(self) -> None:
        self._resources.close()

    def _store_trouble(self) -> None:
        if self._is_trouble_stored or not has_site(self._directory):
            return
        lines = (each.partition("\n")[0].rstrip(".") for each in self._troubles.values())
        text = " ".join(f"{line[0].upper()}{line[1:_LONGEST_TROUBLE]}." for line in lines)
        with suppress(BomberError, sqlite3.Error, OSError):  # The next look tries again.
            self.database.set("trouble", as_utf8(printable(text)) or None)
            self._is_trouble_stored = True


def described(error: Exception) -> str:
    is_worded = isinstance(error, BomberError | OSError | sqlite3.Error)
    return str(error) if is_worded else f"bomber itself failed, with {error!r:.300}"
