"""Finds a game's code without running it."""

import os
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from bomber.errors import InputError
from bomber.games.registry import ENTRY_POINTS
from bomber.text import read_text

_CODE = "bomber.games.external.python.code"

# By path, place and digest. A run keeps to the text that it began with, if the file is edited.
_files: dict[tuple[str, str, str], "Source"] = {}


class Source(NamedTuple):
    loader: str  # MODULE:FUNCTION, which makes the class from this in the game's process
    name: str  # as the user gave it
    place: str  # where the loader finds it
    digest: str  # changes when the rules may have
    file: str = ""  # as its tracebacks name it, if that is known before it is loaded
    text: str = ""  # of that file


def file_source(path: str, cwd: str | None, digest: str) -> Source:
    """Reads the file, unless this process has read the version with `digest` already."""
    place = os.path.abspath(os.path.join(cwd or "", path))
    if source := _files.get((path, place, digest)):
        return source
    text = read_text(Path(cwd or "", path))
    digest = sha256(text.encode()).hexdigest()[:16]
    source = Source(f"{_CODE}:load_file", path, place, digest, path, text)
    return _files.setdefault((path, place, digest), source)


@cache
def installed_source(name: str) -> Source | None:
    """The game that an installed package offers under `name`, in any letter case."""
    from importlib.metadata import entry_points

    found = [each for each in entry_points(group=ENTRY_POINTS) if each.name.lower() == name]
    if len({each.value for each in found}) > 1:
        raise InputError(
            f"several installed games are called {name}: {', '.join(each.value for each in found)}"
        )
    for entry in found:
        version = f"{entry.dist.name} {entry.dist.version}" if entry.dist else ""
        return Source(f"{_CODE}:load_installed", name, entry.value, version)
    return None
