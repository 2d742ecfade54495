"""Disks, and the names and times of their files."""

import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bomber.system.installation import IS_UNIX

_NETWORK = ("nfs", "cifs", "smb", "afs", "9p", "lustre", "ceph", "fuse.sshfs", "fuse.glusterfs")
_MOUNTS = Path("/proc/self/mountinfo")
_DRIVE_REMOTE = 4
_ACCESS_DENIED, _IN_USE, _NOT_EMPTY = 5, 32, 145  # errors of Windows
_PAUSES = 0.01, 0.04, 0.15, 0.3, 0.5, *[1] * 9  # ten seconds in all
_NO_WINDOWS_NAME = re.compile(
    r'[\0-\x1f<>:"/\\|?*]|[. ]$|^(?:con|prn|aux|nul|con(?:in|out)\$|(?:com|lpt)\d) *(?:\.|$)', re.I
)


def network_file_system(directory: Path) -> str | None:
    """The name of its file system, if other machines can share that. macOS does not tell."""
    if sys.platform == "win32":
        from bomber.system.windows.calls import GetDriveType

        return "a share" if GetDriveType(directory.resolve().anchor) == _DRIVE_REMOTE else None
    with suppress(OSError):
        device = directory.stat().st_dev
        for line in _MOUNTS.read_text(errors="replace").splitlines():
            kind = line.partition(" - ")[2].partition(" ")[0]
            is_its = line.split()[2] == f"{os.major(device)}:{os.minor(device)}"
            if is_its and kind.startswith(_NETWORK):
                return kind
    return None


def can_name_a_file(name: str) -> bool:
    """Whether a file can have this name. Windows takes some for a device, drive or other file."""
    return sys.platform != "win32" or not _NO_WINDOWS_NAME.search(name)


def changed_at(status: os.stat_result) -> int:
    """When the file last changed, in nanoseconds. On Windows, `st_ctime` is when it was made."""
    return status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns


def file_stamp(status: os.stat_result) -> tuple[int, int, int]:
    """A value that changes when the file is written or replaced."""
    return status.st_ino, status.st_size, changed_at(status)


def portable_path(path: str | Path, start: str | Path = ".") -> str:
    """`path` for storing: with forward slashes, and relative to `start` if on the same drive."""
    with suppress(ValueError):
        path = os.path.relpath(path, start)
    return Path(path).as_posix()


def is_junction(entry: os.DirEntry[str]) -> bool:
    """Whether `entry` is a link to a folder of the kind that Windows does not call symbolic."""
    if sys.platform == "win32":
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def can_write_in(folder: Path) -> bool:
    """Whether a file can be made there."""
    if IS_UNIX:
        return os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)
    # Here `os.access` says so of any folder. `tempfile` believes it, and would try for hours.
    trial = folder / f".bomber-{os.urandom(8).hex()}"
    try:
        trial.open("xb").close()
    except OSError:
        return False
    with suppress(OSError):
        _when_free(trial.unlink, _IN_USE)
    return True


def rename(old: Path, new: Path) -> None:
    """Rename a file or a folder. A file replaces any that has the new name."""
    _when_free(lambda: old.replace(new), _ACCESS_DENIED, _IN_USE)


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that no reader finds a part of it."""
    (draft := path.with_suffix(".draft")).write_bytes(content)
    rename(draft, path)


def sync_folder(folder: Path) -> None:
    """Make the names in it survive a power cut. Windows cannot open a folder, and has no need."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def remove_folder(folder: Path) -> None:
    """Remove as much of it as can be removed."""
    with suppress(OSError):
        _when_free(lambda: shutil.rmtree(folder), _IN_USE, _NOT_EMPTY)
    shutil.rmtree(folder, ignore_errors=True)


def _when_free(change: Callable[[], object], *windows_errors: int) -> None:
    """Windows refuses to move or remove what is open, and a virus scanner opens each new file."""
    for pause in (*_PAUSES, None):
        try:
            change()
            return
        except OSError as error:
            if pause is None or getattr(error, "winerror", None) not in windows_errors:
                raise
            time.sleep(pause)
