"""A `Launch`, as a guard takes it."""

import os
import site
import sys
from typing import TYPE_CHECKING

from bomber.system.installation import user_packages
from bomber.system.piped import Launch
from bomber.system.posix.limits import program_limits
from bomber.system.sandbox.settings import SCRATCH_PREFIX

if TYPE_CHECKING:
    from bomber.system.posix.guard import Description

assert sys.platform != "win32"

_TIDYING_SECONDS = 2.0
# All that a confined program gets of the user's environment.
_KEPT_VARIABLES = "PATH", "LANG", "LC_ALL", "JAVA_HOME", "PYENV_VERSION"


def describe(launch: Launch, scratch_parent: str | None = None) -> "Description":
    command, sandbox, scratch = launch.command, launch.sandbox, ""
    if sandbox:
        import tempfile  # slow to import, and only a sandbox needs it

        parent = os.path.realpath(scratch_parent or tempfile.gettempdir())
        scratch = os.path.join(parent, f"{SCRATCH_PREFIX}{os.urandom(6).hex()}")
        environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        environment |= {"HOME": scratch, "TMPDIR": scratch, "USER": "bot", "LOGNAME": "bot"}
        if user_packages():
            environment["PYTHONUSERBASE"] = site.getuserbase()
    else:
        environment = dict(os.environ)
    environment |= launch.variables
    folders = [""] if os.sep in command[0] else os.get_exec_path(environment)
    file_mb = sandbox.scratch_mb if sandbox else 0
    return (
        [os.fsencode(os.path.join(folder, command[0])) for folder in folders],
        list(map(os.fsencode, command)),
        [os.fsencode(f"{name}={value}") for name, value in environment.items()],
        program_limits(launch.memory_mb, launch.tasks, file_mb),
        sorted(launch.cores or (os.sched_getaffinity(0) if sys.platform == "linux" else ())),
        _TIDYING_SECONDS if launch.is_host else 0.0,
        tuple(sandbox or ()),
        scratch,
    )
