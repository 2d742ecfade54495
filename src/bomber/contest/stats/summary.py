"""A contest's standings and statistics, as `--json` prints them."""

from collections.abc import Iterator, Mapping
from math import inf

import msgspec
from msgspec.structs import replace

from bomber.contest.plan import Gauntlet, League
from bomber.contest.roster import State
from bomber.contest.stats.distinct import DistinctGames
from bomber.contest.stats.elo import estimate
from bomber.contest.stats.ratings import Rating, Record
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.sprt import Verdict, bounds, log_likelihood_ratio, verdict


class Standing(msgspec.Struct, frozen=True):
    """A version of an entrant. Only the one that now plays for it has a rank above 0."""

    rank: int  # entrants that nothing separates share one
    name: str
    points: float
    games: int
    wins: int
    draws: int
    losses: int
    byes: int
    rating: float | None
    error95: float | None
    faults: dict[str, int]  # games, by status
    first_fault: str | None
    missed: int
    mean_think_ms: float | None
    longest_think_ms: float | None
    mean_score: float | None
    field_error95: float | None
    version: int
    state: State
    number: int  # its place among all versions, by which the store's games name it
    added: int | None  # in seconds since 1970
    failed_version: int | None  # the entrant's latest, if that came after this one and failed
    failure: str | None
    held_back: bool  # since it cannot run under a league's limits


class Summary(msgspec.Struct, frozen=True):
    games: int  # that were scored
    failed: int
    finished: bool
    rating_model: str
    standings: list[Standing]
    crosstable: dict[str, dict[str, Record]]
    distinct_games: int | None


class LeagueSummary(Summary, frozen=True):
    anchor: str | None
    versions: list[Standing]


class PairSummary(Summary, frozen=True):
    """Of a two-bot match, from the first bot's side."""

    wins: int
    draws: int
    losses: int
    pentanomial: list[int]
    elo: float | None
    error95: float | None
    los: float | None


class SprtSummary(PairSummary, frozen=True):
    llr: float
    llr_bounds: tuple[float, float]
    verdict: Verdict | None


def summarize(board: Scoreboard, with_crosstable: bool = True) -> Summary:
    """Its cross table shares the board's records, so use it before another game is added."""
    rows = rows_of(board)
    standings = sorted((row for row in rows if row.rank), key=lambda row: row.rank)
    names = {row.number: row.name for row in sorted(standings, key=lambda row: row.number)}
    crosstable = {
        name: {names[other]: met for other, met in board.records[number].items() if other in names}
        for number, name in (names.items() if with_crosstable else ())
    }
    counts = board.scored, board.failed, board.finished
    if isinstance(board.plan.format, League):
        anchor = board.roster.anchor
        label = None if anchor is None else board.roster.versions[anchor].label
        return LeagueSummary(*counts, "bradley-terry", standings, crosstable, None, label, rows)
    common = *counts, "bradley-terry", standings, crosstable, board.distinct.count(board.scored)
    if not board.pair_stats:
        return Summary(*common)
    losses, draws, wins = board.tallies[0].outcomes
    pairs = list(board.pair_stats.pentanomial)
    pair_stats = (*common, wins, draws, losses, pairs, *estimate(pairs))
    if not (test := board.plan.sprt):
        return PairSummary(*pair_stats)
    llr = log_likelihood_ratio(test, pairs)
    accepted = verdict(test, llr) if board.pair_stats.pairs_differ else None
    return SprtSummary(*pair_stats, llr, bounds(test), accepted)


def few_distinct(counter: DistinctGames, games: int) -> str | None:
    if (distinct := counter.count(games)) is None or 2 * distinct >= games:
        return None
    return (
        f"only {distinct:,} of the {games:,} games are distinct, so the intervals may be too"
        " narrow; vary the games, with openings, maps or bots that use chance"
    )


def doubts(board: Scoreboard) -> Iterator[str]:
    """Why the figures say less than they seem to."""
    if doubt := few_distinct(board.distinct, board.scored):
        yield doubt
    pairs = board.pair_stats
    if board.plan.sprt and pairs and not pairs.pairs_differ and sum(pairs.pentanomial) > 1:
        yield "--sprt gives no verdict, because every pair of games went the same way"


def rows_of(board: Scoreboard) -> list[Standing]:
    """A row for each version, in the roster's order."""
    rows = [_row(board, number, rating) for number, rating in enumerate(board.ratings())]
    # Entrants who play different numbers of games have points that do not compare.
    counts_points = not isinstance(board.plan.format, Gauntlet | League)

    def merit(number: int) -> tuple[int, int, float]:
        tally, rating = board.tallies[number], rows[number].rating
        return (
            tally.stage,
            tally.half_points if counts_points else 0,
            -inf if rating is None else rating,
        )

    ranks: dict[tuple[int, int, float], int] = {}
    for place, number in enumerate(sorted(board.roster.current, key=merit, reverse=True), 1):
        rows[number] = replace(rows[number], rank=ranks.setdefault(merit(number), place))
    return rows


def absentees(rows: list[Standing]) -> list[Standing]:
    """One row for each entrant that does not play: its last good version, or else its last."""
    playing = {row.name for row in rows if row.rank}
    good_last = sorted(rows, key=lambda row: row.state != "failed")
    return list({row.name: row for row in good_last if row.name not in playing}.values())


def public_row(row: Standing, names: Mapping[str, str]) -> Standing:
    """The row as anyone may know it. The words of a fault or a failure may quote its output."""
    fault = row.first_fault and f"{row.first_fault.partition(':')[0]}: {next(iter(row.faults))}"
    return replace(row, name=names[row.name], first_fault=fault, failure=None)


def _row(board: Scoreboard, number: int, rating: Rating) -> Standing:
    tally, roster = board.tallies[number], board.roster
    version = roster.versions[number]
    latest = roster.versions[roster.by_name[version.name][-1]]
    losses, draws, wins = tally.outcomes
    games, scored = losses + draws + wins, tally.games_with_score
    is_rated, is_timed = games or number == roster.anchor, tally.think_ms > 0 and tally.timed > 0
    return Standing(
        rank=0,
        name=version.name,
        points=round(board.points(number), 3),
        games=games,
        wins=wins,
        draws=draws,
        losses=losses,
        byes=tally.byes,
        rating=round(rating.value, 2) + 0.0 if is_rated else None,  # -0.0 + 0.0 is 0.0
        error95=round(rating.error95, 2) if is_rated else None,
        faults=dict(tally.faults),
        first_fault=tally.first_fault,
        missed=tally.missed,
        mean_think_ms=round(tally.think_ms / tally.timed, 3) if is_timed else None,
        longest_think_ms=round(tally.longest_ms, 3) if is_timed else None,
        mean_score=round(tally.score / scored, 6) + 0.0 if scored else None,
        field_error95=round(rating.field_error95, 2) if games else None,
        version=version.version,
        state=version.state,
        number=number,
        added=version.added,
        failed_version=latest.version if latest.state == "failed" else None,
        failure=version.failure,
        held_back=bool(version.held) and version.state == "playing",
    )
