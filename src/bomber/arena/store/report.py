"""Reads a run's directory, also while the run goes on."""

from pathlib import Path

import msgspec

from bomber.arena.plan import Plan
from bomber.arena.schedules.schedule import batches
from bomber.arena.stats.scoreboard import Scoreboard
from bomber.arena.stats.summary import Summary, summarize
from bomber.arena.store.database import Store, reading


class RunReport(msgspec.Struct, frozen=True):
    plan: Plan
    summary: Summary
    llr_trace: list[tuple[int, float]]  # (game number, LLR); empty without a sequential test


def read_report(directory: Path) -> RunReport:
    """The standings over the games up to the first that is still missing."""
    with reading(directory) as store:
        board = Scoreboard(store.plan())
        board.finished = _add_stored(board, store)
    return RunReport(
        board.plan, summarize(board), board.pair_stats.trace if board.pair_stats else []
    )


def _add_stored(board: Scoreboard, store: Store) -> bool:
    """Returns whether the run is complete."""
    for batch in batches(board):
        for fixture in batch:
            if not (game := store.find(fixture)):
                return False
            board.add(game)
            if board.test_has_ended:
                return True
    return True
