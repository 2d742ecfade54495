"""Finds a game's code without running it."""

import os
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from bomber.errors import InputError
from bomber.games.registry import ENTRY_POINTS
from bomber.system.disks import file_stamp
from bomber.system.program_files import files_beside_scripts
from bomber.system.programs import Program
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
    modules: str = ""  # changes with the modules beside that file, which it may import


def file_source(path: str, cwd: str | None, digest: str) -> Source:
    """Reads the file, unless this process has read the version with `digest` already."""
    place = os.path.abspath(os.path.join(cwd or "", path))
    if source := _files.get((path, place, digest)):
        return source
    text = read_text(Path(cwd or "", path))
    digest = sha256(text.encode()).hexdigest()[:16]
    beside = [each for each in files_beside_scripts(Program((place,))) if each != place]
    stamps = ascii([(each, file_stamp(os.stat(each))) for each in beside]).encode()
    modules = sha256(stamps).hexdigest() if beside else ""
    source = Source(f"{_CODE}:load_file", path, place, digest, path, text, modules)
    _files[path, place, digest] = source
    return source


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
