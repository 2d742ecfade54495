"""A folder for a copy of an engine, so that it overwrites no log or record of the real one."""

import os
import shutil
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from tempfile import TemporaryDirectory

_MOST_FILES, _MOST_BYTES = 500, 16 << 20  # that are copied
_MOST_NAMES = 5000  # in one folder


@contextmanager
def spare_folder(folder: str) -> Iterator[str | None]:
    """A temporary stand-in for `folder`. None if none can be made."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as parent:
        spare: str | None
        try:
            _mirror(os.path.abspath(folder), spare := os.path.join(parent, "engine"))
        except OSError:
            spare = None
        yield spare


def _mirror(folder: str, spare: str) -> None:
    """Copy the files nearest the top, and link to the rest and to hidden folders."""
    waiting, files, size = deque([(folder, spare)]), 0, 0
    while waiting:
        source, target = waiting.popleft()
        found = []
        if files < _MOST_FILES and os.access(source, os.R_OK):
            with os.scandir(source) as listing:
                found = list(islice(listing, _MOST_NAMES))
        if files >= _MOST_FILES or len(found) == _MOST_NAMES:
            os.symlink(source, target, True)
            continue
        os.mkdir(target)
        # What the engine writes has changed last.
        for each in sorted(found, key=lambda each: -each.stat(follow_symlinks=False).st_mtime):
            path, status = os.path.join(target, each.name), each.stat(follow_symlinks=False)
            fits = files < _MOST_FILES and size + status.st_size <= _MOST_BYTES
            if each.is_dir(follow_symlinks=False) and each.name[0] != ".":
                waiting.append((each.path, path))
            elif fits and each.is_file(follow_symlinks=False) and os.access(each, os.R_OK):
                shutil.copy2(each, path)
                size += status.st_size
            else:
                os.symlink(each, path, each.is_dir())
            files += 1
