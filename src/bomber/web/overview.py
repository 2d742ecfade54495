"""What the page of a contest is sent."""

from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bomber.contest.plan import Parameter, Sprt, Tuning
from bomber.contest.stats.scoreboard import Record, Scoreboard
from bomber.contest.stats.summary import (
    LeagueSummary,
    Standing,
    Summary,
    absentees,
    replaced_anchor,
    score_against,
    summarize,
)
from bomber.contest.store.database import Store
from bomber.contest.store.failures import Failures, read_failures
from bomber.contest.store.league import LeagueStore, Point
from bomber.web.messages import Ending

_CROSSED = 40  # entrants; the cross table grows with their square
_PLOTTED = 6
_PLOTTED_STEPS = 200


class TunedParameter(msgspec.Struct):
    parameter: Parameter
    path: list[tuple[int, float]]  # its tuned value after so many games, up to the present


class Overview(msgspec.Struct):
    game: str
    title: str
    format: str
    seats: int
    labels: list[str]  # of all versions
    anchor: int | None
    summary: Summary  # without its cross table, or a league's versions
    absentees: list[Standing]  # and the anchor, if a later version has its row
    crosstable: list[list[Record | None]]  # of the first standings
    score_table: list[list[float | None]] | None  # likewise, if it is ranked by score
    histories: list[list[Point]]  # likewise, in a league
    sprt: Sprt | None
    llr_trace: list[tuple[int, float]]  # each with its game's number
    parameters: list[TunedParameter]  # of a run of `bomber tune`
    unread: int  # stored games that the figures do not yet include
    failures: Failures | None


class Rival(NamedTuple):
    number: int
    rating: float | None
    record: Record
    scores: tuple[float | None, float | None]  # against each other: the entrant's, and its own


class EntrantPage(msgspec.Struct):
    versions: list[Standing]  # all of the same name
    histories: list[list[Point]]
    rivals: list[Rival]  # of the version that was asked for
    log: str | None = None  # of its build; only the entrant and the host get it


class ListedFixture(msgspec.Struct):
    number: int
    entrants: tuple[int, ...]


class ListedGame(msgspec.Struct):
    """What the page's lists need of a GameRecord. It has no place for a seed."""

    fixture: ListedFixture
    result: Ending | None
    error: str | None
    replay: str | None


def overview_of(board: Scoreboard, store: Store, unread: int) -> tuple[Overview, list[Standing]]:
    """The overview, and a league's row for each version. Neither changes if the board does."""
    plan, summary, rows = board.plan, summarize(board, with_crosstable=False), list[Standing]()
    unranked = []
    if isinstance(summary, LeagueSummary):
        unranked = replaced_anchor(summary) + absentees(summary.versions)
        summary, rows = replace(summary, versions=[], anchor=None), summary.versions
    top = [row.number for row in summary.standings[:_CROSSED]]
    among = board.records_among(top)
    records = ([among[own].get(other) for other in top] for own in top)
    by_score = plan.ranked_by == "score"
    overview = Overview(
        plan.game.name,
        plan.game.title,
        str(plan.format.__struct_config__.tag),
        plan.seats,
        [version.label for version in board.roster.versions],
        board.roster.anchor,
        summary,
        unranked,
        [[record and replace(record) for record in row] for row in records],
        [[score_against(board, own, other) for other in top] for own in top] if by_score else None,
        [store.history(each) for each in top[:_PLOTTED]] if isinstance(store, LeagueStore) else [],
        plan.sprt,
        list(board.pair_stats.trace) if board.pair_stats else [],
        _tuned_parameters(board),
        unread,
        read_failures(store.directory),
    )
    return overview, rows


def _tuned_parameters(board: Scoreboard) -> list[TunedParameter]:
    if not (board.spsa and isinstance(tuning := board.plan.format, Tuning)):
        return []
    *earlier, latest = board.spsa.history
    steps = [*earlier[:: len(earlier) // _PLOTTED_STEPS + 1], latest]
    return [
        TunedParameter(each, [(step.games, step.tuned[each.name]) for step in steps])
        for each in tuning.parameters
    ]


def entrant_page(
    league: LeagueStore, board: Scoreboard, rows: list[Standing], number: int
) -> EntrantPage:
    numbers = board.roster.by_name[rows[number].name]
    rivals = []
    for other, record in board.records[number].items():
        scores = score_against(board, number, other), score_against(board, other, number)
        rivals.append(Rival(other, rows[other].rating, record, scores))
    rivals.sort(key=lambda rival: -(rival.rating or 0))
    return EntrantPage([rows[each] for each in numbers], [*map(league.history, numbers)], rivals)
