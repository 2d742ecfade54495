"""Notices when a program's files change, so that two programs never share a row of results."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path

from bomber.arena.program_files import named_paths
from bomber.system.programs import Program, find_program

MOST_FILES = 10_000
MOST_BYTES = 1 << 30  # that are read; past that, a file's size stands for its content

Digests = dict[str, str]  # by path

_SOURCE_SUFFIXES = (
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".lua", ".sh", ".jl", ".r"),
    *(".c", ".h", ".cc", ".cpp", ".hpp", ".rs", ".go", ".java", ".kt", ".cs", ".hs"),
)
_MODULE_SUFFIXES = (*_SOURCE_SUFFIXES, ".class")
_CHUNK = 1 << 20
_WORD = re.compile(r"[\w-]+")


class Fingerprint:
    """The files of one program, as they were when the run began.

    *Code* is its source files and the first file that its command names. Any other file is *data*,
    which the program itself may write.
    """

    def __init__(self, program: Program, out: Path | None) -> None:
        self._base = os.path.abspath(program.cwd or "")
        found = list(islice(_files(program, out), MOST_FILES + 1))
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
        """How it differs from an earlier run's, in words."""
        now = self.digests()
        for key, digest in stored.items():
            if now.get(key) != digest:
                return f"{self._shown(key)} {'has changed' if key in now else 'is gone'}"
        for path in filter(self._is_code, self._digests):
            if self._key(path) not in stored:
                return f"{self._shown(path)} is new"
        return None

    def changes(self) -> Iterator[tuple[str, bool]]:
        """Each file that has changed since, and whether it is code. Such data is then left out."""
        for path in list(self._digests):
            with suppress(OSError):
                stamp = _stamp(path)
                if stamp == self._stamps[path] or (
                    _digest(path, self._room[path]) == self._digests[path]
                ):
                    self._stamps[path] = stamp
                    continue
            if not self._is_code(path):
                del self._digests[path]
            yield self._shown(path), self._is_code(path)

    def _is_code(self, path: str) -> bool:
        return path == self._main or path.lower().endswith(_SOURCE_SUFFIXES)

    def _key(self, path: str) -> str:
        key = os.path.relpath(path, self._base) if Path(path).is_relative_to(self._base) else path
        return os.fsencode(key).decode(errors="backslashreplace")

    def _shown(self, path: str) -> str:
        whole = Path(self._base, path)
        return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)


def _files(program: Program, out: Path | None) -> Iterator[str]:
    """What its command names, its folder, and the modules that those seem to load."""
    base, named = os.path.abspath(program.cwd or ""), list(named_paths(program))
    modules = [] if program.cwd else _modules(base, program.command[1:])
    roots = [*named, *modules, *([base] if program.cwd else [])]
    if not roots and (found := find_program(program.command[0], program.cwd)):
        roots = [str(found)]  # with no file to run, it is no interpreter
    seen: set[str] = set()
    for root in roots:  # which grows
        for path in _within(root, out, only_modules=root in modules):
            if path not in seen:
                seen.add(path)
                yield path
        if root.lower().endswith(_SOURCE_SUFFIXES):
            with suppress(OSError), open(root, errors="replace", encoding="utf-8") as source:
                loaded = set(_modules(os.path.dirname(root), [source.read(_CHUNK)])) - {*roots}
                modules += loaded
                roots += sorted(loaded)


def _modules(folder: str, texts: Iterable[str]) -> list[str]:
    """The source files and Python packages in `folder` whose names are words of the texts."""
    words = set(chain.from_iterable(map(_WORD.findall, texts)))
    with suppress(OSError):
        return [
            os.path.join(folder, name)
            for name in sorted(os.listdir(folder))
            if (name.endswith(_MODULE_SUFFIXES) and name.partition(".")[0] in words)
            or (name in words and os.path.isfile(os.path.join(folder, name, "__init__.py")))
        ]
    return []


def _within(root: str, out: Path | None, only_modules: bool) -> Iterator[str]:
    if os.path.isfile(root):
        yield root
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__pycache__")) and Path(folder, name) != out
        )
        for name in sorted(names) if Path(folder) != out else ():
            is_wanted = name.endswith(_MODULE_SUFFIXES) or not only_modules
            if is_wanted and name[0] != "." and os.path.isfile(path := os.path.join(folder, name)):
                yield path


def _stamp(path: str) -> object:
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_ctime_ns


def _digest(path: str, room: int) -> str:
    digest = sha256(b"%d" % os.path.getsize(path))
    with open(path, "rb") as file:
        while part := file.read(min(room, _CHUNK)):
            digest.update(part)
            room -= len(part)
    return digest.hexdigest()[:16]
