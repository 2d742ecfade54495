"""How a game's frames changed. Unlike the frames, that is the same on a random board.

Each word of a seat's frames is followed apart, so that chance in one hides nothing in another.
"""

import re
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

_SPLIT_BYTES = 1 << 14  # a larger frame is taken as one word
_NUMBER = re.compile(rb"([0-9]{1,9})")

_Change = tuple[tuple[int, int | str], ...]  # places in a word, with what was added or put there


class Course:
    """It takes no more than `most_steps` frames."""

    def __init__(self, most_steps: int = sys.maxsize) -> None:
        self.steps: list[int] = []  # a hash of each frame's seat and changes
        self.has_changed = self.has_ended = self.has_failed = False
        self._most_steps = most_steps
        # Ranks, scores, and how far each number in the frames has moved, by seat and in all.
        self.totals: defaultdict[object, float] = defaultdict(float)
        self._ending: list[tuple[int, float]] = []
        self._views: dict[int, bytes] = {}  # each seat's latest
        self._parts: dict[object, int] = {}  # a hash of all that has happened to each

    def add(self, seat: int, view: bytes) -> None:
        if len(self.steps) == self._most_steps:
            return
        changes = tuple(_changes(self._views.get(seat, view), view))
        for place, change in changes:
            self._note((seat, place), change)
            for index, added in change:
                if isinstance(added, int):
                    self.totals[seat, place, index] += added
                    self.totals[place, index] += added
        # On a random board, only how much has changed may be the same in each game.
        self._note("amounts", (seat, sum(len(change) for _, change in changes)))
        self.steps.append(hash((seat, repr(changes))))
        self._views[seat] = view
        self.has_changed |= bool(changes)

    def end(self, ranks: Sequence[int], scores: Sequence[float | None]) -> None:
        self.has_ended = True
        self._ending = [(rank, float(n or 0)) for rank, n in zip(ranks, scores, strict=True)]
        self._note("ranks", [*ranks])
        for seat, own in enumerate(self._ending):
            self._note(("ending", seat), own)
            self.totals["rank", seat], self.totals["score", seat] = own

    def parts_unlike(self, other: "Course") -> set[object]:
        parts = {part for part, _ in self._parts.items() ^ other._parts.items()}
        return parts if self.has_failed == other.has_failed else {*parts, "failure"}

    def ends_like(self, other: "Course") -> bool:
        return len(self.steps) == len(other.steps) and self._ending == other._ending

    def _note(self, part: object, event: object) -> None:
        # As text, since Python gives -1 and -2 the same hash.
        self._parts[part] = hash((self._parts.get(part), len(self.steps), repr(event)))


def shift(games: Sequence[Course], others: Sequence[Course]) -> tuple[float, int]:
    """The most standard errors by which a total differs in rank, and how many totals vary."""
    both, shifts = [*games, *others], []
    weight = len(games) * len(others) / (len(both) * (len(both) - 1))
    for key in {key for course in both for key in course.totals}:
        values = [course.totals.get(key, 0) for course in both]
        order = sorted(values)
        ranks = [bisect_left(order, n) + bisect_right(order, n) - len(both) for n in values]
        if variance := weight * sum(rank * rank for rank in ranks):
            shifts.append(abs(sum(ranks[: len(games)])) / variance**0.5)
    return max(shifts, default=0), len(shifts)


def _changes(before: bytes, after: bytes) -> Iterator[tuple[tuple[int, int], _Change]]:
    """Of each word that has changed, by its line and its place in that."""
    if max(len(before), len(after)) > _SPLIT_BYTES:
        yield from [((0, 0), ((0, str(hash(after))),))] if before != after else ()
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
    return tuple((place, str(now)) for place, (was, now) in letters if now != was)
