"""Runs an entry's build, within limits. A stranger's source can make a compiler do anything."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from time import perf_counter

from bomber._core import Timer
from bomber.entries.files import walk
from bomber.errors import InputError
from bomber.match.blame import host_failures, start_fault
from bomber.match.journal import Journal, Log
from bomber.match.seats.shares import Inspector, sandbox_for
from bomber.match.spec import SANDBOX_TASKS, Limits
from bomber.system.process import Process
from bomber.system.programs import Program, check_command, find_program
from bomber.system.reactor import Reactor
from bomber.system.sandbox.settings import Sandbox
from bomber.system.tree import CAN_SEE_TREES

BUILD_SECONDS = 120
BUILD_MEMORY_MB = 4096  # of all its processes if it is confined, and else of each
BUILT_BYTES = 1 << 30
BUILT_FILES = 50_000

_LIMITS = Limits(memory_mb=BUILD_MEMORY_MB, tasks=SANDBOX_TASKS, scratch_mb=BUILT_BYTES >> 20)
_LOG_BYTES = 64 << 10
_LOOK_SECONDS = 0.25


def build(
    command: Sequence[str], tool: str, folder: Path, is_confined: bool, say: Callable[[str], None]
) -> str | None:
    """Run the build, and return why it failed, if it did. It may read `tool`'s installation."""
    try:
        check_command(command, str(folder))
    except InputError as error:
        return str(error)
    sandbox, variables = None, {}
    if is_confined:
        sandbox = sandbox_for(Program((tool,), str(folder)), _LIMITS, frozenset())
        sandbox = sandbox._replace(writable=(str(folder.resolve()),))
        if rust := _rust_toolchain():
            sandbox = sandbox._replace(readable=(*sandbox.readable, str(rust)))
            variables["PATH"] = os.pathsep.join([str(rust / "bin"), *os.get_exec_path()])
    if failure := _run(command, folder, sandbox, variables, say):
        return failure
    try:
        _remove_links_out(folder, say)
    except OSError as error:
        return f"the build made files that cannot be read: {error.strerror}"
    return None


@cache
def _rust_toolchain() -> Path | None:
    """Where the real rustc is, if the one on PATH is rustup's, which needs the home directory."""
    found, lines = find_program("rustc", None), list[str]()
    if found and found.with_name("rustup").exists():
        _run(("rustc", "--print", "sysroot"), None, None, {}, lines.append)
    root = Path(lines[-1] if lines else "")
    return root.resolve() if "toolchains" in root.parts else None


def _run(
    command: Sequence[str],
    folder: Path | None,
    sandbox: Sandbox | None,
    variables: Mapping[str, str],
    say: Callable[[str], None],
) -> str | None:
    failures: list[str] = []  # each completes "The build ..."
    deadline = perf_counter() + BUILD_SECONDS

    def stop(why: str) -> None:
        failures.append(why)
        process.kill()

    def look() -> None:
        timer.set(perf_counter() + _LOOK_SECONDS)
        if perf_counter() > deadline:
            stop(f"took more than the limit of {BUILD_SECONDS} s")
        elif folder and (why := _excess(folder)):
            stop(why)

    with host_failures(), closing(Reactor()) as reactor, ExitStack() as cleanup:
        journal = Journal(lambda seat, line: say(line.removeprefix("[build] ")))
        log = Log(journal, 0, "build", _LOG_BYTES)
        try:
            process = Process(
                reactor,
                command,
                str(folder or os.sep),
                log,
                log.write,
                reactor.stop,
                memory_mb=BUILD_MEMORY_MB,
                tasks=SANDBOX_TASKS,
                variables=variables,
                sandbox=sandbox,
            )
        except OSError as error:
            return start_fault(error, command[0])
        cleanup.callback(process.close)
        process.stop(2 * BUILD_SECONDS)  # ends its input, so that it cannot wait for any
        if CAN_SEE_TREES and not sandbox:
            cleanup.callback(Inspector(reactor, process, _LIMITS, (), stop).close)
        timer = Timer(reactor, look)
        timer.set(0)
        reactor.run()
        log.flush()
    if sandbox and process.excess:
        failures.append(sandbox.describe(process.excess))
    if process.exit_code:
        failures.append(process.describe_end())
    if not failures and folder and (why := _excess(folder)):
        failures.append(why)
    return f"the build {failures[0]}" if failures else None


def _excess(folder: Path) -> str | None:
    size = count = 0
    for root, folders, files in islice(os.walk(folder), BUILT_FILES + 1):
        count += len(folders) + len(files)
        if count > BUILT_FILES or root.count(os.sep) > 200:
            return f"made more than the limit of {BUILT_FILES:,} files, or too deep a folder"
        for name in files:
            with suppress(OSError):
                size += os.lstat(os.path.join(root, name)).st_size
    return f"made more than the limit of {BUILT_BYTES >> 20} MB" if size > BUILT_BYTES else None


def _remove_links_out(folder: Path, say: Callable[[str], None]) -> None:
    """A link out of the entry could lead the host, or an unconfined bot, to a rival's files."""
    for path in filter(Path.is_symlink, list(walk(folder))):
        target = Path(os.path.realpath(path))
        if not target.is_relative_to(folder.resolve()) and not target.is_relative_to("/usr"):
            path.unlink()
            say(f"removed {path.relative_to(folder)}: it is a link that leads out of the entry")
