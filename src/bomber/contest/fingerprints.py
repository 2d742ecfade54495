"""Notices when a program's files change, so that two programs never share a row of results."""

import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from pathlib import Path

from bomber.contest.program_files import files_of, is_source, named_paths
from bomber.system.disks import file_stamp, portable_path
from bomber.system.programs import Program

MOST_FILES = 10_000
MOST_BYTES = 1 << 30  # that are read; past that, a file's size stands for its content

Digests = dict[str, str]  # by path

_CHUNK = 1 << 20
_OWN_OUTPUT = ""  # in place of the digest of a file that the program writes


class Fingerprint:
    """The files of one program, as they were when the run began.

    *Code* is its source files and the first file that its command names. Any other file is *data*,
    which the program itself may write.
    """

    def __init__(self, program: Program, out: Path | None) -> None:
        self._base = os.path.abspath(program.cwd or "")
        found = list(islice(files_of(program, out), MOST_FILES + 1))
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

    def difference(self, stored: Digests) -> str | None:
        """How it differs from an earlier run's, in words. That run's output stays unwatched."""
        for path in self._digests:
            if stored.get(self._key(path)) == _OWN_OUTPUT:
                self._digests[path] = _OWN_OUTPUT
        now = self.digests()
        for key, digest in stored.items():
            if digest not in (now.get(key), _OWN_OUTPUT):
                return f"{self._shown(key)} {'has changed' if key in now else 'is gone'}"
        for path in filter(self._is_code, self._digests):
            if self._key(path) not in stored:
                return f"{self._shown(path)} is new"
        return None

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
            is_output = not self._is_code(path) or (in_first_game and path != self._main)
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


def _stamp(path: str) -> object:
    return file_stamp(os.stat(path))


def _digest(path: str, room: int) -> str:
    digest = sha256(b"%d" % os.path.getsize(path))
    with open(path, "rb") as file:
        while part := file.read(min(room, _CHUNK)):
            digest.update(part)
            room -= len(part)
    return digest.hexdigest()[:16]
