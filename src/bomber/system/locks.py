"""A lock that the system releases when its holder dies."""

import fcntl
from typing import BinaryIO


def wait_for_lock(file: BinaryIO) -> None:
    """Lock `file` until it is closed."""
    fcntl.lockf(file, fcntl.LOCK_EX)


def try_lock(file: BinaryIO) -> bool:
    """Lock `file` until it is closed. False if another process has it; OSError if nobody can."""
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
