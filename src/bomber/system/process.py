"""The one way to run a child process: nothing that it does blocks or outlives the host."""

import sys
from contextlib import AbstractContextManager, nullcontext

from bomber.system.piped import USUAL_OUTPUT, ProcessLog

if sys.platform == "win32":
    from bomber.system.windows.process import WindowsProcess as Process
else:
    from bomber.system.posix import supervisor
    from bomber.system.posix.process import PosixProcess as Process

__all__ = ["USUAL_OUTPUT", "Process", "ProcessLog", "starting_many"]


def starting_many() -> AbstractContextManager[None]:
    """Games within it share what it costs to get ready for starting programs."""
    if sys.platform != "win32":
        return supervisor.shared.held()
    return nullcontext()
