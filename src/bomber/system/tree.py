"""All the processes that descend from one, as Linux's /proc shows them."""

import os
import sys

CAN_SEE_TREES = sys.platform == "linux" and os.path.exists("/proc/thread-self/children")


def read_proc(name: str) -> bytes:
    """A file of /proc, or nothing if its process has gone."""
    try:
        with open(f"/proc/{name}", "rb", buffering=0) as file:
            return file.read()
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return b""


def processes_under(root: int) -> dict[int, list[int]]:
    """The threads of each process. `root` is left out; it must adopt the tree's orphans."""
    found: dict[int, list[int]] = {}
    waiting = [root]
    while waiting:
        pid = waiting.pop()
        try:
            found[pid] = tasks = list(map(int, os.listdir(f"/proc/{pid}/task")))
        except (FileNotFoundError, ProcessLookupError, PermissionError):
            continue
        for task in tasks:
            waiting += map(int, read_proc(f"{pid}/task/{task}/children").split())
    found.pop(root, None)
    return found
