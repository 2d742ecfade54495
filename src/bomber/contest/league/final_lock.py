"""Has a league's rated games and builds wait while its final is played."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter

from bomber.contest.store.database import explaining_files
from bomber.system.locks import try_lock, wait_for_lock

_FILE_NAME = "final.lock"
_LOOK_SECONDS = 0.1


@contextmanager
def playing_final(directory: Path, say: Callable[[str], None]) -> Iterator[None]:
    with explaining_files(directory / _FILE_NAME) as path:
        lock = path.open("ab")
    with lock:
        if not try_lock(lock):
            say("waiting for any other final of this league to end")
            wait_for_lock(lock)
        yield


class FinalWatch:
    def __init__(self, directory: Path) -> None:
        self._path, self._next_look, self._is_in_play = directory / _FILE_NAME, 0.0, False

    def is_in_play(self) -> bool:
        """It is cheap to ask. A late answer does no harm, as a final waits for the cores."""
        if (now := perf_counter()) >= self._next_look:
            self._next_look, self._is_in_play = now + _LOOK_SECONDS, False
            with suppress(OSError), self._path.open("r+b") as lock:
                self._is_in_play = not try_lock(lock)
        return self._is_in_play
