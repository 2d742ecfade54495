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


def status_field(task: int, name: bytes) -> bytes:
    """A line of the task's `status`, after its name; nothing if the task has gone."""
    return read_proc(f"{task}/status").partition(b"\n%b:\t" % name)[2].partition(b"\n")[0]


def state_of(task: int) -> bytes:
    """R if it runs or waits for a core, T if it is stopped, and so on; nothing if it has gone."""
    return read_proc(f"{task}/task/{task}/stat").rpartition(b") ")[2][:1]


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
