"""Confines a bot with bubblewrap. docs/security.md says what that does and does not stop."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from bomber.errors import InputError
from bomber.system.process import Process, ProcessLog
from bomber.system.programs import Program, find_program, runnable
from bomber.system.reactor import Reactor

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SYSTEM_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "python3*", "ssl/openssl.cnf")
_KEPT_VARIABLES = ("PATH", "LANG", "LC_ALL", "JAVA_HOME", "PYENV_VERSION")
_SCRATCH = "/tmp"
_SCRATCH_BYTES = 256 << 20


def _confinement() -> list[str]:
    """The start of every confined command: the system, read-only, and a scratch directory."""
    if sys.platform != "linux":
        raise InputError(
            "--sandbox needs Linux, whose namespaces confine a bot; on Windows, use WSL"
        )
    bwrap = shutil.which("bwrap")
    if not bwrap:
        raise InputError(
            "--sandbox needs bubblewrap, and there is no bwrap on PATH;"
            " on Debian or Ubuntu, run: sudo apt-get install bubblewrap"
        )
    words = [bwrap, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--clearenv"]
    words += ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"]
    for scratch in (_SCRATCH, "/dev/shm"):
        words += ["--size", str(_SCRATCH_BYTES), "--tmpfs", scratch]
    words += ["--remount-ro", "/dev"]
    variables = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    variables |= {"HOME": _SCRATCH, "TMPDIR": _SCRATCH, "PYTHONUNBUFFERED": "1"}
    for name, value in variables.items():
        words += ["--setenv", name, value]
    settings = (path for pattern in _SYSTEM_SETTINGS for path in Path("/etc").glob(pattern))
    return words + _read_only([*map(Path, _SYSTEM), *settings])


def sandbox_works(log: ProcessLog) -> bool:
    """Whether this kernel lets bubblewrap work. What it has to say goes to `log`."""
    command = [*_confinement(), "--", "/usr/bin/true"]
    with (
        closing(Reactor()) as reactor,
        closing(Process(reactor, command, None, log, log.write, reactor.stop)) as probe,
    ):
        reactor.run()
    return not probe.exit_code


def remedy(complaint: str) -> str:
    """What to do about bubblewrap's complaint."""
    if "Unknown option" in complaint:
        return "Install bubblewrap 0.7 or later; conda-forge has it if your system does not."
    return (
        "It needs user namespaces. On Ubuntu 23.10 or later, allow them with: sudo sysctl -w"
        " kernel.apparmor_restrict_unprivileged_userns=0 (or give bwrap an AppArmor profile)."
        " In a container, its seccomp and AppArmor settings must allow them."
    )


def confine(
    bot: Program,
    programs: Iterable[Program],
    writable: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> list[str]:
    """The words to put before `bot`'s command. They hide the others of the game's `programs`."""
    own = _named_paths(bot)
    private = {path for other in programs for path in _named_paths(other)} - own
    private |= {Path.home(), Path(_SCRATCH)}
    if not bot.cwd:
        private.add(Path.cwd())

    def hides_nothing(folder: Path) -> bool:
        return not any(path.resolve().is_relative_to(folder.resolve()) for path in private)

    command = runnable(bot.command)
    folders = {path if path.is_dir() else path.parent for path in own}
    shown = {path for path in own if path.is_file()}
    shown |= set(filter(hides_nothing, {*folders, *_installations(command[0], bot.cwd)}))
    cwd = os.path.abspath(bot.cwd or "")
    mounts = ["--dir", cwd, *_read_only(sorted(shown))]
    mounts += ["--bind", str(writable), str(writable)] if writable else []
    settings = [word for pair in (variables or {}).items() for word in ("--setenv", *pair)]
    return [*_confinement(), *settings, *mounts, "--remount-ro", "/", "--chdir", cwd, "--"]


def _read_only(paths: Sequence[Path]) -> list[str]:
    # A path inside another is shown already, and binding over a link there would fail.
    tops = (path for path in paths if not any(map(paths.__contains__, path.parents)))
    return [word for path in tops for word in ("--ro-bind-try", str(path), str(path))]


def _named_paths(program: Program) -> set[Path]:
    """Its directory if it has its own, and the files and directories that its command names."""
    first, *rest = program.command
    words = [*rest, *([first] if os.sep in first else []), *(["."] if program.cwd else [])]
    paths = (os.path.abspath(os.path.join(program.cwd or "", word)) for word in words if word)
    return {Path(path) for path in paths if os.path.exists(path) and not _in_system(path)}


def _in_system(path: str | Path) -> bool:
    return any(map(Path(path).is_relative_to, _SYSTEM))


def _installations(program: str, cwd: str | None) -> Iterator[Path]:
    """Where the interpreter, this Python and bomber itself are installed, outside the system."""
    places = [Path(sys.prefix), Path(sys.base_prefix)]
    packages = filter(None, map(find_spec, ("bomber", "bomber.cli")))
    places += [Path(package.origin or "").parent for package in packages]
    if found := find_program(program, cwd):
        for path in (found, found.resolve()):
            prefix = path.parent.parent
            is_runtime = path.parent.name in ("bin", "shims") and prefix.name != ".local"
            has_parts = (prefix / "lib").is_dir() or (prefix / "versions").is_dir()
            places.append(prefix if is_runtime and has_parts else path)
    return (place for place in places if not _in_system(place))
