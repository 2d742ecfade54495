"""Finds out whether this machine can confine a program."""

import os
import sys
from contextlib import closing

from bomber.errors import HostError
from bomber.system.process import Process, ProcessLog
from bomber.system.programs import Program
from bomber.system.reactor import Reactor
from bomber.system.sandbox.settings import Sandbox
from bomber.system.sandbox.shown import readable_paths
from bomber.system.tree import CAN_SEE_TREES

# It needs Landlock to start, and the guard's answers to succeed.
_COMMAND = "/bin/sh", "-c", 'test -d "$TMPDIR" && : >"$TMPDIR/file"'


def why_not_confinable(log: ProcessLog) -> str | None:
    """None if a confined program works. What that program says goes to `log`."""
    if sys.platform != "linux":
        return "that needs Linux, or WSL on Windows"
    from bomber.system.posix._native import ARCHITECTURE

    if not ARCHITECTURE:
        return "that needs an x86-64 or arm64 processor"
    if not CAN_SEE_TREES:
        return "/proc does not list a process's children"
    sandbox = Sandbox(readable_paths(Program(_COMMAND[:1]), frozenset()), 8, 64, 1)
    with closing(Reactor()) as reactor:
        try:
            trial = Process(
                reactor, _COMMAND, os.sep, log, log.write, reactor.stop, sandbox=sandbox
            )
        except OSError as error:
            return error.strerror
        with closing(trial):
            try:
                reactor.run()
            except HostError as error:
                return str(error)
    if trial.exit_code:
        return (
            f"a confined shell {trial.describe_end()}; bomber must be allowed to read the memory"
            " of its own children, which kernel.yama.ptrace_scope above 1 forbids"
        )
    return None
