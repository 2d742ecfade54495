"""A second copy of the games, in blocks of columns, from which a report reads a million at once.

The table `games` stays the record. Triggers drop a block when any of its games changes, and a
reader works out the blocks that are not there.
"""

import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from bomber.contest.plan import GameRecord, Plan
from bomber.contest.store.mark_index import MARKS, index_of
from bomber.contest.store.packing import DAMAGE, RESULTS, packed
from bomber.system.start import no_collections

BLOCK_GAMES = 1024  # Game n is in block n // BLOCK_GAMES, as the store's triggers also know.

_OPEN_BLOCKS = 2  # in which games may still be ending
_GAMES_BETWEEN_PACKINGS = 256


def games_in_block(block: int) -> range:
    return range(block * BLOCK_GAMES, (block + 1) * BLOCK_GAMES)


class Blocks:
    """`games_between` gives the stored games from one number up to another."""

    def __init__(
        self,
        database: sqlite3.Connection,
        games_between: Callable[[int, int], Iterable[GameRecord]],
    ) -> None:
        self._database, self._games_between = database, games_between
        self._unpacked: dict[int, None] = {}  # those that had a game last come last
        self._added = 0

    def numbers(self) -> range:
        ends = "SELECT (SELECT min(number) FROM games), (SELECT max(number) FROM games)"
        first, last = self._database.execute(ends).fetchone()
        return range(0) if first is None else range(first // BLOCK_GAMES, last // BLOCK_GAMES + 1)

    def missing(self, key: str = RESULTS) -> list[int]:
        stored = self._database.execute("SELECT block FROM blocks WHERE key = ?", (key,))
        return sorted(set(self.numbers()).difference(block for (block,) in stored))

    def column(self, block: int, key: str) -> bytes | None:
        rows = self._database.execute(
            "SELECT CAST(data AS BLOB) FROM blocks WHERE block = ? AND key = ?", (block, key)
        )
        return next((data for (data,) in rows), None)

    @no_collections()
    def worked_out(self, plan: Plan, block: int) -> Mapping[str, bytes]:
        return packed(plan, self._games(block))

    @no_collections()
    def pack(self, plan: Plan, block: int) -> None:
        """Call it within a transaction. A damaged game is left for its reader to report."""
        with suppress(*DAMAGE):
            games = self._games(block)
            columns = packed(plan, games) | {MARKS: index_of(games, games_in_block(block))}
            rows = [(block, *column) for column in columns.items()]
            self._database.executemany("REPLACE INTO blocks VALUES (?, ?, ?)", rows)

    def _games(self, block: int) -> list[GameRecord]:
        numbers = games_in_block(block)
        return list(self._games_between(numbers[0], numbers[-1]))

    def due_after(self, number: int) -> int | None:
        """Note that this game was stored. Returns a block that it is time to pack."""
        unpacked, block = self._unpacked, number // BLOCK_GAMES
        unpacked[block] = unpacked.pop(block, None)
        self._added += 1
        if self._added % _GAMES_BETWEEN_PACKINGS:
            return None
        if self._added == _GAMES_BETWEEN_PACKINGS:  # An earlier run may have left some.
            left = dict.fromkeys(each for each in self.missing(MARKS) if each not in unpacked)
            unpacked = self._unpacked = left | unpacked
        if len(unpacked) <= _OPEN_BLOCKS:
            return None
        del unpacked[due := next(iter(unpacked))]
        return due
