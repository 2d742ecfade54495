"""The one folder in which a confined program may write."""

import fcntl
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bomber.system.sandbox.excess import ExcessError

assert sys.platform == "linux"

LISTINGS_SUFFIX = "-listings"  # makes the name of a folder beside it, which is the guard's

_MOST_FILES = 10_000
_MOST_DEPTH = 64
_MOST_REMOVED = 500  # that are still open


class Scratch:
    def __init__(self, path: str, most_bytes: int) -> None:
        self.path, self.most_bytes = path, most_bytes
        self._removed: list[int] = []  # files with no name, which still take room
        os.mkdir(path, stat.S_IRWXU)

    @contextmanager
    def removing(self, folder: int, name: bytes) -> Iterator[None]:
        """Around a call that may remove a file, which counts for as long as it stays open."""
        fd = _open_plain_file(folder, name)
        try:
            yield
        finally:
            if fd is not None:
                self._removed.append(fd)
                self._forget_if_free(fd)
            # The guard needs a descriptor for each, and must not run out.
            most = min(_MOST_REMOVED, os.sysconf("SC_OPEN_MAX") // 2)
            if len(self._removed) > most and (self.is_too_large() or len(self._removed) > most):
                raise ExcessError("scratch")

    def is_too_large(self) -> bool:
        for fd in self._removed[:]:
            self._forget_if_free(fd)
        size = sum(os.fstat(fd).st_blocks * 512 for fd in self._removed)
        count, folders = 0, [(self.path, 0)]
        while folders:
            folder, depth = folders.pop()
            try:
                for entry in list(os.scandir(folder)):
                    count += 1
                    size += entry.stat(follow_symlinks=False).st_blocks * 512
                    if entry.is_dir(follow_symlinks=False):
                        folders.append((entry.path, depth + 1))
            except OSError:  # its path is too long to be measured
                return os.path.isdir(self.path)
            if count > _MOST_FILES or depth > _MOST_DEPTH:
                return True
        return size > self.most_bytes

    def close(self) -> None:
        while self._removed:
            os.close(self._removed.pop())
        remove_scratch(self.path)

    def _forget_if_free(self, fd: int) -> None:
        if os.fstat(fd).st_nlink or not _is_open_elsewhere(fd):
            self._removed.remove(fd)
            os.close(fd)


def remove_scratch(path: str) -> None:
    _remove_folder(path)
    _remove_folder(path + LISTINGS_SUFFIX)


def _remove_folder(path: str) -> None:
    """Remove a folder of any depth: each within is moved to the top before it is emptied."""
    with suppress(OSError):
        folders = [path]
        for folder in folders:
            for entry in list(os.scandir(folder)):
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry.path)
                    continue
                folders.append(f"{path}/{os.urandom(8).hex()}")
                os.rename(entry.path, folders[-1])
        for folder in reversed(folders):
            os.rmdir(folder)


def _open_plain_file(folder: int, name: bytes) -> int | None:
    try:
        mode = os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        return None
    if not mode & stat.S_IRUSR:
        os.chmod(name, mode | stat.S_IRUSR, dir_fd=folder)
    return os.open(name, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder)


def _is_open_elsewhere(fd: int) -> bool:
    """The kernel leases a file only to its sole user, and a mapping counts as a use."""
    try:
        fcntl.fcntl(fd, fcntl.F_SETLEASE, fcntl.F_WRLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
