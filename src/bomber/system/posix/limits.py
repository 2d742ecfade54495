"""The limits on files and tasks that a user has, and those that a child gets."""

import os
import resource
import sys
from contextlib import suppress
from pathlib import Path

assert sys.platform != "win32"

_MOST_RESERVED_TASKS = 1024
_BURST_TASKS = 4096  # the most that a program can start between two counts of its tasks
_FEW_TASKS = 8
_CONFINED_FILES = 1024  # each open pipe or socket holds memory that no count shows


def allow_open_files(wanted: int) -> int:
    """Raise this process's limit if need be, and return how many of the wanted files it allows."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if not 0 <= soft < wanted:
        return wanted
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard % 2**63), hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def program_limits(memory_mb: int, tasks: int, file_mb: int) -> list[tuple[int, int]]:
    """The rlimits of a child. 0 is no limit of its own; only a confined one has `file_mb`."""
    limits = {resource.RLIMIT_CORE: 0}
    if memory_mb:
        # Not RLIMIT_AS: the JVM, Go and Node reserve gigabytes that they never touch.
        limits[resource.RLIMIT_DATA] = memory_mb << 20
    if file_mb:
        # A little more, so that a file that has stopped growing shows as too large.
        limits[resource.RLIMIT_FSIZE] = (file_mb + 1) << 20
        limits[resource.RLIMIT_NOFILE] = _CONFINED_FILES
    # This limit counts all of a user's tasks, so it is only a backstop for the program's own.
    bounds = _tasks_for_programs(), (_machine_tasks() + tasks + _BURST_TASKS) if tasks else 0
    if any(bounds):
        limits[resource.RLIMIT_NPROC] = min(filter(None, bounds))
    return [
        (kind, most) for kind, most in limits.items() if not 0 <= resource.getrlimit(kind)[1] < most
    ]


def is_short_of_tasks() -> bool:
    """Whether a program could not start a few more now, under the user's or container's limit."""
    with suppress(OSError, ValueError):  # no cgroup, or a limit of "max"
        most, used = (
            int(Path(f"/sys/fs/cgroup/pids.{name}").read_text()) for name in ("max", "current")
        )
        if most - used < _FEW_TASKS:
            return True
    room = _tasks_for_programs() - _FEW_TASKS
    # The limit does not bind root. Counting one user's tasks is slow, so try the total first.
    return bool(os.getuid()) and 0 < room < _machine_tasks() and room < _user_tasks()


def tight_task_limit() -> int:
    """How many tasks all programs together may have, if one of them could soon use those up."""
    room = _tasks_for_programs() if os.getuid() else 0
    return room if room <= _BURST_TASKS else 0


def _tasks_for_programs() -> int:
    """The user's limit, less a part that only the host may use. 0 is no limit."""
    most = resource.getrlimit(resource.RLIMIT_NPROC)[0]
    return 0 if most == resource.RLIM_INFINITY else most - min(most // 3, _MOST_RESERVED_TASKS)


def _machine_tasks() -> int:
    with suppress(OSError):
        return int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    return 0


def _user_tasks() -> int:
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            status = (process / "task").stat()
            if status.st_uid == os.getuid():
                total += status.st_nlink - 2  # the folder has one link for each task, and two more
    return total
