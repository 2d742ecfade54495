"""The tables' replays. One that cannot be written is reported, and stops no game."""

import os
from collections.abc import Callable, Iterator
from itertools import count, repeat
from pathlib import Path

from bomber.errors import BomberError
from bomber.replay.writer import ReplayWriter


class TableReplay(ReplayWriter):
    def __init__(self, path: Path, say: Callable[[str], None]) -> None:
        super().__init__(path, live=True)
        self.failed = False
        self._say = say

    def report(self, error: BomberError) -> None:
        self.failed = True
        self._say(str(error))


def replay_paths(given: Path) -> Iterator[Path]:
    """A path for each game's replay. Only the first, the given name, may overwrite a file."""
    if given.is_char_device():  # such as /dev/null, beside which nothing must be made
        yield from repeat(given)
    if given.is_dir():
        paths = (given / f"game-{number}.jsonl.gz" for number in count(1))
    else:
        yield given
        stem, dot, suffixes = given.name.partition(".")
        paths = (given.with_name(f"{stem}-{number}{dot}{suffixes}") for number in count(2))
    yield from (path for path in paths if not os.path.exists(path))
