"""Which games of a block left each kind of mark, so that a search can skip all the others."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from bomber.contest.plan import GameRecord
from bomber.contest.stats.counts import marks_of

MARKS = "marks"  # the key of a block's index

# For each kind, a sorted array. An entry is an entrant, or -1 for the game as a whole, and in its
# low bits the game's place in the block.
_decode = msgspec.msgpack.Decoder(dict[str, bytes]).decode


def index_of(games: Iterable[GameRecord], block: range) -> bytes:
    index, size = defaultdict[str, set[int]](set), len(block)
    for game in games:
        entrants, place = game.fixture.entrants, game.fixture.number - block.start
        for kind, seat, _, _ in marks_of(game):
            index[kind].add((-1 if seat is None else entrants[seat]) * size + place)
    arrays = {kind: array("i", sorted(entries)).tobytes() for kind, entries in index.items()}
    return msgspec.msgpack.encode(arrays)


def marked_in(
    data: bytes, block: range, kinds: Sequence[str], entrants: Sequence[int | None]
) -> set[int]:
    """The games with such a mark for any of `entrants`. None stands for the game as a whole."""
    index, size, numbers = _decode(data), len(block), set[int]()
    for entries in (array("i", index[kind]) for kind in kinds if kind in index):
        for entrant in entrants:
            low = (-1 if entrant is None else entrant) * size
            own = entries[bisect_left(entries, low) : bisect_left(entries, low + size)]
            numbers.update(map((block.start - low).__add__, own))
    return numbers
