"""Finds the games behind a count, a page at a time."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from math import inf
from time import thread_time
from typing import Generic, TypeVar

import msgspec

from bomber.contest.plan import GameRecord
from bomber.contest.report.groups import Group
from bomber.contest.stats.counts import (
    KINDS,
    MEETINGS,
    Count,
    Mark,
    counts_in,
    lone_marks,
    marks_of,
    repeat_marks,
)
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.sets import PlayedSet, played_set, seating_of
from bomber.contest.store.blocks import games_in_block
from bomber.contest.store.database import Store
from bomber.contest.store.league import LeagueStore

_T = TypeVar("_T")


class Results(msgspec.Struct, Generic[_T]):
    """Part of the list behind a count."""

    games: list[_T]
    amounts: list[int]  # what each adds to the count: its seats, or its missed deadlines
    total: int  # the count
    next: int | None  # where the next part starts


class Listing:
    """Lists a league's games from the newest, and any other contest's in schedule order.

    Use it while the store is open. `board` must not change, and must be of that snapshot.
    """

    def __init__(self, store: Store, board: Scoreboard) -> None:
        self._store, self._board = store, board
        self.is_newest_first = isinstance(store, LeagueStore)
        self._rated_set = cache(
            store.rated_set if isinstance(store, LeagueStore) else board.rated_set
        )
        self._set_of = lru_cache(4)(self._read_set)

    def total(self, count: Count, group: Group | None = None) -> int:
        return (group or self._board).total(count)

    def find(
        self,
        count: Count,
        most: int,
        start: int = 0,
        seconds: float = inf,
        group: Group | None = None,
    ) -> Results[GameRecord]:
        """Up to `most` games from the number `start` on, or as many as `seconds` of work find.

        With a `group` of the entrant's report, only its seats count.
        """
        found = Results[GameRecord]([], [], self.total(count, group), None)
        left, deadline, kinds = found.total, thread_time() + seconds, KINDS[count.kind]
        began_at = None
        for number, is_wanted in self._walk(count, start, group) if left else ():
            began_at = began_at or number
            if len(found.games) == most or (number != began_at and thread_time() > deadline):
                found.next = number
                break
            if not (game := is_wanted and next(self._store.games(number, 1, number), None)):
                continue
            marks = self.marks(game) if self._needs_set(count) else marks_of(game)
            marks = [m for m in marks if m[0] in kinds and (not group or group.has(game, m[1]))]
            if marks and (amount := counts_in(game, marks)[count]):
                found.games.append(game)
                found.amounts.append(amount)
                if (left := left - amount) <= 0:
                    break
        return found

    def marks(self, game: GameRecord) -> list[Mark]:
        """With those that depend on the rest of its set."""
        marks, plan = marks_of(game), self._store.plan
        if whole := self._set_of(first := plan.first_of_set(game.fixture)):
            played, seating = whole
            if plan.seats == 1:
                marks += lone_marks(played, *game.fixture.entrants)
            if self._rated_set(seating) not in (None, first):
                marks += repeat_marks(game)
        return marks

    def _needs_set(self, count: Count) -> bool:
        is_meeting = KINDS[count.kind][0] in MEETINGS
        return count.kind == "repeated" or (is_meeting and self._store.plan.seats == 1)

    def _read_set(self, first: int) -> tuple[PlayedSet, tuple[int, ...]] | None:
        plan = self._store.plan
        is_on_board = self.is_newest_first or first + plan.set_size - 1 <= self._board.played
        games = is_on_board and self._store.whole_set(first)
        return (played_set(games, plan), seating_of(games)) if games else None

    def _walk(self, count: Count, start: int, group: Group | None) -> Iterator[tuple[int, bool]]:
        """Where the search stands, and whether the game of that number is worth reading."""
        # Games end out of order, and a board with a schedule stops at the first gap.
        last = self._store.last_number() if group or self.is_newest_first else self._board.played
        backwards = self.is_newest_first
        wanted = (
            range(1, min(start or last, last) + 1) if backwards else range(start or 1, last + 1)
        )
        for block in self._store.blocks.numbers()[:: -1 if backwards else 1]:
            whole = games_in_block(block)
            if part := range(max(whole.start, wanted.start), min(whole.stop, wanted.stop)):
                yield part[-1 if backwards else 0], False
                if not group or group.may_be_in(self._store.blocks, block):
                    numbers = sorted(self._candidates(count, block), reverse=backwards)
                    yield from ((number, True) for number in numbers if number in part)

    def _candidates(self, count: Count, block: int) -> set[int]:
        """They include all the games of the block that add to the count."""
        marked, (kind, entrant, rival) = self._store.marked(block), count
        scored = cache(partial(marked, KINDS["scored"]))

        def met(own: set[int], rivals: Iterable[int]) -> set[int]:
            if self._store.plan.seats == 1:  # Rivals share a set, and no game.
                return own
            return set[int]().union(*(own & scored(each) for each in rivals if own))

        if kind == "repeated":
            tallies = self._board.sets.tallies
            own = [(n, tallies[n]) for n in tallies if entrant in (None, n) and tallies[n].repeats]
            return set[int]().union(*(met(scored(n), tally.repeats_with) for n, tally in own))
        numbers = scored(entrant) if self._needs_set(count) else marked(KINDS[kind], entrant)
        return numbers if rival is None else met(numbers, [rival])
