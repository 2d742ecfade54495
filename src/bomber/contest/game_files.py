"""The files of a user's game, which a league copies and a cluster is sent."""

import os
from collections.abc import Container, Iterator
from itertools import chain, islice
from pathlib import Path

from bomber.contest.store.database import FILE_NAME
from bomber.entries.files import MOST_BYTES, MOST_FILES, is_litter
from bomber.errors import InputError
from bomber.system.program_files import named_paths
from bomber.system.programs import Program


def game_files(program: Program, avoided: Container[Path] = ()) -> list[str]:
    """The folders that its command names, and the folder of each file that it names, whole."""
    named = list(named_paths(program))
    folders = dict.fromkeys(
        path if os.path.isdir(path) else os.path.dirname(path) for path in named
    )
    found = chain(filter(os.path.isfile, named), *(_files_in(each, avoided) for each in folders))
    paths = list(dict.fromkeys(islice(found, 2 * MOST_FILES)))
    if len(paths) > MOST_FILES or sum(map(os.path.getsize, paths)) > MOST_BYTES:
        raise InputError(
            f"the game is copied with all that lies beside it, but {', '.join(folders)} holds more"
            f" than {MOST_BYTES >> 20} MiB or {MOST_FILES:,} files; give it a folder of its own"
        )
    return paths


def _files_in(root: str, avoided: Container[Path]) -> Iterator[str]:
    """Without hidden files, virtual environments and the results of contests."""

    def is_wanted(path: Path) -> bool:
        is_foreign = any(os.path.exists(path / name) for name in ("pyvenv.cfg", FILE_NAME))
        return not (path.name[0] == "." or is_litter(path.name) or path in avoided or is_foreign)

    # The system ends a circle of links, by refusing a path that has too many.
    for folder, folders, names in os.walk(root, followlinks=True):
        folders[:] = sorted(name for name in folders if is_wanted(Path(folder, name)))
        paths = (Path(folder, name) for name in sorted(names))
        yield from (str(path) for path in paths if os.path.isfile(path) and is_wanted(path))
