"""Counts how many of a run's games went differently, in bounded memory."""

from array import array
from bisect import bisect_left

_MOST_KEPT = 50_000
_PARTS = 251  # sorted arrays take an eighth of a set's memory, and short ones are quick to add to


class DistinctGames:
    """Exact up to 50,000. Past that it keeps an even sample, and is right to about 1%."""

    def __init__(self) -> None:
        self._parts = [array("q") for _ in range(_PARTS)]
        self._kept = 0
        self._one_in = 1
        self._is_known = True

    def add(self, digest: int | None) -> None:
        if digest is None:
            self._is_known = False
        elif not digest % self._one_in:
            part = self._parts[digest % _PARTS]
            place = bisect_left(part, digest)
            if place == len(part) or part[place] != digest:
                part.insert(place, digest)
                self._kept += 1
                if self._kept > _MOST_KEPT:
                    self._halve()

    def count(self, games: int) -> int | None:
        """Of the `games` that were added. None if one of them had no digest."""
        return min(games, self._kept * self._one_in) if self._is_known else None

    def _halve(self) -> None:
        self._one_in *= 2
        for part in self._parts:
            part[:] = array("q", [kept for kept in part if not kept % self._one_in])
        self._kept = sum(map(len, self._parts))
