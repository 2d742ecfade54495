"""The seccomp filter: which calls go through, which fail, and which wait for the guard."""

import errno
import fcntl
import struct
import sys
import termios
from collections.abc import Sequence
from functools import cache

from bomber.system.posix import _native
from bomber.system.posix.guard import signal

assert sys.platform == "linux"

_Code = list[tuple[int, int, int, int]]  # BPF: an operation, two jumps and a constant

_LOAD, _RETURN, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT = 0x20, 0x06, 0x15, 0x35, 0x45
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # offsets in what the filter is shown
_MSG_FASTOPEN = 0x20000000

_ALLOW: _Code = [(_RETURN, 0, 0, 0x7FFF0000)]
_ASK: _Code = [(_RETURN, 0, 0, 0x7FC00000)]
_KILL: _Code = [(_RETURN, 0, 0, 0x80000000)]


def _fail(error: int) -> _Code:
    """With 0, the call does nothing and succeeds."""
    return [(_RETURN, 0, 0, 0x50000 | error)]


def _choose(argument: int, test: int, values: Sequence[int], then: _Code, other: _Code) -> _Code:
    """`then` if the argument's low half passes the test with any of `values`."""
    tests = [(test, len(values) - n + len(other), 0, value) for n, value in enumerate(values, 1)]
    return [(_LOAD, 0, 0, _ARGUMENTS + 8 * argument), *tests, *other, *then]


def _sending(flags_argument: int) -> _Code:
    """With MSG_FASTOPEN, sending is a way to connect."""
    return _choose(flags_argument, _IF_ANY_BIT, [_MSG_FASTOPEN], _fail(errno.EOPNOTSUPP), _ALLOW)


def _rules() -> dict[str, _Code]:
    """Every other checked call waits for the guard."""
    # Not those that have a signal sent to a process, or make others wait for a file.
    controls = [
        *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL),
        *(fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_OFD_GETLK, fcntl.F_GETPIPE_SZ, fcntl.F_SETPIPE_SZ),
    ]
    locks = [fcntl.F_SETLK, fcntl.F_SETLKW, fcntl.F_OFD_SETLK, fcntl.F_OFD_SETLKW]
    other_controls = _choose(1, _IF_EQUAL, locks, _ASK, _fail(errno.EINVAL))
    requests = [termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX]
    attributes = [name for name in _native.CHECKED_CALLS if name.endswith("xattr")]
    return {
        "fcntl": _choose(1, _IF_EQUAL, controls, _ALLOW, other_controls),
        "ioctl": _choose(1, _IF_EQUAL, requests, _ALLOW, _fail(errno.ENOTTY)),
        "rt_sigaction": _choose(0, _IF_EQUAL, [signal.SIGCHLD], _ASK, _ALLOW),
        "prlimit64": _choose(0, _IF_EQUAL, [0], _ALLOW, _ASK),
        "sendto": _sending(3),
        "sendmsg": _sending(2),
        "sendmmsg": _sending(3),
        # These would cost the whole machine time.
        **dict.fromkeys(["sync", "syncfs", "fadvise64"], _fail(0)),
        **dict.fromkeys(["fallocate", *attributes], _fail(errno.EOPNOTSUPP)),
    }


@cache
def make_filter() -> bytes:
    rules, missing = _rules(), _fail(errno.ENOSYS)
    by_number = dict.fromkeys(_native.FREE_CALLS.values(), _ALLOW)
    by_number |= {number: rules.get(name, _ASK) for name, number in _native.CHECKED_CALLS.items()}
    runs: list[tuple[int, _Code]] = []  # of numbers with one rule, each by its first
    for number in range(max(by_number) + 2):
        rule = by_number.get(number, missing)
        if not runs or runs[-1][1] != rule:
            runs.append((number, rule))
    code = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 1, 0, _native.ARCHITECTURE),
        *_KILL,
        (_LOAD, 0, 0, _NUMBER),
        *_search(runs),
    ]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in code)


def _search(runs: Sequence[tuple[int, _Code]]) -> _Code:
    """Finds a call's rule by halving."""
    if len(runs) == 1:
        return runs[0][1]
    middle = len(runs) // 2
    lower = _search(runs[:middle])
    return [(_IF_AT_LEAST, len(lower), 0, runs[middle][0]), *lower, *_search(runs[middle:])]
