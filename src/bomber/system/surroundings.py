"""What a child inherits: the working directory, the environment, and the like.

A child that is kept is sent its parent's again. `Guest` gives code that runs in that child
surroundings of its own, so that it cannot change those of the programs and files around it.
"""

import _signal  # type: ignore[import-not-found]
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from bomber.system.cores import pin

# The working directory, the environment, Python's path, and the cores.
Surroundings = tuple[str, dict[str, str], list[str], set[int]]


def surroundings() -> Surroundings:
    return _cwd(), dict(os.environ), list(map(str, sys.path)), _cores()


def adopt(given: Surroundings) -> None:
    cwd, environment, path, cores = given
    _set_cwd(cwd)
    for name in os.environ.keys() - environment.keys():
        del os.environ[name]
    os.environ.update(environment.items() - os.environ.items())
    _set_path(path)
    _set_cores(cores)
    tempfile.tempdir = None
    with suppress(OSError):  # Find it now, or it would later look like a change by a guest.
        tempfile.gettempdir()
    _hosts.update((part, part.read()) for part in _PARTS)


class Guest:
    """Keeps what some code changes apart from the surroundings that this process has adopted."""

    def __init__(self) -> None:
        self._set_aside: dict[_Part, Any] = {}
        self._swapped_often: set[_Part] = set()

    def enter(self) -> None:
        """Bring back the guest's changes."""
        while self._set_aside:
            part, value = self._set_aside.popitem()
            part.write(value)

    def leave(self) -> None:
        """Set all its changes aside. Call this before starting a program or opening a file."""
        self._restore(_PARTS)

    def pause(self) -> None:
        """Set aside only what matters to running programs, if `leave` has ever found it changed."""
        if self._swapped_often:
            self._restore(self._swapped_often)

    def _restore(self, parts: Iterable["_Part"]) -> None:
        for part in parts:
            if (value := part.read()) != _hosts[part]:
                self._set_aside[part] = value
                part.write(_hosts[part])
                if part.matters_while_programs_run:
                    self._swapped_often.add(part)


class _Part(NamedTuple):
    read: Callable[[], Any]
    write: Callable[[Any], object]
    matters_while_programs_run: bool = False


def _cwd() -> str:
    try:
        return os.getcwd()
    except OSError:  # it has been removed
        return ""


def _set_cwd(cwd: str) -> None:
    with suppress(OSError):
        os.chdir(cwd)


def _variables() -> dict[Any, Any]:
    # The private dict is some fifty times quicker to copy than `os.environ`, which decodes it.
    return dict(os.environ._data)  # type: ignore[attr-defined]


def _set_variables(wanted: dict[Any, Any]) -> None:
    present = _variables()
    for name in present.keys() - wanted.keys():
        del os.environ[os.fsdecode(name)]
    for name, value in wanted.items() - present.items():
        os.environ[os.fsdecode(name)] = os.fsdecode(value)


def _set_path(path: list[str]) -> None:
    sys.path[:] = path


def _cores() -> set[int]:
    cores = set[int]()
    if sys.platform == "linux":
        cores = os.sched_getaffinity(0)
    return cores


def _set_cores(cores: set[int]) -> None:
    if cores:
        pin(0, cores)


def _umask() -> int:
    os.umask(mask := os.umask(0o077))
    return mask


# The signals whose handling bomber relies on. Any others are left to the guest.
_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGCONT", "SIGCHLD", "SIGPIPE")
    if hasattr(signal, name)
]
_PARTS = (
    _Part(_cwd, _set_cwd, matters_while_programs_run=True),
    _Part(_cores, _set_cores, matters_while_programs_run=True),
    _Part(_variables, _set_variables),
    _Part(lambda: sys.path.copy(), _set_path),
    _Part(_umask, os.umask),
    _Part(lambda: tempfile.tempdir, partial(setattr, tempfile, "tempdir")),
    # `signal` wraps these two functions in slow conversions to enums.
    *(
        _Part(partial(_signal.getsignal, each), partial(_signal.signal, each), True)
        for each in _SIGNALS
    ),
)
_hosts: dict[_Part, Any] = {}  # the value of each part, as it was adopted
