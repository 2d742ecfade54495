"""Which files a confined program may read: its own, and those of its runtime."""

import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from bomber.system.installation import user_packages
from bomber.system.programs import Program, find_program, is_installed, runnable

_SYSTEM = tuple(map(Path, ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")))
_SETTINGS = (  # in /etc
    *("alternatives", "ld.so.*", "localtime", "hosts", "java*", "python3*"),
    *("ssl/openssl.cnf", "pki/tls/openssl.cnf", "crypto-policies"),
)
_RUNTIMES = "python3", "python", "node", "java"
_HARDWARE = "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage"
_PROJECTS = Path("/usr/src"), Path("/usr/local/src")  # where containers keep a user's files
# The parts of an installation, which are shown even if it has other things beside them.
_PARTS = frozenset(
    {"bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "local", "boot"}
    | {"pyvenv.cfg"}
)
# In an installation, these may hold the password of a registry.
_REGISTRY_SETTINGS = "pip.conf", ".condarc", "etc/npmrc", "conf/settings.xml"


def own_paths(program: Program) -> set[Path]:
    """The program's own directory, if it has one, and the paths that its command names."""
    first, *rest = program.command
    is_own = os.sep in first and not is_installed(os.path.join(program.cwd or "", first))
    words = [*rest, first] if is_own else rest
    paths = {os.path.abspath(os.path.join(program.cwd or "", word)) for word in words if word}
    if not program.cwd:
        return {Path(path).resolve() for path in paths if _is_own_file(path)}
    folder = Path(program.cwd).resolve()
    found = {folder}
    for path in filter(os.path.exists, paths):
        if not Path(path).is_relative_to(os.path.abspath(program.cwd)):
            found.update([Path(path).resolve()] if _is_own_file(path) else [])
        elif Path(path).resolve().is_relative_to(folder):  # a stranger's link shows nothing more
            found.add(Path(path).resolve())
    return found


def readable_paths(program: Program, private: frozenset[Path]) -> tuple[str, ...]:
    """No folder is shown that holds any of `private`, but for the program's own paths."""
    return _readable_paths(program, private, os.getcwd(), os.environ.get("PATH"))


@lru_cache(4096)
def _readable_paths(
    program: Program, private: frozenset[Path], cwd: str, search_path: str | None
) -> tuple[str, ...]:
    own = own_paths(program)
    hidden = {*private - own, Path.home().resolve(), Path(tempfile.gettempdir()).resolve()}
    if not program.cwd:
        hidden.add(Path(cwd))
    holders = {folder for path in hidden for folder in (path, *path.parents)}
    shown = {path for path in own if path.is_file()}
    shown |= {path if path.is_dir() else path.parent for path in own} - holders
    # What lies beside its own folder is the contest's, even within an installation.
    for path in (*_PROJECTS, Path(cwd), Path(program.cwd or cwd).resolve()):
        holders |= {path, *path.parents}
    for package in filter(None, map(find_spec, ("bomber", "bomber.cli"))):
        shown.add(Path(package.origin or "").resolve().parent)
    settings = (path for pattern in _SETTINGS for path in Path("/etc").glob(pattern))
    runtime = *_SYSTEM, *settings, *map(Path, _HARDWARE), *_installations(program)
    secrets = (path / name for path in runtime for name in _REGISTRY_SETTINGS)
    for path in filter(os.path.exists, secrets):
        holders |= {path.resolve(), *path.resolve().parents}
    for path in filter(os.path.exists, runtime):
        shown.update(_parts(path.resolve(), holders))
    return tuple(sorted(str(path) for path in shown if shown.isdisjoint(path.parents)))


def _is_own_file(path: str) -> bool:
    if not os.path.exists(path):
        return False
    is_project = any(map(Path(path).is_relative_to, _PROJECTS))
    is_system = any(map(Path(path).is_relative_to, (*_SYSTEM, Path("/dev"), Path("/proc"))))
    return is_project or not is_system


def _parts(installation: Path, holders: Collection[Path]) -> Iterator[Path]:
    """The installation if it holds nothing private, and else those of its parts that do not."""
    if installation not in holders:
        yield installation
        return
    is_system = any(map(installation.is_relative_to, _SYSTEM))
    with suppress(OSError):
        for part in installation.iterdir():
            is_wanted = part.name in _PARTS or installation.name in _PARTS or is_system
            if is_wanted and not part.is_symlink() and (part not in holders or part.name in _PARTS):
                yield from _parts(part, holders)


def _installations(program: Program) -> Iterator[Path]:
    """Where this Python, its interpreter and those that a script may start are installed."""
    yield from map(Path, user_packages())
    yield from map(Path, (sys.prefix, sys.base_prefix))
    starters = program, *(Program((name,)) for name in _RUNTIMES)
    for path in chain(*map(_interpreters, starters)):
        prefix = path.parent.parent
        is_runtime = path.parent.name in ("bin", "shims") and prefix.name != ".local"
        has_parts = (prefix / "lib").is_dir() or (prefix / "versions").is_dir()
        is_dotnet = (path.parent / "shared" / "Microsoft.NETCore.App").is_dir()
        yield prefix if is_runtime and has_parts else path.parent if is_dotnet else path


def _interpreters(program: Program) -> Iterable[Path]:
    """The program that its command starts, and the one that this is a link to."""
    found = find_program(runnable(program.command)[0], program.cwd)
    if not found:
        return ()
    target = found.resolve()
    if program.cwd and found.is_relative_to(os.path.abspath(program.cwd)):
        # Such a link may be a stranger's, so it counts only if it leads to a program on PATH.
        installed = shutil.which(target.name)
        return [target] if installed and Path(installed).resolve() == target else []
    return found, target
