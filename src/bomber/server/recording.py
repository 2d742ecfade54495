"""A table's replay. One that cannot be written is reported, and stops no game."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from bomber.errors import BomberError
from bomber.match.spec import MatchSpec
from bomber.replay.writer import ReplayWriter


class Recording:
    def __init__(
        self, given: Path, number: int, spec: MatchSpec, say: Callable[[str], None]
    ) -> None:
        self.failed = False
        self._say = say
        self._writer: ReplayWriter | None = None
        try:
            self._writer = ReplayWriter(_path_for(given, number), spec, live=True)
        except BomberError as error:
            self._fail(error)

    def write(self, method: Callable[..., None], *values: object) -> None:
        """Call one of ReplayWriter's methods."""
        if self._writer:
            try:
                method(self._writer, *values)
            except BomberError as error:
                self._fail(error)

    def _fail(self, error: BomberError) -> None:
        self.write(ReplayWriter.close)
        self._writer, self.failed = None, True
        self._say(str(error))


def _path_for(given: Path, number: int) -> Path:
    """The first game gets the given name. No other game's replay overwrites anything."""
    if given.is_dir():
        paths = (given / f"game-{n}.jsonl.gz" for n in count(number))
    elif number == 1:
        return given
    else:
        stem, dot, suffixes = given.name.partition(".")
        paths = (given.with_name(f"{stem}-{n}{dot}{suffixes}") for n in count(number))
    return next(path for path in paths if not path.exists())
