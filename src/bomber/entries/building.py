"""Runs an entry's build, within limits. A stranger's source can make a compiler do anything."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from bomber.entries.recipe import WORK, EntryError
from bomber.entries.tools import LIMITS, Bounds, Failure, answer_of, listing, run_tool, size_of
from bomber.errors import InputError
from bomber.match.seats.shares import sandbox_for
from bomber.system.disks import remove_folder
from bomber.system.programs import Program, check_command, find_program
from bomber.system.sandbox.settings import Sandbox

BUILD_SECONDS = 300  # for each command
BUILT_BYTES = 1 << 30
BUILT_FILES = 50_000

_DEEPEST = 200
# A build may read the installations of these.
_TOOLS = "cc", "c++", "make", "cmake", "javac", "mvn", "cargo", "go", "dotnet", "npm"
_VARIABLES = {
    "GOTOOLCHAIN": "local",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_NOLOGO": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "NuGetAudit": "false",
    "npm_config_update_notifier": "false",
}


class BuildError(EntryError):
    """A command has failed by itself, within the limits, so another way may work."""


class Builder:
    """Runs commands in one entry's folder. A project adds to `variables` and `readable`."""

    def __init__(self, folder: Path, is_confined: bool, say: Callable[[str], None]) -> None:
        self.folder, self.work, self.say = folder, folder / WORK, say
        # NuGet waits for ever if it has to look up the user's name, to name this folder.
        self.variables = {**_VARIABLES, "NUGET_SCRATCH": str(self.work / "nuget-locks")}
        self.readable: list[Path] = []
        self.tools = list(_TOOLS)
        self.has_own_command = False  # whether a person has written the build
        self._is_confined = is_confined

    def run(self, command: Sequence[str], place: str = "") -> None:
        """`place` is a folder of the entry."""
        cwd, variables, sandbox = self.folder / place, self.variables, None
        try:
            check_command(command, str(cwd))
        except InputError as error:
            raise EntryError(str(error)) from None
        readable = list(self.readable)
        if rust := _rust_toolchain():
            readable.append(rust)
            path = os.pathsep.join([str(rust / "bin"), *os.get_exec_path()])
            variables = {**variables, "PATH": path}
        if self._is_confined:
            sandbox = self._sandbox(readable)
        bounds = Bounds(BUILD_SECONDS, self._excess)
        failure = run_tool(command, cwd, variables, bounds, self.say, sandbox)
        try:
            self._remove_links_out()
        except OSError as error:
            why = failure.why if failure else f"made files that cannot be read: {error.strerror}"
            failure = Failure(why)
        if failure:
            raise (EntryError if failure.was_stopped else BuildError)(f"the build {failure.why}")

    def files(self) -> dict[str, int]:
        """When each plain file was last changed, by its relative path."""
        return {
            Path(each).relative_to(self.folder).as_posix(): each.stat().st_mtime_ns
            for each in listing(self.folder)
            if each.is_file(follow_symlinks=False)
        }

    def holds(self, path: Path) -> bool:
        """Whether the path stays in the entry. A build may have put a link on the way."""
        return Path(os.path.realpath(path)).is_relative_to(self.folder.resolve())

    def discard(self, folder: Path) -> None:
        if self.holds(folder):
            remove_folder(folder)

    def _sandbox(self, readable: list[Path]) -> Sandbox:
        programs = (Program((tool,), str(self.folder)) for tool in self.tools)
        sandboxes = [sandbox_for(program, LIMITS, frozenset()) for program in programs]
        shown = {path for each in sandboxes for path in each.readable}
        shown |= {str(path.resolve()) for path in readable if path.exists()}
        return sandboxes[0]._replace(
            readable=tuple(sorted(shown)), writable=(str(self.folder.resolve()),)
        )

    def _excess(self) -> str | None:
        size = size_of(self.folder, BUILT_FILES, _DEEPEST)
        if size.files > BUILT_FILES or size.depth > _DEEPEST:
            return f"made more than the limit of {BUILT_FILES:,} files, or too deep a folder"
        is_large = size.bytes > BUILT_BYTES
        return f"made more than the limit of {BUILT_BYTES >> 20} MB" if is_large else None

    def _remove_links_out(self) -> None:
        """A link out of the entry could lead the host, or an unconfined bot, to a rival's files."""
        for path in [Path(each) for each in listing(self.folder) if each.is_symlink()]:
            if not (self.holds(path) or os.path.realpath(path).startswith("/usr/")):
                path.unlink()
                name = path.relative_to(self.folder)
                self.say(f"removed {name}: it is a link that leads out of the entry")


def _rust_toolchain() -> Path | None:
    """Where the real rustc is, if the one on PATH is rustup's, which needs the home directory."""
    found = find_program("rustc", None)
    is_rustups = found and found.with_name("rustup").exists()
    root = Path(answer_of("rustc", "--print", "sysroot") if is_rustups else "")
    return root.resolve() if "toolchains" in root.parts else None
