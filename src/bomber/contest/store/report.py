"""Reads a run's directory, also while the run goes on."""

from itertools import chain
from math import inf
from pathlib import Path
from time import perf_counter

import msgspec

from bomber.contest.plan import GameRecord, Plan
from bomber.contest.schedules.schedule import batches
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import Summary, summarize
from bomber.contest.store.database import Store, reading


class RunReport(msgspec.Struct, frozen=True):
    plan: Plan
    summary: Summary
    llr_trace: list[tuple[int, float]]  # (game number, LLR); empty without a sequential test


class RunReader:
    """Adds up the games as far as the first that is still missing, and goes on from there later."""

    def __init__(self, plan: Plan) -> None:
        self.board = Scoreboard(plan)
        self._fixtures = chain.from_iterable(batches(self.board))
        self._due = next(self._fixtures, None)
        self._samples: dict[str, GameRecord] = {}  # the games that `still_fits` looks for

    def still_fits(self, store: Store) -> bool:
        """Whether the store still holds what was read. A new run or a resumed one may not."""
        samples = self._samples.values()
        return store.plan() == self.board.plan and all(
            next(store.games(game.fixture.number, 1), None) == game for game in samples
        )

    def read_on(self, store: Store, seconds: float = inf) -> bool:
        """Returns whether it got through all that can be read."""
        board, deadline = self.board, perf_counter() + seconds
        games = store.games(board.played + 1)
        while self._due and (game := store.take(self._due, games)):
            board.add(game)
            self._samples.setdefault("first failure" if game.error else "first", game)
            self._samples["last"] = game
            self._due = None if board.test_has_ended else next(self._fixtures, None)
            if self._due and perf_counter() > deadline:
                return False
        board.finished = not self._due
        return True

    def report(self) -> RunReport:
        """Use it before more is read."""
        board = self.board
        trace = board.pair_stats.trace if board.pair_stats else []
        return RunReport(board.plan, summarize(board), trace)


def read_report(directory: Path) -> RunReport:
    with reading(directory) as store:
        reader = RunReader(store.plan())
        reader.read_on(store)
    return reader.report()
