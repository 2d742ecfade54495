"""Sorts a fact's values into a few groups. It never looks at who won."""

import math
import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from bomber.contest.plan import GameRecord
from bomber.contest.report.columns import ABSENT, LABELS, SEAT, Heading, decode_values
from bomber.contest.stats.counts import KINDS, OUTCOMES, Count
from bomber.contest.store.blocks import Blocks
from bomber.contest.store.packing import OF_BOT, OF_GAME, RESULTS, column_value
from bomber.match.facts import Fact

MOST_NUMBERS = 12  # A fact with more is cut into ranges.
RANGES = 5
MOST_LABELS = 100
OTHERS = "(others)"

_SAMPLE = 250  # values, from which the ends of the ranges are chosen
_OTHER_LABEL = sys.float_info.max  # above the code of any label


class Groups(NamedTuple):
    names: list[Fact | None]  # None is for games without the fact
    cuts: list[float]
    members: bytes  # A value that has reached n of the cuts is in the group `members[n]`.


class Group(NamedTuple):
    """The seats behind one row of a report."""

    heading: Heading
    groups: Groups
    codes: Mapping[str, float]  # of the labels that the cuts tell apart
    place: int  # among the groups
    outcomes: tuple[int, int, int]  # by LOSS, DRAW, WIN
    numbers: Sequence[int]  # of all the games that the report has read, in order

    def total(self, count: Count) -> int:
        counted = zip(OUTCOMES, self.outcomes, strict=True)
        return sum(seats for mark, seats in counted if mark in KINDS[count.kind])

    def has(self, game: GameRecord, seat: int | None) -> bool:
        number, result, key = game.fixture.number, game.result, self.heading.key
        is_read = self.numbers[bisect_right(self.numbers, number) - 1] == number
        if not (is_read and result) or seat is None:
            return False
        if self.heading is SEAT:
            return self._holds(seat + 1)
        if self.heading.source == "game":
            return self._holds(result.facts.get(key.removeprefix(OF_GAME)))
        return self._holds(result.players[seat].facts.get(key.removeprefix(OF_BOT)))

    def may_be_in(self, blocks: Blocks, block: int) -> bool:
        if self.heading is SEAT or self._holds(None) or not blocks.column(block, RESULTS):
            return True
        data = blocks.column(block, self.heading.key)
        return any(map(self._holds, set(decode_values(data).values) if data else ()))

    def _holds(self, fact: Fact | None) -> bool:
        value = ABSENT if fact is None else column_value(fact)
        code = self.codes.get(value, _OTHER_LABEL) if isinstance(value, str) else value
        return self.groups.members[bisect_right(self.groups.cuts, code)] == self.place


def seat_groups(seats: int) -> Groups:
    return Groups([*range(1, seats + 1)], [*range(2, seats + 1)], bytes(range(seats)))


def groups_of(values: Sequence[float], labels: Mapping[float, str], rare: int = 0) -> Groups:
    """A value that comes no more than `rare` times gets no group of its own."""
    numbers = sorted(filter(LABELS.__gt__, values[:: len(values) // _SAMPLE | 1]))
    if has_ranges := len(set(numbers)) > MOST_NUMBERS:
        counts = Counter(filter(LABELS.__le__, values) if labels else ())
    else:
        counts = Counter(values)
        distinct = sorted(filter(LABELS.__gt__, counts))
        if has_ranges := len(distinct) > MOST_NUMBERS:  # The sample has missed some.
            numbers = sorted(numbers + distinct[:: len(distinct) // _SAMPLE + 1])
    names: list[Fact | None] = [OTHERS, None]
    starts = {-math.inf: 0, LABELS: 0, ABSENT: 1}  # the group from each value on
    single: list[tuple[float, Fact]] = []
    if has_ranges:
        for start, words in _ranges(numbers):
            starts[start] = len(names)
            names.append(words)
    else:
        single += [(value, _plain(value)) for value in distinct]
    counts.pop(ABSENT, None)
    common = [value for value, _ in counts.most_common(MOST_LABELS + MOST_NUMBERS)]
    shown = [value for value in common if value >= LABELS][:MOST_LABELS]
    single += [(value, labels[value]) for value in sorted(shown, key=labels.__getitem__)]
    for value, name in single:
        if counts[value] > rare:
            starts[value] = len(names)
            starts.setdefault(math.nextafter(value, math.inf), 0)
            names.append(name)
    cuts = sorted(starts)
    members = bytes((starts[cut] - 2) % len(names) for cut in cuts)  # The first two go last.
    return Groups(names[2:] + names[:2], cuts[1:], members)


def _ranges(numbers: list[float]) -> list[tuple[float, str]]:
    """Each one's start and name. They have about as many of the sorted `numbers`."""
    cuts, start, last = list[float](), 0, len(numbers) - 1
    for left in range(RANGES, 1, -1):
        if numbers[start] == numbers[last]:
            break
        size, below_top = (len(numbers) - start) / left, bisect_left(numbers, numbers[last]) - 1
        low = numbers[min(below_top, start + int(0.75 * size))]
        high = numbers[max(bisect_right(numbers, low), min(last, start + int(1.25 * size)))]
        cuts.append(_roundest(low, high))
        start = bisect_left(numbers, cuts[-1])
    ends = list(map(_plain, cuts))
    between = (f"{low} to under {high}" for low, high in pairwise(ends))
    names = [f"under {ends[0]}", *between, f"{ends[-1]} or more"]
    return list(zip([-math.inf, *cuts], names, strict=True))


def _roundest(low: float, high: float) -> float:
    """A number with few digits that is above `low`, and not above `high`."""
    coarsest = -math.floor(math.log10(high - low)) - 1
    for digits in range(coarsest, coarsest + 3):
        for near in (low + high) / 2, high:
            if low < (number := round(near, digits)) <= high:
                return number
    return high


def _plain(number: float) -> int | float:
    return int(number) if number.is_integer() else number
