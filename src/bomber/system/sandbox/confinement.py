"""One confined program, as its guard keeps it."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from errno import EBUSY, ECHILD, EINVAL, ENOSYS, EOPNOTSUPP
from time import perf_counter

from bomber.system.posix import _native
from bomber.system.sandbox.calls import PROCEED, Call
from bomber.system.sandbox.excess import ExcessError
from bomber.system.sandbox.files import Files
from bomber.system.sandbox.groups import Groups
from bomber.system.sandbox.landlock import make_ruleset
from bomber.system.sandbox.paths import Paths
from bomber.system.sandbox.processes import Processes
from bomber.system.sandbox.scratch import Scratch
from bomber.system.sandbox.seccomp import make_filter
from bomber.system.sandbox.sockets import Sockets
from bomber.system.sandbox.usage import Usage

assert sys.platform == "linux"

_NAMES = {number: name for name, number in _native.CHECKED_CALLS.items()}
# How the names start of the calls that fail if they are made twice.
_ONCE_ONLY = "open", "mk", "rmdir", "unlink", "rename", "link", "symlink", "bind", "listen", "conn"
_REASONS = {
    ENOSYS: "the kernel has no Landlock (Linux 5.13 and later do), or a container hides it",
    EOPNOTSUPP: "Landlock is turned off; add landlock to the kernel's lsm= setting",
    EBUSY: "a container already holds the one seccomp listener that a process can have",
}


class Confinement:
    """Starts the program. ChildProcessError says why this machine cannot confine it."""

    def __init__(
        self,
        sandbox: tuple[tuple[str, ...], int, int, int, tuple[str, ...], int],
        scratch_path: str,
        start: tuple[list[bytes], list[bytes], list[bytes], int, list[tuple[int, int]]],
    ) -> None:
        """`sandbox` holds a Sandbox's fields, and `start` the first arguments of `spawn`.

        If the null device is among its writable paths, that takes what it writes elsewhere.
        """
        readable, tasks, memory_mb, scratch_mb, writable, port = sandbox
        self.excess = ""  # the limit that it has passed; it must then be killed
        self._unheard: dict[int, tuple[str, tuple[int, ...], int]] = {}  # by task; see `answer`
        with ExitStack() as resources:
            with _explained(f"cannot make a scratch folder in {os.path.dirname(scratch_path)}"):
                scratch = Scratch(scratch_path, scratch_mb << 20)
            resources.callback(scratch.close)
            with _explained("Landlock"):
                ruleset = make_ruleset(readable, (scratch_path, *writable))
            try:
                self.program, self.listener = _native.spawn(*start, ruleset, make_filter())
            except ChildProcessError as error:
                with _explained("seccomp"):
                    raise error
            finally:
                os.close(ruleset)
            resources.callback(os.close, self.listener)
            known = _known_folders(*start[2:4])
            paths = Paths(readable, writable, scratch_path, known)
            self._usage, sockets = Usage(tasks, memory_mb, scratch), Sockets(paths, port)
            resources.callback(sockets.close)
            self._answers = {
                **Files(paths, scratch, os.devnull in writable).answers(),
                **sockets.answers(),
                **Groups(self.program).answers(),
                **Processes(self._usage, memory_mb << 20).answers(),
            }
            self._resources = resources.pop_all()

    def answer(self) -> None:
        """Answer the program's next system call. Call this when `listener` can be read."""
        try:
            call = Call(self.listener, self.program)
        except OSError:
            return
        name, unheard = _NAMES[call.number], self._unheard.pop(call.task, None)
        try:
            result = self._answers[name](call, *call.arguments)
        except OSError as error:
            result = -(error.errno or EINVAL)
        except (ArithmeticError, ValueError):  # such as a time that no file can have
            result = -EINVAL
        except ExcessError as error:
            self.excess = error.excess
            return
        if result is PROCEED or not name.startswith(_ONCE_ONLY):
            call.finish(result)
            return
        # On most kernels a signal makes the caller miss our answer and call again. Such a repeat
        # fails, since the first call has done its work, and must get the first one's result.
        if result < 0 and unheard and unheard[:2] == (name, call.arguments):
            result = unheard[2]
        if result >= 0:
            call.let_caller_settle()
        if not call.finish(result) and result >= 0:
            self._unheard[call.task] = name, call.arguments, result

    def look_if_due(self) -> float:
        """Check the program's limits if that is due. Returns the seconds until the next check."""
        if perf_counter() >= self._usage.due:
            try:
                self._usage.look()
            except ExcessError as error:
                self.excess = error.excess
        return max(0.0, self._usage.due - perf_counter())

    def close(self) -> None:
        """Free what the guard holds for the program, once all its processes are gone."""
        with self._resources, suppress(OSError):
            try:  # a full scratch folder may be why it ended
                self._usage.check_scratch()
            except ExcessError as error:
                self.excess = self.excess or error.excess


def _known_folders(environment: list[bytes], directory: int) -> Iterator[bytes]:
    """Its working directory, and those on PATH, in which a compiler may follow a link to itself."""
    yield os.readlink(b"/proc/self/fd/%d" % directory)
    for variable in environment:
        if variable.startswith(b"PATH="):
            yield from (folder for folder in variable[5:].split(b":") if folder.startswith(b"/"))


@contextmanager
def _explained(step: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = _REASONS.get(error.errno or 0, error.strerror)
        raise ChildProcessError(ECHILD, f"{step}: {reason}") from None
