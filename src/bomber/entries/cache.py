"""Where a contest keeps its hand-ins: each is copied to its own folder, and built there."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bomber.entries.bot_file import Instructions
from bomber.entries.files import digest_of
from bomber.entries.intake import take
from bomber.entries.mirroring import mirror
from bomber.entries.preparation import Prepared, prepare
from bomber.errors import BomberError, GameError
from bomber.match.spec import MatchSpec
from bomber.system.locks import wait_for_lock
from bomber.system.program_files import own_files
from bomber.system.programs import Program


@contextmanager
def changing(cache: Path) -> Iterator[None]:
    """Wait until no other process changes the cache. A failure of its disk is explained."""
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "lock").open("ab") as lock:
            wait_for_lock(lock)
            yield
    except OSError as error:
        raise BomberError(f"{error.filename or cache}: {error.strerror}") from None


class Entry:
    """One hand-in's folder. `contest` is the directory with the `cache`, and is never copied."""

    def __init__(self, folder: Path, cache: Path, contest: Path) -> None:
        self.folder = self.cwd = folder
        self.digest: str | None = None  # of the files as they were handed in
        self.notes: list[str] = []
        self.raw_log: list[str] = []  # of `prepare` so far; it has the host's paths
        self._downloads, self._contest = cache / "downloads", contest

    def take(self, source: Path, words: Iterable[str] = ()) -> None:
        """Copy a file, a folder or a zip. `words` are of the commands that will run in it."""
        self.notes = take(source, self.folder, self._contest, words)
        self.digest = digest_of(self.folder)

    def take_named_files(self, command: tuple[str, ...]) -> tuple[str, ...]:
        """Copy what the command names, and return the command that runs the copy."""
        paths = list(dict.fromkeys(own_files(Program(command), self._contest)))
        command, self.cwd = mirror(command, paths, self.folder)
        self.notes = [f"Copied {os.path.relpath(path)}" for path in paths[:20]] or [
            "Its command names no file to copy, so it changes if that program does"
        ]
        return command

    def prepare(
        self,
        spec: MatchSpec,
        given: Instructions,
        on_game_failure: Callable[[GameError], None] | None = None,
        arguments: tuple[str, ...] = (),
    ) -> Prepared:
        prepared = prepare(
            self.cwd, self._downloads, spec, given, self.raw_log, on_game_failure, arguments
        )
        prepared.log[:0] = self.notes
        return prepared
