"""The processors that this process may use."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path


def usable_cores() -> int:
    """The cores that this process may run on, within its container's quota."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no cgroup, or a quota of "max"
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def give_way() -> None:
    """Let other processes run first, where cores are few."""
    os.nice(10)
