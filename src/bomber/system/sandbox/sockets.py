"""Answers a confined program's calls about sockets.

It may connect once to its game, and to Unix sockets in its own scratch folder. The guard makes
each socket and keeps a copy, on which it connects to the address that it has checked.
"""

import _socket
import os
import sys
from errno import EACCES, EAFNOSUPPORT, EINVAL

from bomber.system.sandbox.calls import PROCEED, Answer, Call, as_int, refusal
from bomber.system.sandbox.paths import WORKING_DIRECTORY, Found, Paths

assert sys.platform == "linux"

_GAME_HOST = "127.0.0.1"
_FLAGS = _socket.SOCK_NONBLOCK | _socket.SOCK_CLOEXEC
_LONGEST_ADDRESS = 128
_MOST_KEPT = 64
_CONNECT_SECONDS = 1.0


class Sockets:
    def __init__(self, paths: Paths, port: int) -> None:
        self._paths, self._port = paths, port
        self._kept: dict[int, _socket.socket] = {}  # by inode, until it is connected or listens

    def answers(self) -> dict[str, Answer]:
        return {
            "socket": self._make,
            "socketpair": self._make_pair,
            "bind": self._bind,
            "listen": self._listen,
            "connect": self._connect,
        }

    def close(self) -> None:
        while self._kept:
            self._kept.popitem()[1].close()

    def _make(self, call: Call, family: int, kind: int, *_: int) -> int:
        if as_int(family) not in (_socket.AF_UNIX, _socket.AF_INET):
            raise refusal(EAFNOSUPPORT)
        _check_stream(kind)
        if len(self._kept) == _MOST_KEPT:
            self._forget(next(iter(self._kept)))
        made = _socket.socket(as_int(family), as_int(kind) & ~_FLAGS)
        self._kept[os.fstat(made.fileno()).st_ino] = made
        os.set_blocking(made.fileno(), not kind & _socket.SOCK_NONBLOCK)
        return call.give(made.fileno(), kind)

    def _make_pair(self, call: Call, family: int, kind: int, *_: int) -> int | None:
        if as_int(family) != _socket.AF_UNIX:
            raise refusal(EAFNOSUPPORT)
        _check_stream(kind)
        return PROCEED

    def _bind(self, call: Call, fd: int, address: int, size: int, *_: int) -> int:
        kept = self._kept[self._inode(call, fd, _socket.AF_UNIX)]
        parent, name = self._paths.find_parent(self._unix_path(call, address, size))
        with parent:
            kept.bind(_plain_path(parent) + b"/" + name)
        return 0

    def _listen(self, call: Call, fd: int, backlog: int, *_: int) -> int:
        inode = self._inode(call, fd, _socket.AF_UNIX)
        self._kept[inode].listen(as_int(backlog))
        self._forget(inode)
        return 0

    def _connect(self, call: Call, fd: int, address: int, size: int, *_: int) -> int:
        family = int.from_bytes(call.read(address, 2), sys.byteorder)
        inode = self._inode(call, fd, family)
        if family == _socket.AF_UNIX:
            with self._paths.find_located(call, self._unix_path(call, address, size)) as found:
                if not self._paths.is_writable(found):
                    raise refusal(EACCES)
                _connect_soon(self._kept[inode], found.link)
        else:
            game = self._port.to_bytes(2) + _socket.inet_aton(_GAME_HOST)
            if not self._port or call.read(address + 2, len(game)) != game:
                raise refusal(EACCES)
            _connect_soon(self._kept[inode], (_GAME_HOST, self._port))
            self._port = 0  # the host now stops listening, and another game may get the port
        self._forget(inode)
        return 0

    def _inode(self, call: Call, fd: int, family: int) -> int:
        """The inode of the caller's socket, if it is one that we keep, and of that family."""
        with self._paths.find_open(call, fd) as found:
            inode = os.fstat(found.fd).st_ino
        if inode not in self._kept or self._kept[inode].family != family:
            raise refusal(EACCES)
        return inode

    def _forget(self, inode: int) -> None:
        self._kept.pop(inode).close()

    def _unix_path(self, call: Call, address: int, size: int) -> bytes:
        if not 2 < as_int(size) <= _LONGEST_ADDRESS:
            raise refusal(EINVAL)
        path = call.read(address, as_int(size))[2:].partition(b"\0")[0]
        if not path:  # an abstract address, which the whole machine shares
            raise refusal(EACCES)
        return self._paths.locate(call, WORKING_DIRECTORY, path)[0]


def _check_stream(kind: int) -> None:
    """Allow only sockets that must connect. Any other can send to an address unchecked."""
    if as_int(kind) & ~_FLAGS not in (_socket.SOCK_STREAM, _socket.SOCK_SEQPACKET):
        raise refusal(EACCES)


def _plain_path(found: Found) -> bytes:
    """A program reads its socket's address back, so that cannot go through the guard's /proc."""
    if not os.path.samestat(os.lstat(found.path), os.fstat(found.fd)):  # it has been removed
        raise refusal(EACCES)
    return found.path


def _connect_soon(kept: _socket.socket, address: bytes | tuple[str, int]) -> None:
    was_blocking = os.get_blocking(kept.fileno())
    kept.settimeout(_CONNECT_SECONDS)
    try:
        kept.connect(address)
    finally:
        os.set_blocking(kept.fileno(), was_blocking)
