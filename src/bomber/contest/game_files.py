"""The files of a user's game, which a league copies and a cluster is sent."""

import os
from collections.abc import Container, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from bomber.contest.site.people import holds_link
from bomber.contest.store.database import FILE_NAME
from bomber.entries.files import MOST_BYTES, MOST_FILES, is_litter
from bomber.errors import InputError
from bomber.system.program_files import named_paths
from bomber.system.programs import Program


class TooLargeError(InputError):
    """The game's folders hold more than is copied."""


def game_files(
    program: Program, avoided: Container[Path] = (), more: Sequence[str] = ()
) -> list[str]:
    """All that is in the folders of its command's files, in those that it names, and in `more`."""
    named = list(named_paths(program))
    roots = dict.fromkeys([*(p if os.path.isdir(p) else os.path.dirname(p) for p in named), *more])
    found = chain(filter(os.path.isfile, named), *(_all_in(root, avoided) for root in roots))
    paths = list(dict.fromkeys(islice(found, 3 * MOST_FILES)))
    if len(paths) > MOST_FILES or sum(map(os.path.getsize, paths)) > MOST_BYTES:
        raise TooLargeError(
            f"the game is copied with all that lies beside it, but {', '.join(roots)} holds more"
            f" than {MOST_BYTES >> 20} MiB or {MOST_FILES:,} files; give it a folder of its own"
        )
    return paths


def _all_in(root: str, avoided: Container[Path]) -> Iterator[str]:
    """Without hidden files, sign-in links, virtual environments, results, and circles of links."""

    def is_wanted(path: Path) -> bool:
        if path.name[0] == "." or is_litter(path.name) or path in avoided:
            return False
        if not os.path.isdir(path):
            return os.path.isfile(path) and not holds_link(path)
        is_circle = any(map(path.samefile, path.parents))
        return not (
            is_circle or any(os.path.exists(path / each) for each in ("pyvenv.cfg", FILE_NAME))
        )

    for folder, folders, names in os.walk(root, followlinks=True):
        folders[:] = sorted(name for name in folders if is_wanted(Path(folder, name)))
        files = sorted(name for name in names if is_wanted(Path(folder, name)))
        yield from (os.path.join(folder, name) for name in (*folders, *files))
