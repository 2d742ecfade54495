"""What a guard needs of the system, and Python does not offer. Failures are OSErrors."""

import sys

def spawn(
    paths: list[bytes],
    command: list[bytes],
    environment: list[bytes],
    directory: int,
    limits: list[tuple[int, int]],
    ruleset: int = -1,
    seccomp_filter: bytes = b"",
    /,
) -> tuple[int, int]:
    """Run the first of `paths` that can be run, in a new process group, on our standard streams.

    Returns its pid, and the filter's listener or -1. `limits` are rlimits. ChildProcessError
    means that it could not be confined.
    """

def adopt_orphans() -> None:
    """On Linux, orphans then come to us instead of init, even those that left their group."""

def ignore_stops() -> None:
    """SIGCHLD then comes only when a child ends. Call it after setting the handler."""

if sys.platform == "linux":
    ARCHITECTURE: int  # as a seccomp filter sees it; 0 if our lists of calls do not cover it
    FREE_CALLS: dict[str, int]  # the number of each call that a confined program may always make
    CHECKED_CALLS: dict[str, int]  # likewise, of those for which there is a rule

    def make_ruleset(rights: int, /) -> int:
        """A Landlock ruleset that denies `rights`, except where `add_rule` grants them."""

    def add_rule(ruleset: int, fd: int, rights: int, /) -> int: ...
    def receive(listener: int, /) -> tuple[int, int, int, tuple[int, ...]]:
        """A call that waits for us: its id, its task, its number and its six arguments."""

    def reply(listener: int, call: int, result: int, proceeds: bool, /) -> bool:
        """End a call with `result`, which is negative for an errno, or let the kernel make it.

        False means that the caller was killed or interrupted meanwhile.
        """

    def give_fd(listener: int, call: int, fd: int, closes_on_exec: bool, /) -> int:
        """Give the caller a copy of `fd`, and return its number there."""

    def read_memory(task: int, address: int, size: int, /) -> bytes:
        """At most 4,096 bytes, and fewer where the task's memory ends."""

    def write_memory(task: int, address: int, data: bytes, /) -> int: ...
    def stat_bytes(fd: int, /) -> bytes: ...
    def statx_bytes(fd: int, mask: int, /) -> bytes: ...
    def sysinfo_bytes(memory: int, /) -> bytes:
        """The answer to `sysinfo` on a machine that has at most so many bytes of memory."""

    def rename(folder: int, name: bytes, new_folder: int, new_name: bytes, flags: int, /) -> int:
        """Linux's `renameat2`."""

    def stop_task(process: int, task: int, /) -> bool:
        """Send SIGSTOP to one thread, and return whether that is still there."""
