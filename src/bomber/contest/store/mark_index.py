"""Which games of a block left each kind of mark, so that a search can skip all the others."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import msgspec

from bomber.contest.plan import GameRecord
from bomber.contest.stats.counts import marks_of

MARKS = "marks"  # the key of a block's index

# Gives the games with a mark of these kinds for an entrant, or with None for the game as a whole.
Marked = Callable[[Sequence[str], int | None], set[int]]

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


def read_index(data: bytes, block: range) -> Marked:
    index, size = {kind: array("i", entries) for kind, entries in _decode(data).items()}, len(block)

    def marked(kinds: Sequence[str], entrant: int | None) -> set[int]:
        low, numbers = (-1 if entrant is None else entrant) * size, set[int]()
        for entries in (index[kind] for kind in kinds if kind in index):
            own = entries[bisect_left(entries, low) : bisect_left(entries, low + size)]
            numbers.update(map((block.start - low).__add__, own))
        return numbers

    return marked
