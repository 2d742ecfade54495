"""A limit on this process's memory that holds only while some code runs.

Programs that the process starts at other times do not inherit it. Linux enforces it, and macOS
may not. Windows has no such limit, so there it does nothing.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial


def memory_cap(memory_mb: int) -> tuple[Callable[[], None], Callable[[], None]]:
    """The functions that impose the limit and lift it. 0 is no limit."""
    if sys.platform != "win32" and memory_mb:
        import resource

        # Not RLIMIT_AS: libraries reserve gigabytes that they never touch.
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        impose = partial(resource.setrlimit, resource.RLIMIT_DATA, (memory_mb << 20, hard))
        lift = partial(resource.setrlimit, resource.RLIMIT_DATA, (soft, hard))
        if not 0 <= soft <= memory_mb << 20:
            with suppress(ValueError, OSError):  # macOS refuses a limit below what is mapped
                impose()
                lift()
                return impose, lift
    return _nothing, _nothing


def _nothing() -> None:
    pass
