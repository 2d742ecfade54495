"""Counts how many of a run's games went differently, in bounded memory."""

_MOST_KEPT = 50_000


class DistinctGames:
    """Exact up to 50,000. Past that it keeps an even sample, and is right to about 1%."""

    def __init__(self) -> None:
        self._kept: set[int] = set()
        self._one_in = 1
        self._is_known = True

    def add(self, digest: int | None) -> None:
        if digest is None:
            self._is_known = False
        elif not digest % self._one_in:
            self._kept.add(digest)
            if len(self._kept) > _MOST_KEPT:
                self._one_in *= 2
                self._kept = {kept for kept in self._kept if not kept % self._one_in}

    def count(self, games: int) -> int | None:
        """Of the `games` that were added. None if one of them had no digest."""
        return min(games, len(self._kept) * self._one_in) if self._is_known else None
