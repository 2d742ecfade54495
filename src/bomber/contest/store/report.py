"""Reads a contest's results, also while it goes on."""

from contextlib import suppress
from itertools import chain
from math import inf
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from bomber.contest.plan import GameRecord, Plan
from bomber.contest.schedules.fixtures import batches
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.database import Store
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import reading
from bomber.errors import BomberError


class BoardReader:
    """Keeps `board` up to date with a store. A league's totals are stored; others are added up."""

    board: Scoreboard

    def __init__(self) -> None:
        self._stamp: object = None
        self._samples: dict[str, GameRecord] = {}  # games that show whether the store is the same

    def read_on(self, store: Store, seconds: float = inf) -> int:
        """Read up to the first missing game. Returns how many games it had no time for."""
        if isinstance(store, LeagueStore):
            if self._stamp != (stamp := store.stamp()):
                self.board, self._stamp = store.board(), stamp
            return 0
        if self._stamp != store.plan or not self._is_same(store):
            self.board, self._stamp, self._samples = Scoreboard(store.plan), store.plan, {}
            self._fixtures = chain.from_iterable(batches(self.board))
            self._due = next(self._fixtures, None)
        board, deadline = self.board, perf_counter() + seconds
        games = store.games(board.played + 1)
        while self._due and (game := store.take(self._due, games)):
            board.add(game)
            self._samples.setdefault("first failure" if game.error else "first", game)
            self._samples["last"] = game
            self._due = None if board.test_has_ended else next(self._fixtures, None)
            if self._due and perf_counter() > deadline:
                return store.last_number() - board.played
        board.finished = not self._due
        return 0

    def _is_same(self, store: Store) -> bool:
        """Whether the store still holds the games that were read."""
        failures = self.board.game_failures
        if failures and store.game_failures(self.board.played) != failures:
            return False
        samples = self._samples.values()
        return all(next(store.games(game.fixture.number, 1), None) == game for game in samples)


def read_board(directory: Path) -> Scoreboard:
    reader = BoardReader()
    with reading(directory) as store:
        reader.read_on(store)
    return reader.board


class Begun(NamedTuple):
    """What a directory holds of an earlier run."""

    directory: Path
    plan: Plan
    games: int

    def faultless(self) -> set[str]:
        """The entrants that have played a game without a fault."""
        with reading(self.directory) as store:
            results = (game.result for game in store.games() if game.result)
            return {p.name for result in results for p in result.players if p.status == "ok"}


def begun_in(directory: Path) -> Begun | None:
    with suppress(BomberError), reading(directory) as store:
        return Begun(directory, store.plan, store.count())
    return None
