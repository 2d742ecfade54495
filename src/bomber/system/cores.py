"""The processors that this process may use."""

import math
import os
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

if sys.platform == "win32":
    from bomber.system.windows import calls

    _CURRENT_PROCESS, _BELOW_NORMAL_CLASS, _LOWEST_THREAD_PRIORITY = -1, 0x4000, -2

CAN_PIN = sys.platform == "linux"


def usable_cores() -> int:
    """The cores that this process may run on, within its container's quota."""
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):  # no cgroup, or a quota of "max"
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def core_shares(count: int) -> list[list[int]]:
    """This process's cores in `count` equal parts. Threads of one physical core stay together."""
    if sys.platform != "linux":
        raise NotImplementedError
    cores = sorted(os.sched_getaffinity(0), key=_physical_core)
    size = len(cores) // count
    return [cores[part * size : (part + 1) * size] for part in range(count)]


def pin(task: int, cores: Collection[int]) -> None:
    """Keep a task, and those that it starts later, on these cores."""
    if sys.platform != "linux":
        raise NotImplementedError
    with suppress(OSError):  # it has ended
        os.sched_setaffinity(task, cores)


def keep_to_last_core() -> None:
    """On Linux, keep the caller and its later threads on the core that is shared out last."""
    if sys.platform == "linux":
        pin(0, [max(os.sched_getaffinity(0), key=_physical_core)])


@cache
def _physical_core(core: int) -> tuple[str, int]:
    path = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list")
    return path.read_text() if path.exists() else "", core


def give_way() -> None:
    """Let other processes run first, where cores are few."""
    if sys.platform == "win32":
        calls.SetPriorityClass(_CURRENT_PROCESS, _BELOW_NORMAL_CLASS)
    else:
        os.nice(10)


def give_way_on_thread() -> None:
    """As `give_way`, for the calling thread alone, where a thread has a priority of its own."""
    if sys.platform == "linux":
        give_way()
    elif sys.platform == "win32":
        calls.SetThreadPriority(calls.GetCurrentThread(), _LOWEST_THREAD_PRIORITY)
