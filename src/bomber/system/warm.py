"""Programs that are kept from one game for the next."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from bomber.system.process import Process

# Tells a program that it may offer to play another game.
REUSE_VARIABLES = {"BOMBER_REUSE": "1"}

Owner = str | None  # an entrant's name, which no other in a run has
REFEREE = None  # the owner of a game's own program

_GRACE_SECONDS = 0.5


class Kept(NamedTuple):
    owner: Owner
    command: Sequence[str]
    process: Process
    farewell: bytes = b""  # what asks it to exit
    thaw: Callable[[], None] = lambda: None


class WarmPrograms:
    """Only the last game's are kept, so that none runs beside a game in which it has no part."""

    def __init__(self) -> None:
        self.reused: set[Owner] = set()  # the owners whose programs this game took over
        self.refused: set[Owner] = set()  # those whose programs are never kept
        self._kept: list[Kept] = []

    def begin_game(self, owners: Collection[Owner]) -> None:
        self.reused.clear()
        for kept in [each for each in self._kept if each.owner not in (REFEREE, *owners)]:
            self._end(kept)

    def take(self, owner: Owner, command: Sequence[str]) -> Process | None:
        """The caller must attach it."""
        for kept in [each for each in self._kept if each.owner == owner]:
            if kept.command == command:
                self._kept.remove(kept)
                self.reused.add(owner)
                kept.thaw()
                return kept.process
            self._end(kept)
        return None

    def keep(self, kept: Kept) -> bool:
        """Whether it is now ours."""
        if kept.owner in self.refused or not kept.process.is_idle:
            return False
        kept.process.detach()
        self._kept.append(kept)
        return True

    def has(self, owner: Owner) -> bool:
        return any(kept.owner == owner for kept in self._kept)

    def close(self) -> None:
        """End all that are kept. It can be used again afterwards."""
        while self._kept:
            self._end(self._kept[-1])

    def _end(self, kept: Kept) -> None:
        self._kept.remove(kept)
        try:
            kept.thaw()
            kept.process.see_off(kept.farewell, _GRACE_SECONDS)
        finally:
            kept.process.close()
