"""An upload's log, as its entrant may read it while the build goes on."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from bomber.contest.site.database import opening_site
from bomber.contest.site.uploads import note_progress
from bomber.entries.cache import Entry
from bomber.errors import BomberError
from bomber.replay.host_paths import without_paths
from bomber.text import as_utf8, printable

_WRITE_SECONDS = 0.3


def line_cleaner(directory: Path) -> Callable[[str], str]:
    """Makes a line fit for its entrant. It remembers, since a growing log is shown many times."""
    return cache(lambda line: as_utf8(without_paths(printable(line), directory)))


@contextmanager
def showing_log(
    directory: Path, number: int, entry: Entry, clean: Callable[[str], str]
) -> Iterator[None]:
    """A thread does it, so that the last line before a long silence shows too."""
    has_ended = threading.Event()

    def show() -> None:
        shown: list[str] = []
        # The log is stored again at the end, where a failure is dealt with.
        with suppress(BomberError, sqlite3.Error, OSError), opening_site(directory) as site:
            while not has_ended.wait(_WRITE_SECONDS):
                if (lines := entry.notes + entry.raw_log) != shown:
                    shown = lines
                    text = "".join(f"{clean(line)}\n" for line in lines)
                    note_progress(site, number, "building", text)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        has_ended.set()
        thread.join()
