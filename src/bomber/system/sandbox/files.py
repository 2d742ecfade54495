"""Answers a confined program's calls about files."""

import os
import stat
import struct
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from errno import EACCES, EEXIST, EFBIG, EINVAL, EOPNOTSUPP, EPERM

from bomber.system.posix import _native
from bomber.system.sandbox.calls import PROCEED, Answer, Call, as_int, refusal
from bomber.system.sandbox.paths import NO_FOLLOW, WORKING_DIRECTORY, Found, Paths
from bomber.system.sandbox.scratch import Scratch

assert sys.platform == "linux"

_REMOVE_FOLDER = 0x200  # AT_REMOVEDIR
_RENAME_FLAGS = 3  # RENAME_NOREPLACE and RENAME_EXCHANGE
_TIME_NOW, _TIME_KEPT = (1 << 30) - 1, (1 << 30) - 2  # UTIME_NOW and UTIME_OMIT
_UNNAMED = os.O_TMPFILE & ~os.O_DIRECTORY
_WRITING = os.O_ACCMODE | os.O_CREAT
_CREAT_FLAGS = os.O_CREAT | os.O_WRONLY | os.O_TRUNC
# The JVM enters this folder, and may come back to a listing in the place of its working directory.
_JVM_STATISTICS = b"hsperfdata_"


class Files:
    """If it `discards`, what a program writes outside its folders is lost, and not refused."""

    def __init__(self, paths: Paths, scratch: Scratch, discards: bool) -> None:
        self._paths, self._scratch, self._discards = paths, scratch, discards

    def answers(self) -> dict[str, Answer]:
        here = WORKING_DIRECTORY
        return {
            "openat": self._open,
            "newfstatat": self._stat,
            "statx": self._statx,
            "faccessat2": self._access,
            "readlinkat": self._read_link,
            "mkdirat": self._make_folder,
            "mknodat": self._make_pipe,
            "unlinkat": self._remove,
            "renameat2": self._rename,
            "linkat": self._link,
            "symlinkat": self._make_link,
            "utimensat": self._set_times,
            "truncate": self._truncate,
            "fchmodat": self._set_mode,
            "fchownat": self._set_owner,
            "fchmod": lambda c, fd, mode, *_: self._change_mode(self._paths.find_open(c, fd), mode),
            "fchown": lambda c, fd, *_: self._change(self._paths.find_open(c, fd)),
            "flock": self._lock,
            "fcntl": self._lock,
            # Older forms of those.
            "open": lambda c, *a: self._open(c, here, *a),
            "creat": lambda c, path, mode, *_: self._open(c, here, path, _CREAT_FLAGS, mode),
            "stat": lambda c, path, out, *_: self._stat(c, here, path, out, 0),
            "lstat": lambda c, path, out, *_: self._stat(c, here, path, out, NO_FOLLOW),
            "access": lambda c, path, mode, *_: self._access(c, here, path, mode, 0),
            "faccessat": lambda c, *a: self._access(c, *a[:3], 0),
            "readlink": lambda c, *a: self._read_link(c, here, *a),
            "mkdir": lambda c, *a: self._make_folder(c, here, *a),
            "rmdir": lambda c, path, *_: self._remove(c, here, path, _REMOVE_FOLDER),
            "unlink": lambda c, path, *_: self._remove(c, here, path, 0),
            "rename": lambda c, old, new, *_: self._rename(c, here, old, here, new, 0),
            "renameat": lambda c, *a: self._rename(c, *a[:4], 0),
            "link": lambda c, old, new, *_: self._link(c, here, old, here, new),
            "symlink": lambda c, target, path, *_: self._make_link(c, target, here, path),
            "chmod": lambda c, *a: self._set_mode(c, here, *a),
            "chown": lambda c, *a: self._set_owner(c, here, *a[:3], 0),
            "lchown": lambda c, *a: self._set_owner(c, here, *a[:3], NO_FOLLOW),
        }

    # Reading.

    def _open(
        self, call: Call, folder: int, address: int, flags: int, mode: int, *_: int
    ) -> int | None:
        flags, paths = as_int(flags), self._paths
        if flags & _UNNAMED:  # the scratch folder's size would not show such a file
            raise refusal(EOPNOTSUPP)
        # Landlock's first version lets a file be emptied by one who only opens it to read.
        may_write = flags & os.O_ACCMODE in (os.O_WRONLY, os.O_RDWR)
        if flags & (os.O_TRUNC | os.O_ACCMODE) and not may_write:
            raise refusal(EACCES)
        if flags & os.O_CREAT and mode & (stat.S_ISUID | stat.S_ISGID):
            raise refusal(EPERM)
        path, is_moved = paths.locate(call, folder, call.read_path(address))
        if is_moved:
            parent, name = paths.find_parent(path)
            with parent:
                return _open_for(call, parent.link + b"/" + name, flags | os.O_NOFOLLOW, mode)
        # Landlock does not check O_PATH, which would also keep a removed file on the disk unseen.
        is_unchecked = flags & os.O_PATH and not flags & os.O_DIRECTORY
        if flags & _WRITING and not is_unchecked:
            if self._discards and self._is_discarded(path, flags):
                return _open_for(call, b"/dev/null", flags & (os.O_ACCMODE | os.O_CLOEXEC), 0)
            return PROCEED
        with paths.find_located(call, path, bool(flags & os.O_NOFOLLOW)) as found:
            if paths.is_fact(call, found) or (is_unchecked and paths.is_readable(found)):
                return _open_for(call, found.link, flags & (os.O_CLOEXEC | os.O_DIRECTORY), 0)
            if not flags & os.O_PATH and (listing := paths.listing_of(found)):
                return _open_for(call, listing, flags & os.O_CLOEXEC, 0)
        if is_unchecked:
            raise refusal(EACCES)
        return PROCEED

    def _is_discarded(self, path: bytes, flags: int) -> bool:
        reads_file = flags & os.O_ACCMODE != os.O_WRONLY and not flags & os.O_TRUNC
        if reads_file or path.startswith((b"/dev/", b"/proc/")):
            return False
        with Found(os.path.dirname(os.path.realpath(path)), os.O_DIRECTORY) as folder:
            return not self._paths.is_writable(folder)

    def _stat(self, call: Call, folder: int, address: int, out: int, flags: int, *_: int) -> int:
        with self._paths.find(call, folder, address, flags) as found:
            call.write(out, _native.stat_bytes(found.fd))
        return 0

    def _statx(
        self, call: Call, folder: int, address: int, flags: int, mask: int, out: int, *_: int
    ) -> int:
        with self._paths.find(call, folder, address, flags) as found:
            call.write(out, _native.statx_bytes(found.fd, mask))
        return 0

    def _access(self, call: Call, folder: int, address: int, mode: int, flags: int, *_: int) -> int:
        with self._paths.find(call, folder, address, flags) as found:
            is_stored = stat.S_IFMT(found.mode) in (stat.S_IFREG, stat.S_IFDIR)
            is_refused = mode & os.W_OK and is_stored and not self._paths.is_writable(found)
            if is_refused or not os.access(found.link, mode & 7):
                raise refusal(EACCES)
        return 0

    def _read_link(
        self, call: Call, folder: int, address: int, out: int, size: int, *_: int
    ) -> int:
        with self._paths.find(call, folder, address, NO_FOLLOW) as found:
            if as_int(size) <= 0 or not stat.S_ISLNK(found.mode):
                raise refusal(EINVAL)
            target = os.readlink(b"", dir_fd=found.fd)[: as_int(size)]
        call.write(out, target)
        return len(target)

    def _lock(self, call: Call, fd: int, *_: int) -> int | None:
        """Locks on a shared file would let two games of one bot talk, so they do nothing."""
        with self._paths.find_open(call, fd) as found:
            return PROCEED if self._paths.is_writable(found) else 0

    # Changing what a folder holds.

    def _parent(self, call: Call, folder: int, address: int) -> tuple[Found, bytes]:
        return self._paths.find_parent(self._paths.locate(call, folder, call.read_path(address))[0])

    def _make_folder(self, call: Call, folder: int, address: int, mode: int, *_: int) -> int:
        with suppress(OSError), self._paths.find(call, folder, address, NO_FOLLOW):
            return -EEXIST  # `mkdir -p` needs that of the folders on its way
        parent, name = self._parent(call, folder, address)
        with parent:
            if name.startswith(_JVM_STATISTICS):
                raise refusal(EACCES)
            os.mkdir(name, mode & 0o777 | stat.S_IRWXU, dir_fd=parent.fd)
        return 0

    def _make_pipe(self, call: Call, folder: int, address: int, mode: int, *_: int) -> int:
        parent, name = self._parent(call, folder, address)
        with parent:
            if not stat.S_ISFIFO(mode & 0xFFFF):
                raise refusal(EPERM)
            os.mkfifo(name, mode & 0o777, dir_fd=parent.fd)
        return 0

    def _make_link(self, call: Call, target: int, folder: int, address: int, *_: int) -> int:
        parent, name = self._parent(call, folder, address)
        with parent:
            os.symlink(call.read_path(target), name, dir_fd=parent.fd)
        return 0

    def _link(self, call: Call, folder: int, old: int, new_folder: int, new: int, *_: int) -> int:
        parent, name = self._parent(call, folder, old)
        with parent:
            new_parent, new_name = self._parent(call, new_folder, new)
            with new_parent:
                folders = {"src_dir_fd": parent.fd, "dst_dir_fd": new_parent.fd}
                os.link(name, new_name, follow_symlinks=False, **folders)
        return 0

    def _remove(self, call: Call, folder: int, address: int, flags: int, *_: int) -> int:
        parent, name = self._parent(call, folder, address)
        with parent, self._scratch.removing(parent.fd, name):
            (os.rmdir if flags & _REMOVE_FOLDER else os.unlink)(name, dir_fd=parent.fd)
        return 0

    def _rename(
        self, call: Call, folder: int, old: int, new_folder: int, new: int, flags: int, *_: int
    ) -> int:
        if as_int(flags) & ~_RENAME_FLAGS:
            raise refusal(EINVAL)
        parent, name = self._parent(call, folder, old)
        with parent:
            new_parent, new_name = self._parent(call, new_folder, new)
            with new_parent, self._scratch.removing(new_parent.fd, new_name):
                return _native.rename(parent.fd, name, new_parent.fd, new_name, as_int(flags))

    # Changing one file.

    def _change(self, found: Found, change: Callable[[bytes], None] | None = None) -> int:
        with found:
            if not self._paths.is_writable(found):
                raise refusal(EPERM)
            if change:
                change(found.link)
        return 0

    def _set_owner(
        self, call: Call, folder: int, address: int, user: int, group: int, flags: int, *_: int
    ) -> int:
        """Succeed and change nothing, since archivers that run as root need `chown` to succeed."""
        return self._change(self._paths.find(call, folder, address, flags))

    def _set_mode(self, call: Call, folder: int, address: int, mode: int, *_: int) -> int:
        return self._change_mode(self._paths.find(call, folder, address), mode)

    def _change_mode(self, found: Found, mode: int) -> int:
        # The guard must be able to measure and to empty every folder.
        kept = stat.S_IRWXU if stat.S_ISDIR(found.mode) else 0
        return self._change(found, lambda link: os.chmod(link, mode & 0o777 | kept))

    def _truncate(self, call: Call, address: int, size: int, *_: int) -> int:
        if size > self._scratch.most_bytes:
            raise refusal(EFBIG)
        found = self._paths.find(call, WORKING_DIRECTORY, address)
        return self._change(found, lambda link: os.truncate(link, size))

    def _set_times(
        self, call: Call, folder: int, address: int, times: int, flags: int, *_: int
    ) -> int:
        given = struct.unpack("4q", call.read(times, 32)) if times else (0, _TIME_NOW) * 2

        def change(link: bytes) -> None:
            status = os.stat(link)
            read_at = _nanoseconds(given[0], given[1], status.st_atime_ns)
            os.utime(link, ns=(read_at, _nanoseconds(given[2], given[3], status.st_mtime_ns)))

        paths = self._paths
        found = (
            paths.find(call, folder, address, flags) if address else paths.find_open(call, folder)
        )
        return self._change(found, change)


def _open_for(call: Call, path: bytes, flags: int, mode: int) -> int:
    """Open a file that has been checked, and hand it over. A pipe must not make the guard wait."""
    fd = os.open(path, flags & ~os.O_PATH | os.O_NONBLOCK | os.O_NOCTTY, mode & 0o777)
    try:
        os.set_blocking(fd, not flags & os.O_NONBLOCK)
        return call.give(fd, flags)
    except OSError:
        if flags & os.O_CREAT and flags & os.O_EXCL:  # so that the call can be made again
            os.unlink(path)
        raise
    finally:
        os.close(fd)


def _nanoseconds(seconds: int, fraction: int, present: int) -> int:
    if fraction in (_TIME_NOW, _TIME_KEPT):
        return time.time_ns() if fraction == _TIME_NOW else present
    if not 0 <= fraction < 10**9:
        raise refusal(EINVAL)
    return seconds * 10**9 + fraction
