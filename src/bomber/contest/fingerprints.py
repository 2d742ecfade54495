"""Notices when a program's files change, so that two programs never share a row of results."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path

from bomber.system.disks import file_stamp, portable_path
from bomber.system.program_files import (
    files_beside_scripts,
    files_under,
    is_source,
    named_paths,
    own_files,
)
from bomber.system.programs import Program, find_program

MOST_FILES = 10_000
MOST_BYTES = 1 << 30  # that are read; past that, a file's size stands for its content

Digests = dict[str, str]  # by path

_CHUNK = 1 << 20
_OWN_OUTPUT = ""  # in place of the digest of a file that the program writes


class Fingerprint:
    """The files of one program, as they were when the run began.

    *Code* is its source files and the first file that its command names. Any other file is *data*,
    which the program itself may write unless it is confined.
    """

    def __init__(
        self, program: Program, files: Iterable[str], base: Path, is_confined: bool = False
    ) -> None:
        """Stored paths start from `base`, where they can."""
        self._base, self._is_confined = os.path.abspath(base), is_confined
        found = list(islice(_each_once(files), MOST_FILES + 1))
        self.is_whole = len(found) <= MOST_FILES
        self._main = next(filter(os.path.isfile, named_paths(program)), found[0] if found else "")
        self._stamps: dict[str, object] = {}
        self._digests: dict[str, str] = {}
        self._room: dict[str, int] = {}  # how much of each file is read
        room = MOST_BYTES
        for path in sorted(found, key=lambda path: not self._is_code(path)):
            with suppress(OSError):
                self._stamps[path], self._room[path] = _stamp(path), room
                room = max(0, room - os.path.getsize(path))
                self._digests[path] = _digest(path, self._room[path])

    def digests(self) -> Digests:
        """The paths are relative where they can be, so that a contest's folder can move."""
        return {self._key(path): digest for path, digest in self._digests.items()}

    def difference(self, stored: Digests, folder: Path | None) -> str | None:
        """How the files differ from the `stored` ones. In `folder`, new code counts too."""
        if path := self.missing(stored):
            return f"{path} is gone"
        now = self.digests()
        for key, digest in stored.items():
            path = os.path.normpath(os.path.join(self._base, key))
            if digest == _OWN_OUTPUT:
                if path in self._digests:
                    self._digests[path] = _OWN_OUTPUT  # It stays unwatched.
            elif digest != (now.get(key) or _digest(path, MOST_BYTES)):
                return f"{self._shown(key)} has changed"
        for path in filter(self._is_code, self._digests):
            if folder and Path(path).is_relative_to(folder) and self._key(path) not in stored:
                return f"{self._shown(path)} is new"
        return None

    def missing(self, stored: Digests) -> str | None:
        """The first of the `stored` files that is no longer there."""
        kept = (key for key, digest in stored.items() if digest != _OWN_OUTPUT)
        now = self.digests()
        gone = (key for key in kept if key not in now and not Path(self._base, key).is_file())
        return next(map(self._shown, gone), None)

    def changes(self, in_first_game: bool) -> Iterator[tuple[str, bool]]:
        """Each file that has changed, and whether it is taken for output, and watched no more."""
        for path, digest in self._digests.items():
            if digest == _OWN_OUTPUT:
                continue
            with suppress(OSError):
                stamp = _stamp(path)
                if stamp == self._stamps[path] or _digest(path, self._room[path]) == digest:
                    self._stamps[path] = stamp
                    continue
            is_data = not self._is_code(path) or (in_first_game and path != self._main)
            is_output = is_data and not self._is_confined
            self._digests[path] = _OWN_OUTPUT
            if not is_output:  # should the run go on, it is held to the new version
                with suppress(OSError):
                    self._stamps[path] = _stamp(path)
                    self._digests[path] = _digest(path, self._room[path])
            yield self._shown(path), is_output

    def _is_code(self, path: str) -> bool:
        return path == self._main or is_source(path)

    def _key(self, path: str) -> str:
        key = portable_path(path, self._base) if Path(path).is_relative_to(self._base) else path
        return os.fsencode(key).decode(errors="backslashreplace")

    def _shown(self, path: str) -> str:
        whole = Path(self._base, path)
        return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)


def _each_once(paths: Iterable[str]) -> Iterator[str]:
    seen = set()
    for path in paths:
        if path not in seen:
            seen.add(path)
            yield path


def _stamp(path: str) -> object:
    return file_stamp(os.stat(path))


def _digest(path: str, room: int) -> str:
    digest = sha256(b"%d" % os.path.getsize(path))
    with open(path, "rb") as file:
        while part := file.read(min(room, _CHUNK)):
            digest.update(part)
            room -= len(part)
    return digest.hexdigest()[:16]


def fingerprint_of_copy(program: Program, folder: Path, is_confined: bool = False) -> Fingerprint:
    """The fingerprint of a program whose files were all copied into `folder`."""
    return Fingerprint(program, files_under(os.path.abspath(folder)), folder, is_confined)


def fingerprint_of_command(program: Program, out: Path | None, is_confined: bool) -> Fingerprint:
    """The fingerprint of a program that runs where it is. `out` holds none of its files."""
    files: Iterable[str] = chain(own_files(program, out), files_beside_scripts(program, out))
    # A program on PATH is taken for an interpreter if it is given a file, and else for the bot.
    if not (program.cwd or any(named_paths(program))):
        files = map(str, filter(None, [find_program(program.command[0], None)]))
    return Fingerprint(program, files, Path(program.cwd or ""), is_confined)
