"""What a child would inherit if it started now. A child that is kept is sent it again."""

import os
import sys
from contextlib import suppress

from bomber.system.cores import pin

# The working directory, the environment, Python's path, and the cores.
Surroundings = tuple[str, dict[str, str], list[str], set[int]]


def surroundings() -> Surroundings:
    cwd, cores = "", set[int]()
    with suppress(OSError):  # it has been removed
        cwd = os.getcwd()
    if sys.platform == "linux":
        cores = os.sched_getaffinity(0)
    return cwd, dict(os.environ), list(map(str, sys.path)), cores


def adopt(given: Surroundings) -> None:
    cwd, environment, sys.path[:], cores = given
    with suppress(OSError):
        os.chdir(cwd)
    for name in os.environ.keys() - environment.keys():
        del os.environ[name]
    os.environ.update(environment.items() - os.environ.items())
    if cores:
        pin(0, cores)
