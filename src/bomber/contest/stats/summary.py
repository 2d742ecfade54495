"""A run's standings and statistics, as `--json` prints them."""

from collections.abc import Iterator

import msgspec

from bomber.contest.plan import Gauntlet
from bomber.contest.stats.distinct import DistinctGames
from bomber.contest.stats.elo import estimate
from bomber.contest.stats.ratings import Rating, Record
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.sprt import Verdict, bounds, log_likelihood_ratio, verdict


class Standing(msgspec.Struct, frozen=True):
    rank: int  # from 1; entrants that nothing separates share one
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


class Summary(msgspec.Struct, frozen=True):
    games: int  # that were scored
    failed: int
    finished: bool
    rating_model: str
    standings: list[Standing]
    crosstable: dict[str, dict[str, Record]]
    distinct_games: int | None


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


def summarize(board: Scoreboard) -> Summary:
    """Its cross table shares the board's records, so use it before another game is added."""
    names = [entrant.name for entrant in board.plan.entrants]
    crosstable = {
        name: {names[opponent]: record for opponent, record in row.items()}
        for name, row in zip(names, board.records, strict=True)
    }
    model = "openskill" if board.plan.seats > 2 else "bradley-terry"
    standings, distinct = _standings(board), board.distinct.count(board.scored)
    common = board.scored, board.failed, board.finished, model, standings, crosstable, distinct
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


def _standings(board: Scoreboard) -> list[Standing]:
    ratings = board.ratings()

    def merit(entrant: int) -> tuple[int, int, float]:
        tally = board.tallies[entrant]
        # A gauntlet's entrants play different numbers of games, so their points do not compare.
        points = 0 if isinstance(board.plan.format, Gauntlet) else tally.half_points
        return tally.stage, points, round(ratings[entrant].value, 2)

    ranks: dict[tuple[int, int, float], int] = {}
    order = sorted(range(len(ratings)), key=merit, reverse=True)
    return [
        standing_of(board, entrant, ranks.setdefault(merit(entrant), place), ratings[entrant])
        for place, entrant in enumerate(order, 1)
    ]


def standing_of(board: Scoreboard, entrant: int, rank: int, rating: Rating) -> Standing:
    tally = board.tallies[entrant]
    losses, draws, wins = tally.outcomes
    games = losses + draws + wins
    scored = tally.games_with_score
    is_timed = tally.think_ms > 0 and tally.timed > 0
    return Standing(
        rank=rank,
        name=board.plan.entrants[entrant].name,
        points=round(board.points(entrant), 3),
        games=games,
        wins=wins,
        draws=draws,
        losses=losses,
        byes=tally.byes,
        rating=round(rating.value, 2) + 0.0 if games else None,  # adding 0.0 turns -0.0 into 0.0
        error95=round(rating.error95, 2) if games else None,
        faults=dict(tally.faults),
        first_fault=tally.first_fault,
        missed=tally.missed,
        mean_think_ms=round(tally.think_ms / tally.timed, 3) if is_timed else None,
        longest_think_ms=round(tally.longest_ms, 3) if is_timed else None,
        mean_score=round(tally.score / scored, 6) + 0.0 if scored else None,
    )
