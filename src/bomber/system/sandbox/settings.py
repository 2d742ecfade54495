"""What a confined program may have."""

from typing import NamedTuple

SCRATCH_PREFIX = "bomber-scratch-"


class Sandbox(NamedTuple):
    readable: tuple[str, ...]  # files, and folders with all that is in them; none is a link
    tasks: int  # processes and threads; 0 is no limit
    memory_mb: int  # of all its processes together
    scratch_mb: int
    writable: tuple[str, ...] = ()  # folders, besides its scratch folder
    port: int = 0  # on 127.0.0.1, to which it may connect once

    def describe(self, excess: str) -> str:
        """Words for a limit that was passed. They complete "The program ..."."""
        return {
            "tasks": f"ran more than {self.tasks} processes and threads",
            "memory": f"used more than {self.memory_mb:,} MiB of memory",
            "scratch": f"kept more than {self.scratch_mb:,} MiB, or too many files, in its scratch"
            " folder",
            "timer": "set a timer to wake itself outside its turns",
        }[excess]
