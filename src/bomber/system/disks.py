"""Disks, and the names and times of their files."""

import os
import re
import stat
import sys
from contextlib import suppress
from pathlib import Path

_NETWORK = ("nfs", "cifs", "smb", "afs", "9p", "lustre", "ceph", "fuse.sshfs", "fuse.glusterfs")
_MOUNTS = Path("/proc/self/mountinfo")
_DRIVE_REMOTE = 4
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
