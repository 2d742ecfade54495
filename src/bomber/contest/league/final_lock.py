"""Has a league's games and builds wait while its final is played, so that none takes its cores."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bomber.contest.store.database import explaining_files
from bomber.system.locks import try_lock, wait_for_lock

_FILE_NAME = "final.lock"


@contextmanager
def playing_final(directory: Path, say: Callable[[str], None]) -> Iterator[None]:
    with explaining_files(directory / _FILE_NAME) as path:
        lock = path.open("ab")
    with lock:
        if not try_lock(lock):
            say("waiting for any other final of this league to end")
            wait_for_lock(lock)
        yield


def is_final_in_play(directory: Path) -> bool:
    try:
        with open(f"{directory}/{_FILE_NAME}", "r+b") as lock:  # a Path would slow quick games
            return not try_lock(lock)
    except OSError:
        return False
