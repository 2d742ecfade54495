"""What the machine has to give: files, tasks and memory. A task is a process or a thread."""

import re
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    from bomber.system.windows import limits
else:
    from bomber.system.posix import limits

allow_open_files = limits.allow_open_files
is_short_of_tasks = limits.is_short_of_tasks
tight_task_limit = limits.tight_task_limit


def memory_kills() -> int:
    """How many processes the kernel has killed for lack of memory. Only Linux tells."""
    with suppress(OSError):
        if found := re.search(rb"^oom_kill (\d+)", Path("/proc/vmstat").read_bytes(), re.M):
            return int(found[1])
    return 0


def free_memory() -> int:
    """The bytes of memory that are available; 0 where the system does not tell."""
    with suppress(OSError):
        if found := re.search(rb"^MemAvailable: *(\d+)", Path("/proc/meminfo").read_bytes(), re.M):
            return int(found[1]) << 10
    return 0
