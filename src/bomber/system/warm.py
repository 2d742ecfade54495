"""Programs that are kept from one game for the next."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from time import perf_counter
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
    shows_rest: bool = False  # whether it was seen to wait for its input after its last game


class WarmPrograms:
    """The last game's programs. No older one is kept, or it would run beside others' games."""

    def __init__(self) -> None:
        self.reused: set[Owner] = set()  # the owners whose programs were taken over
        self.refused: set[Owner] = set()  # those whose programs are never kept
        self.kept: list[Kept] = []

    def begin_game(self, owners: Collection[Owner]) -> None:
        self._end([each for each in self.kept if each.owner not in (REFEREE, *owners)])

    def take(self, owner: Owner, command: Sequence[str]) -> Kept | None:
        """The owner's kept program, if it runs `command`. The caller must attach its process."""
        for kept in [each for each in self.kept if each.owner == owner]:
            if kept.command == command:
                self.kept.remove(kept)
                self.reused.add(owner)
                kept.process.thaw()
                return kept
            self._end([kept])
        return None

    def keep(self, kept: Kept) -> bool:
        """Keep a program for the next game, if it can be. If not, the caller must close it."""
        if kept.owner in self.refused or not kept.process.is_idle:
            return False
        kept.process.detach()
        self.kept.append(kept)
        return True

    def close(self) -> None:
        """End all the kept programs. Others can be kept afterwards."""
        self._end(self.kept[:])

    def _end(self, leaving: list[Kept]) -> None:
        if not leaving:
            return
        with ExitStack() as cleanup:
            for kept in leaving:
                self.kept.remove(kept)
                cleanup.callback(kept.process.close)
            for kept in leaving:
                kept.process.see_off(kept.farewell)
            deadline = perf_counter() + _GRACE_SECONDS
            for kept in leaving:
                kept.process.await_end(deadline - perf_counter())
