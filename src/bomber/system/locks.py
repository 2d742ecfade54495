"""A lock that the system releases when its holder dies."""

import sys
import time
from typing import BinaryIO

if sys.platform == "win32":
    import msvcrt

    from bomber.system.windows import calls
else:
    import fcntl


def wait_for_lock(file: BinaryIO) -> None:
    """Lock `file`, which is empty, until it is closed."""
    if sys.platform == "win32":
        while not try_lock(file):
            time.sleep(0.05)
    else:
        fcntl.lockf(file, fcntl.LOCK_EX)


def try_lock(file: BinaryIO) -> bool:
    """As `wait_for_lock`, but False if another process has it. OSError if nobody can."""
    try:
        if sys.platform == "win32":
            calls.LockFile(msvcrt.get_osfhandle(file.fileno()), 0, 0, 1, 0)
        else:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
