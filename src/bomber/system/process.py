"""The one way to run a child process: nothing that it does blocks or outlives the host."""

import marshal
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from bomber.system.installation import quick_command
from bomber.system.piped import USUAL_OUTPUT, Launch, ProcessLog

if sys.platform == "win32":
    from bomber.system.windows.process import WindowsProcess as Process
else:
    from bomber.system.posix import supervisor
    from bomber.system.posix.process import PosixProcess as Process

__all__ = [
    "USUAL_OUTPUT",
    "Process",
    "ProcessLog",
    "guarded_command",
    "start_error",
    "starting_many",
]


def starting_many() -> AbstractContextManager[None]:
    """Games within it share what it costs to get ready for starting programs."""
    if sys.platform != "win32":
        return supervisor.shared.held()
    return nullcontext()


def guarded_command(launch: Launch, file: Path) -> tuple[str, ...]:
    """A command with which another program can start `launch`. It reads `file`, which is written.

    The scratch folder lies beside that file, so the caller can remove both.
    """
    if sys.platform == "win32":
        raise NotImplementedError
    from bomber.system.posix import description

    file.write_bytes(marshal.dumps(description.describe(launch, str(file.parent))))
    return *quick_command("bomber.system.posix.lone_guard"), str(file)


def start_error(file: Path) -> OSError | None:
    """Why the `guarded_command` that read `file` could not start or guard its program."""
    failure = Path(f"{file}.failure")
    return OSError(*marshal.loads(failure.read_bytes())) if failure.exists() else None
