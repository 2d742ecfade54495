"""bot.toml, in which a hand-in says how it is built and run."""

import json
import os
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from bomber.entries.recipe import PYTHON, Command, EntryError, Recipe, as_typed
from bomber.entries.sources import read_start
from bomber.system.installation import IS_UNIX
from bomber.system.programs import is_installed, join_command, split_command
from bomber.toml_file import TomlFile

NAME = "bot.toml"

_SHELL_WORDS = frozenset({"&&", "||", "|", ";", "<", ">", "2>&1"})


class Instructions(NamedTuple):
    """What the host, or a bot.toml, says of an entry. None leaves it to be found out."""

    protocol: str | None = None
    build: str | None = None  # for a shell
    run: Command | None = None
    check: bool = True

    @property
    def words(self) -> list[str]:
        return [*(self.run or ()), *(self.build or "").split()]


class _Written(msgspec.Struct):
    run: str
    build: str = ""
    protocol: str = ""


def is_bot_file(name: str) -> bool:
    """Notepad adds an ending of its own."""
    return name.rpartition("/")[2].lower() in (NAME, f"{NAME}.txt")


def bot_file_in(folder: Path) -> Path | None:
    paths = (path for path in sorted(folder.iterdir()) if is_bot_file(path.name))
    return next(filter(Path.is_file, paths), None)


def bot_file_digest(folder: Path) -> str | None:
    path = bot_file_in(folder)
    return sha256(read_start(path).encode()).hexdigest()[:16] if path else None


def read_bot_file(path: Path, wires: list[str]) -> Instructions:
    """`wires` are the game's."""
    file = TomlFile(path)
    written = file.read(_Written)
    protocol, build = written.protocol.strip().lower(), written.build.strip()
    if protocol and protocol not in wires:
        raise file.error(("protocol",), f"this game's bots speak {' or '.join(wires)}")
    if "\0" in build:
        raise file.error(("build",), "a command cannot hold a NUL character")
    if IS_UNIX and re.search(r"\\\w", written.run):
        raise file.error(("run",), "write / between folders, since this host is not Windows")
    with file.locating("run"):
        first, *rest = split_command(written.run)
    if word := next(filter(_SHELL_WORDS.__contains__, rest), None):
        raise file.error(("run",), f"it runs in no shell, so for {word} write sh -c '...'")
    # Its libraries are fetched for bomber's own Python.
    run = PYTHON if first in ("python", "python3") else first, *rest
    if outside := path_out(run):
        raise file.error(("run",), _leads_out(outside))
    return Instructions(protocol or None, build or None, run)


def path_out(run: Command) -> str | None:
    """A path that leaves the entry. A confined bot may read whatever its command names."""
    words = run[1:] if is_installed(run[0]) else run
    for path in (part for word in words for part in (word, *re.split(r"[\s=:;]", word))):
        is_rooted = path.startswith(("/", "\\")) and path != os.devnull
        if is_rooted or os.path.normpath(path).split(os.sep)[0] == "..":
            return path
    return None


def check_stays_in(run: Command) -> None:
    if outside := path_out(run):
        raise EntryError(_leads_out(outside))


def bot_file_text(build: str, run: str, protocol: str = "") -> str:
    keys = {"build": build, "run": run, "protocol": protocol}
    # A JSON string is also a TOML string.
    lines = (
        f"{key} = {json.dumps(text, ensure_ascii=False)}\n" for key, text in keys.items() if text
    )
    return "".join(lines)


def advice(recipe: Recipe) -> Iterator[str]:
    """Lines that show a bot.toml for this recipe."""
    steps = [join_command(step) for way in recipe.ways[:1] for step in way]
    build = " && ".join([join_command(("cd", recipe.place)), *steps] if recipe.place else steps)
    run = join_command(as_typed(recipe.run or ("./PROGRAM",)))
    yield f"To say how it is built and run, put a file {NAME} at the top of the hand-in, such as:"
    yield from (f"    {line}" for line in bot_file_text(build, run).splitlines())


def _leads_out(path: str) -> str:
    return (
        f"{path!r:.100} leads out of the hand-in; name a program as on PATH, and a file from there"
    )
