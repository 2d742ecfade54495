"""The files that the kernel lets a confined program open."""

import os
import stat
import sys
from collections.abc import Iterable

from bomber.system.posix import _native

assert sys.platform == "linux"

READABLE_DEVICES = "/dev/zero", "/dev/random", "/dev/urandom"
WRITABLE_DEVICES = "/dev/null", "/dev/full"

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _MAKE_FILE = 1, 2, 4, 8, 256
_ALL_RIGHTS = (1 << 13) - 1  # of Landlock's first version
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE
_READ = _EXECUTE | _READ_FILE | _READ_FOLDER
# Only the guard removes, renames and links. A name that it has checked thus stays as it is.
_WRITE = _READ | _WRITE_FILE | _MAKE_FILE


def make_ruleset(readable: Iterable[str], writable: Iterable[str]) -> int:
    ruleset = _native.make_ruleset(_ALL_RIGHTS)
    try:
        for path in (*READABLE_DEVICES, *readable):
            _grant(ruleset, path, _READ)
        for path in (*WRITABLE_DEVICES, *writable):
            _grant(ruleset, path, _WRITE)
    except OSError:
        os.close(ruleset)
        raise
    return ruleset


def _grant(ruleset: int, path: str, rights: int) -> None:
    try:
        fd = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return
    try:
        is_folder = stat.S_ISDIR(os.fstat(fd).st_mode)
        _native.add_rule(ruleset, fd, rights if is_folder else rights & _FILE_RIGHTS)
    finally:
        os.close(fd)
