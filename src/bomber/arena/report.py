"""Reads a run's directory, also while the run goes on."""

from pathlib import Path

import msgspec

from bomber.arena.plan import Game, Plan
from bomber.arena.schedule import batches
from bomber.arena.scoreboard import Scoreboard
from bomber.arena.store import Store, reading
from bomber.arena.summary import Summary, summarize


class Report(msgspec.Struct, frozen=True):
    plan: Plan
    summary: Summary
    llr_trace: list[tuple[int, float]]  # (game number, LLR); empty without a sequential test


def read_report(directory: Path) -> Report:
    """The standings over the games up to the first that is still missing."""
    with reading(directory) as store:
        board = Scoreboard(store.plan())
        board.finished = _add_stored(board, store)
    return Report(board.plan, summarize(board), board.duel.trace if board.duel else [])


def read_games(directory: Path, first: int = 1, limit: int = 1000) -> list[Game]:
    """A page of the stored games in schedule order, from the number `first` on."""
    with reading(directory) as store:
        store.plan()  # refuses a store that is not ours to read
        return list(store.games(first, limit))


def _add_stored(board: Scoreboard, store: Store) -> bool:
    """Returns whether the run is complete."""
    for batch in batches(board):
        for fixture in batch:
            if not (game := store.find(fixture)):
                return False
            board.add(game)
            if board.duel and board.duel.verdict:
                return True
    return True
