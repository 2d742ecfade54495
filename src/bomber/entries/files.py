"""Copies a hand-in into a folder of its own, within limits, and with no link in it."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import IO

from bomber.errors import BomberError, InputError
from bomber.match.blame import is_shortage
from bomber.system.disks import can_name_a_file, changed_at, is_junction
from bomber.text import as_utf8, printable

MOST_BYTES = 256 << 20
MOST_FILES = 10_000  # with folders
MOST_DEPTH = 40

# What archivers, editors and interpreters leave behind. A site's page uses this pattern too.
LITTER = r"__macosx|\.ds_store|thumbs\.db|desktop\.ini|__pycache__|\.git|\.venv|\._.*"
# Folders that a build or a package manager makes in a project, with the files that show that.
MADE_FOLDERS = {
    "node_modules": ["package.json"],
    "target": ["Cargo.toml", "pom.xml"],
    "venv": ["venv/pyvenv.cfg"],
}

_LITTER = re.compile(LITTER, re.I | re.S)
_PROGRAM_STARTS = b"#!", b"\x7fELF"
_CHUNK = 1 << 20


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


class EntryWriter:
    """Fills a new `folder` from `source`. It writes only plain files, so none can lead outside."""

    def __init__(self, source: Path, folder: Path) -> None:
        self.notes: list[str] = []
        self._source, self._folder = source, folder
        self._bytes = 0
        self._made: set[tuple[str, ...]] = set()

    def refusal(self, why: str) -> InputError:
        return InputError(printable(f"{self._source}: {why}"))

    def leave_out(self, parts: Sequence[str]) -> None:
        self._count(parts)
        self.notes.append(printable(f"left out {'/'.join(parts)}: it is a link, or no plain file"))

    def write(self, parts: Sequence[str], content: IO[bytes], mode: int = 0) -> None:
        self._count(parts)
        parts = list(map(as_utf8, parts))  # stores hold UTF-8
        if not all(map(can_name_a_file, parts)):
            raise self.refusal(f"{'/'.join(parts)[:200]}: Windows does not allow this name")
        path, chunk = self._folder.joinpath(*parts), content.read(_CHUNK)
        is_program = mode & stat.S_IXUSR or chunk.startswith(_PROGRAM_STARTS)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                while chunk:
                    self._bytes += len(chunk)
                    if self._bytes > MOST_BYTES:
                        raise self.refusal(f"it holds more than the limit of {MOST_BYTES >> 20} MB")
                    file.write(chunk)
                    chunk = content.read(_CHUNK)
            path.chmod(0o755 if is_program else 0o644)
        except (FileExistsError, NotADirectoryError):
            raise self.refusal(f"it holds {'/'.join(parts)} twice") from None
        except OSError as error:
            if is_shortage(error):
                raise BomberError(f"{path}: {error.strerror}") from None
            raise self.refusal(f"{'/'.join(parts)[:200]}: {error.strerror}") from None

    def copy(self, paths: Iterable[Path], root: Path, follow_links: bool = False) -> None:
        for path in paths:
            parts = path.relative_to(root).parts
            try:
                mode = path.stat(follow_symlinks=follow_links).st_mode
                if stat.S_ISREG(mode):
                    with path.open("rb") as content:
                        self.write(parts, content, mode)
                elif stat.S_ISDIR(mode):
                    self._count(parts)
                else:
                    self.leave_out(parts)
            except OSError as error:
                raise self.refusal(f"{'/'.join(parts)}: {error.strerror}") from None

    def _count(self, parts: Sequence[str]) -> None:
        if len(parts) > MOST_DEPTH:
            raise self.refusal(f"its folders go deeper than the limit of {MOST_DEPTH}")
        self._made.update(tuple(parts[:length]) for length in range(1, len(parts) + 1))
        if len(self._made) > MOST_FILES:
            raise self.refusal(f"it holds more than the limit of {MOST_FILES:,} files and folders")


def walk(root: Path, avoids: Callable[[Path], bool] = lambda folder: False) -> Iterator[Path]:
    """All that is under `root`, in order, but for litter and the folders that it `avoids`.

    Links are not followed.
    """
    waiting = [root]
    while waiting:
        with os.scandir(waiting.pop()) as listing:
            found = sorted(listing, key=lambda entry: entry.name)
        for entry in found:
            if is_litter(entry.name):
                continue
            path = Path(entry.path)
            if entry.is_dir(follow_symlinks=False) and not is_junction(entry):
                if avoids(path):
                    continue
                waiting.append(path)
            yield path


def digest_of(folder: Path) -> str:
    digest = sha256()
    for path in filter(Path.is_file, walk(folder)):
        digest.update(os.fsencode(path.relative_to(folder).as_posix()) + b"\0")
        digest.update(sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:32]


def stamp_of(path: Path) -> str:
    """A digest that changes whenever the file, or anything in the folder, does."""
    digest, paths = sha256(), walk(path) if path.is_dir() else [path]
    for each in islice(paths, MOST_FILES + 1):
        status = each.lstat() if each != path else each.stat()
        if not stat.S_ISDIR(status.st_mode):
            digest.update(ascii((each.name, status.st_size, changed_at(status))).encode())
    return digest.hexdigest()[:32]
