"""Notices when a program's files change, so that two programs never share a row of results."""

import os
from collections.abc import Container, Iterable, Iterator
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
        self,
        program: Program,
        files: Iterable[str],
        folder: Path | None,
        may_write: bool,
    ) -> None:
        """`folder` is the program's own, if it has one. Stored paths start from there."""
        self._has_folder, self._may_write = folder is not None, may_write
        self._base = os.path.abspath(folder or "")
        found = list(dict.fromkeys(islice(files, 2 * MOST_FILES)))
        self.is_whole = len(found) <= MOST_FILES
        self._main = next(filter(os.path.isfile, named_paths(program)), found[0] if found else "")
        self._stamps: dict[str, object] = {}
        self._digests: Digests = {}
        self._room: dict[str, int] = {}  # how much of each file is read
        room = MOST_BYTES
        for path in sorted(found[: MOST_FILES + 1], key=lambda path: not self._is_code(path)):
            with suppress(OSError):
                self._stamps[path], self._room[path] = _stamp(path), room
                room = max(0, room - os.path.getsize(path))
                self._digests[path] = _digest(path, self._room[path])

    def digests(self, only: Container[str] | None = None) -> Digests:
        """The paths are relative where they can be, so that a contest's folder can move."""
        chosen = (path for path in self._digests if only is None or path in only)
        return {self._key(path): self._digests[path] for path in chosen}

    def missing(self, stored: Digests) -> str | None:
        """The first of the `stored` files that is no longer there."""
        now = self.digests()
        kept = (key for key, digest in stored.items() if digest != _OWN_OUTPUT and key not in now)
        return next((self._shown(key) for key in kept if not Path(self._base, key).is_file()), None)

    def difference(self, stored: Digests, counts_new_data: bool) -> str | None:
        """How the files differ from the `stored` ones, in words. Stored output stays unwatched."""
        paths = {os.path.normpath(os.path.join(self._base, key)): key for key in stored}
        outputs = [path for path, key in paths.items() if stored[key] == _OWN_OUTPUT]
        self._digests |= dict.fromkeys(outputs, _OWN_OUTPUT)
        if gone := self.missing(stored):
            return f"{gone} is gone"
        now = self.digests()
        for path, key in paths.items():
            # An older release may have watched a file that today's rule leaves out.
            if stored[key] and stored[key] != (now.get(key) or _digest(path, MOST_BYTES)):
                return f"{self._shown(path)} has changed"
        for path in self._digests if self._has_folder else ():
            is_new = self._key(path) not in stored and Path(path).is_relative_to(self._base)
            if is_new and (self._is_code(path) or counts_new_data):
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
            is_data = not self._is_code(path) or (in_first_game and path != self._main)
            is_output = is_data and self._may_write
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


def fingerprint_of_copy(program: Program, folder: Path, may_write: bool) -> Fingerprint:
    """The fingerprint of a program whose files were all copied into `folder`."""
    root = os.path.abspath(folder)
    return Fingerprint(program, files_under(root, hidden=True), folder, may_write)


def fingerprint_of_command(program: Program, out: Path | None, may_write: bool) -> Fingerprint:
    """The fingerprint of a program that runs where it is. `out` holds none of its files."""
    files: Iterable[str] = chain(own_files(program, out), files_beside_scripts(program, out))
    # A program on PATH is taken for an interpreter if it is given a file, and else for the bot.
    if not (program.cwd or any(named_paths(program))):
        found = find_program(program.command[0], None)
        files = [str(found)] if found else []
    return Fingerprint(program, files, Path(program.cwd) if program.cwd else None, may_write)


def _stamp(path: str) -> object:
    return file_stamp(os.stat(path))


def _digest(path: str, room: int) -> str:
    digest = sha256(b"%d" % os.path.getsize(path))
    with open(path, "rb") as file:
        while part := file.read(min(room, _CHUNK)):
            digest.update(part)
            room -= len(part)
    return digest.hexdigest()[:16]
