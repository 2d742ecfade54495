"""How a game's frames changed. Unlike the frames, that is the same on a random board.

Each word of a seat's frames is followed apart, so that chance in one hides nothing in another.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import zip_longest

_SPLIT_BYTES = 1 << 14  # a larger frame is taken as one word
_NUMBER = re.compile(rb"([0-9]{1,9})")

_Change = tuple[tuple[int, int | None], ...]  # places in a word, with what was added or put there


class Course:
    """It takes no more than `most_steps` frames."""

    def __init__(self, most_steps: int = sys.maxsize) -> None:
        self.steps: list[int] = []  # a hash of each frame's seat and changes
        self.has_changed = self.has_ended = self.has_failed = False
        self._most_steps = most_steps
        self.scores: list[float] = []
        self._ranks: list[int] = []
        self._views: dict[int, bytes] = {}  # each seat's latest
        self._parts: dict[object, int] = {}  # a hash of all that has happened to each

    def add(self, seat: int, view: bytes) -> None:
        if len(self.steps) == self._most_steps:
            return
        changes = tuple(_changes(self._views.get(seat, view), view))
        for place, change in changes:
            self._note((seat, place), change)
        # On a random board, only how much has changed may be the same in each game.
        self._note("amounts", (seat, sum(len(change) for _, change in changes)))
        self.steps.append(hash((seat, repr(changes))))
        self._views[seat] = view
        self.has_changed |= bool(changes)

    def end(self, ranks: Sequence[int], scores: Sequence[float | None]) -> None:
        self.has_ended = True
        self._ranks, self.scores = [*ranks], [float(score or 0) for score in scores]
        self._note("ranks", self._ranks)
        for seat, own in enumerate(zip(ranks, self.scores, strict=True)):
            self._note(("ending", seat), own)

    def parts_unlike(self, other: "Course") -> set[object]:
        parts = {part for part, _ in self._parts.items() ^ other._parts.items()}
        return parts if self.has_failed == other.has_failed else {*parts, "failure"}

    def ends_like(self, other: "Course") -> bool:
        ours, theirs = ((len(each.steps), each._ranks, each.scores) for each in (self, other))
        return ours == theirs

    def _note(self, part: object, event: object) -> None:
        # As text, since Python gives -1 and -2 the same hash.
        self._parts[part] = hash((self._parts.get(part), len(self.steps), repr(event)))


def _changes(before: bytes, after: bytes) -> Iterator[tuple[tuple[int, int], _Change]]:
    """Of each word that has changed, by its line and its place in that."""
    if max(len(before), len(after)) > _SPLIT_BYTES:
        yield from [((0, 0), ((0, hash(after)),))] if before != after else ()
        return
    lines = zip_longest(before.split(b"\n"), after.split(b"\n"), fillvalue=b"")
    for row, (was, now) in enumerate(lines):
        words = zip_longest(was.split(), now.split(), fillvalue=b"") if was != now else ()
        for column, (old, new) in enumerate(words):
            if old != new:
                yield (row, column), _change(old, new)


def _change(before: bytes, after: bytes) -> _Change:
    old, new = _NUMBER.split(before), _NUMBER.split(after)
    if old[::2] == new[::2]:
        numbers = enumerate(zip(old[1::2], new[1::2], strict=True))
        return tuple((place, int(now) - int(was)) for place, (was, now) in numbers if now != was)
    letters = enumerate(zip_longest(before, after))
    return tuple((place, now) for place, (was, now) in letters if now != was)
