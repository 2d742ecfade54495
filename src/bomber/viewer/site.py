"""What one server shows. Whatever a site does not have is a LookupError."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec

from bomber.viewer.messages import Snapshot
from bomber.viewer.recording import Recording


class Home(msgspec.Struct):
    page: Literal["game", "play", "tables", "standings"]  # a lone game is number 1
    title: str


class Site:
    def __init__(self, home: Home, page: Path | None) -> None:
        self.page = page  # the game's own files
        self.home = home
        self.changed: Callable[[], None] = lambda: None  # may be called from any thread

    def recording(self, number: int) -> Recording:
        raise LookupError(f"there is no game {number}")

    def snapshot(self, number: int) -> Snapshot:
        recording = self.recording(number)
        about = recording.about()
        return Snapshot(about, recording.frame(about.turns))

    def overview(self) -> object:
        """The tables, or the standings."""
        raise LookupError("there is only one game here")

    def public_overview(self) -> object:
        """As an export holds it."""
        return self.overview()

    def results(self, first: int, entrants: set[int]) -> object:
        """A page of the games that all of `entrants` played in, from the number `first` on."""
        raise LookupError("there is no list of games here")

    def command(self, body: bytes) -> None:
        """ValueError says why a person's command is refused."""
        raise LookupError("nobody plays here")

    def replay(self) -> bytes:
        raise LookupError("nobody plays here")


class ReplaySite(Site):
    def __init__(self, recording: Recording, title: str) -> None:
        super().__init__(Home("game", title), recording.header.game.page)
        self._recording = recording

    def recording(self, number: int) -> Recording:
        return self._recording if number == 1 else super().recording(number)


def title_of(path: Path) -> str:
    return os.fsencode(path.resolve().name).decode(errors="replace")
