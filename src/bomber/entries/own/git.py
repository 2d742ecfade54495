"""What git says of a path: the files that it does not ignore, and those of a revision."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bomber.entries.files import MOST_BYTES, MOST_FILES
from bomber.errors import InputError
from bomber.match.blame import host_failures
from bomber.match.journal import Journal, Log
from bomber.system.process import Process
from bomber.system.programs import find_program
from bomber.system.reactor import Reactor
from bomber.text import printable

_SECONDS = 300
_LOG_BYTES = 4096


class Revision(NamedTuple):
    """A file or a folder, as a commit has it."""

    top: Path  # of the repository
    commit: str
    place: str  # from `top`, and empty for all of it

    def check_out(self, folder: Path) -> Path:
        """Write it under `folder`, as a checkout would, and return where. No index is changed."""
        rows = _git(self.top, "ls-tree", "-rlz", self.commit, "--", self.place or ".")
        listed = [(*about.split(), name) for about, name in map(_at_tab, _parts(rows))]
        sizes = {name: int(size) for _, kind, _, size, name in listed if kind == "blob"}
        if len(sizes) > MOST_FILES or sum(sizes.values()) > MOST_BYTES:
            raise InputError(
                f"it holds more than the limit of {MOST_FILES:,} files or {MOST_BYTES >> 20} MB"
            )
        (folder / self.place).parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as spare:
            index = {"GIT_INDEX_FILE": os.path.join(spare, "index")}
            plain = "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"
            _git(self.top, *plain, "read-tree", self.commit, variables=index)
            names, prefix = "".join(f"{name}\0" for name in sizes), f"{folder.absolute()}/"
            write = "checkout-index", "-z", "--stdin", f"--prefix={prefix}"
            _git(self.top, *plain, *write, given=names, variables=index)
        for _, kind, commit, _, name in listed:
            if kind == "commit" and _is_repository(self.top / name):  # a submodule
                Revision(self.top / name, commit, "").check_out(folder / name)
            elif (folder / name).is_symlink():
                self._check_out_target(folder, name)
        return folder / self.place

    def _check_out_target(self, folder: Path, link: str) -> None:
        """A link may lead to a file elsewhere in the commit."""
        target = posixpath.join(posixpath.dirname(link), os.readlink(folder / link))
        place = posixpath.normpath(target)
        if place.startswith(("/", "../")) or os.path.lexists(folder / place):
            return
        if _git(self.top, "ls-tree", self.commit, "--", place).split()[1:2] == ["blob"]:
            self._replace(place=place).check_out(folder)


def repository_of(path: Path) -> Path | None:
    """`path` is absolute."""
    return next(filter(_is_repository, (path, *path.parents)), None)


def revision_of(path: Path, name: str) -> Revision:
    """`path` is absolute, and need not exist now."""
    if not (top := repository_of(path)):
        raise InputError(f"it is in no git repository, so it has no revision {name!r}")
    verify = "rev-parse", "--quiet", "--verify", "--end-of-options"
    if not (commit := _git(top, *verify, f"{name}^{{commit}}", may_fail=True).strip()):
        raise InputError(f"git knows no revision {name!r} in {top}")
    place = "/".join(path.relative_to(top).parts)
    if not _git(top, *verify, f"{commit}:{place}", may_fail=True):
        raise InputError(f"the revision {name!r} has no {place}")
    return Revision(top, commit, place)


def unignored(folder: Path) -> Iterator[Path]:
    """What is in a repository's folder, committed or not. A deleted file may be among them."""
    listed = _git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for path in map(folder.joinpath, dict.fromkeys(_parts(listed))):
        if _is_repository(path) and not path.is_symlink():
            yield from unignored(path)
        else:
            yield path


def _is_repository(folder: Path) -> bool:
    return os.path.exists(folder / ".git")


def _parts(output: str) -> list[str]:
    return output.split("\0")[:-1]


def _at_tab(row: str) -> tuple[str, str]:
    about, _, name = row.partition("\t")
    return about, name


def _git(
    folder: Path,
    *words: str,
    given: str = "",
    variables: Mapping[str, str] | None = None,
    may_fail: bool = False,
) -> str:
    """What it prints. Where it `may_fail`, it does so by exit code 1, and prints nothing."""
    if not find_program("git", None):
        raise InputError("it is in a git repository, and git is not installed")
    output, errors = bytearray(), list[str]()
    log = Log(Journal(lambda seat, line: errors.append(line)), 0, "git", _LOG_BYTES)
    command = "git", "--literal-pathspecs", *words
    with host_failures(), closing(Reactor()) as reactor:
        process = Process(
            reactor, command, str(folder), log, output.extend, reactor.stop, variables=variables
        )
        with closing(process):
            process.write(os.fsencode(given))
            process.stop(_SECONDS)
            reactor.run()
    log.flush()
    if process.exit_code and not (may_fail and process.exit_code == 1):
        raise InputError(printable(" ".join(errors) or f"git {process.describe_end()}"))
    return os.fsdecode(bytes(output))
