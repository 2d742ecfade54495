"""Finds the file that a confined program's path leads to, and says what it may do there."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from errno import EACCES, EBADF, ENOENT

from bomber.system.sandbox.calls import Call, as_int, refusal
from bomber.system.sandbox.landlock import READABLE_DEVICES, WRITABLE_DEVICES
from bomber.system.sandbox.scratch import LISTINGS_SUFFIX

assert sys.platform == "linux"

WORKING_DIRECTORY = -100  # AT_FDCWD
NO_FOLLOW, EMPTY_PATH = 0x100, 0x1000  # AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH

_TEMPORARY = b"/tmp/", b"/dev/shm/"  # these lead to the scratch folder
# Paths that mean the caller, and where each lies in its folder of /proc.
_OWN = {
    b"/proc/self/": b"",
    b"/proc/thread-self/": b"",
    b"/dev/fd/": b"fd/",
    b"/dev/stdin/": b"fd/0/",
    b"/dev/stdout/": b"fd/1/",
    b"/dev/stderr/": b"fd/2/",
}
_OWN_STARTS = tuple(_OWN)
_MACHINE_FACTS = b"/proc/cpuinfo", b"/proc/stat", b"/proc/loadavg", b"/proc/uptime"
_PROCESS_FACTS = b"stat statm status maps smaps cmdline environ limits auxv fd task".split()


class Found:
    """A file that the guard holds, so that what was checked is what is used."""

    __slots__ = "fd", "link", "path"

    def __init__(self, path: bytes, flags: int = 0) -> None:
        self.fd = os.open(path, os.O_PATH | flags)
        self.link = b"/proc/self/fd/%d" % self.fd  # leads to it, wherever it is moved
        try:
            self.path = os.readlink(self.link)  # it has no link in it
        except OSError:
            os.close(self.fd)
            raise

    def __enter__(self) -> "Found":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.fd)

    @property
    def mode(self) -> int:
        return os.fstat(self.fd).st_mode


class Paths:
    def __init__(
        self, readable: Iterable[str], writable: Iterable[str], scratch: str, known: Iterable[bytes]
    ) -> None:
        """`known` are folders that it may see, without what is in them."""
        self._scratch = os.fsencode(f"{scratch}/")
        self._writable = (self._scratch, *(os.fsencode(f"{path}/") for path in writable))
        given = *readable, *READABLE_DEVICES, *WRITABLE_DEVICES
        self._readable = (*self._writable, *(os.fsencode(f"{path}/") for path in given))
        self._listings = os.fsencode(scratch + LISTINGS_SUFFIX)
        self._listed: dict[bytes, bytes] = {}  # the folder for which each listing stands
        # It may see the folders on the way to its files, but nothing else in them.
        self._ways = {b"/", b"/proc/"}
        for path in (*self._readable, *(folder.rstrip(b"/") + b"/" for folder in known)):
            self._ways.update(_folders_to(path))

    def locate(self, call: Call, folder: int, path: bytes) -> tuple[bytes, bool]:
        """The caller's path as the guard must write it, and whether it leads to scratch instead."""
        if not path:
            raise refusal(ENOENT)
        if not path.startswith(b"/"):
            base = os.readlink(_link_to(call, folder))
            path = self._listed.get(base, base).rstrip(b"/") + b"/" + path
        ended = path + b"/"
        if ended.startswith(_OWN_STARTS):
            start = next(filter(ended.startswith, _OWN))
            return (b"/proc/%d/%b%b" % (call.task, _OWN[start], ended[len(start) :]))[:-1], False
        if ended.startswith(_TEMPORARY):
            start = next(filter(ended.startswith, _TEMPORARY))
            if ended[: ended.find(b"/", len(start)) + 1] not in self._ways:
                return self._scratch + path[len(start) :], True
        return path, False

    def find(self, call: Call, folder: int, address: int, flags: int = 0) -> Found:
        """The file that a call names, if the caller may see it. `flags` are those of `fstatat`."""
        path = call.read_path(address) if address or not flags & EMPTY_PATH else b""
        if not path and flags & EMPTY_PATH:
            return self.find_open(call, folder)
        return self.find_located(call, self.locate(call, folder, path)[0], bool(flags & NO_FOLLOW))

    def find_open(self, call: Call, fd: int) -> Found:
        try:
            return Found(_link_to(call, fd))
        except FileNotFoundError:
            raise refusal(EBADF) from None

    def find_located(self, call: Call, path: bytes, keeps_link: bool = False) -> Found:
        found = Found(path, os.O_NOFOLLOW if keeps_link else 0)
        if self._is_visible(call, found.path):
            return found
        with found:
            if stat.S_ISLNK(found.mode):  # it is visible if it leads to something that is
                with self.find_located(call, path):
                    return Found(found.link)
        raise refusal(ENOENT)

    def find_parent(self, path: bytes) -> tuple[Found, bytes]:
        """The folder in which a located path lies, if it may be changed, and the name there."""
        folder, _, name = path.rstrip(b"/").rpartition(b"/")
        if name in (b"", b".", b"..") or path == self._scratch:
            folder, name = path, b"."
        found = Found(folder or b"/", os.O_DIRECTORY)
        if not self.is_writable(found):
            with found:
                raise refusal(EACCES)
        return found, name

    def listing_of(self, found: Found) -> bytes | None:
        """For a folder that only leads to the caller's files, a copy that lists only the way on."""
        way = found.path.rstrip(b"/") + b"/"
        if way not in self._ways or self.is_readable(found):
            return None
        listing = b"%b/%d" % (self._listings, sorted(self._ways).index(way))
        if listing not in self._listed:
            os.makedirs(listing, exist_ok=True)
            self._listed[listing] = found.path
            for path in (each[:-1] for each in self._ways if each != way):
                folder, _, name = path.rpartition(b"/")
                if folder + b"/" == way:
                    os.symlink(path, listing + b"/" + name)
        return listing

    def is_readable(self, found: Found) -> bool:
        return (found.path + b"/").startswith(self._readable)

    def is_writable(self, found: Found) -> bool:
        return (found.path + b"/").startswith(self._writable)

    def is_fact(self, call: Call, found: Found) -> bool:
        """Whether it is one of the files in /proc that the caller may read."""
        path = found.path
        return path in _MACHINE_FACTS or _in_own_process(call, path) in _PROCESS_FACTS

    def _is_visible(self, call: Call, path: bytes) -> bool:
        ended = path.rstrip(b"/") + b"/"
        return (
            ended.startswith(self._readable)
            or ended in self._ways
            or path in _MACHINE_FACTS
            or not path.startswith(b"/")  # a pipe or a socket
            or _in_own_process(call, path) is not None
        )


def _folders_to(ended: bytes) -> Iterator[bytes]:
    while ended.count(b"/") > 1:
        yield ended
        ended = ended[: ended.rindex(b"/", 0, -1) + 1]


def _link_to(call: Call, fd: int) -> bytes:
    if (number := as_int(fd)) == WORKING_DIRECTORY:
        return b"/proc/%d/cwd" % call.task
    return b"/proc/%d/fd/%d" % (call.task, number)


def _in_own_process(call: Call, path: bytes) -> bytes | None:
    """The rest of a path that lies in /proc's folder of one of the program's processes."""
    if not path.startswith(b"/proc/"):
        return None
    task, _, rest = path.removeprefix(b"/proc/").partition(b"/")
    return rest if task.isdigit() and call.is_own(int(task)) else None
