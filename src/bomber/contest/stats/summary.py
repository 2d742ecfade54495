"""A contest's standings and statistics, as `--json` prints them."""

import math
from collections.abc import Iterator, Mapping, Sequence

import msgspec
from msgspec.structs import asdict, replace

from bomber.contest.plan import Final, Gauntlet, League
from bomber.contest.roster import State, label_of
from bomber.contest.stats.beating import baselines_beaten
from bomber.contest.stats.counts import MEETINGS, Count
from bomber.contest.stats.distinct import DistinctGames
from bomber.contest.stats.elo import t95
from bomber.contest.stats.ratings import Fit, Rating
from bomber.contest.stats.scoreboard import Record, Scoreboard, Tally
from bomber.contest.stats.sprt import Verdict, bounds, verdict
from bomber.match.game import Measure

_FEW_VOID = 2
_MANY_VOID = 0.1  # of an entrant's games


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
    score_error95: float | None
    void: int  # its games that were scored for nobody
    repeats: int  # its games that are not rated, since they only repeat others
    withheld: bool  # whether it has so many void games that it gets no rating, and is listed last


class FinalStanding(Standing, frozen=True):
    beat: list[str]  # the names of baselines
    is_baseline: bool


class Summary(msgspec.Struct, frozen=True):
    games: int  # that were scored
    failed: int
    finished: bool
    rating_model: str
    standings: list[Standing]
    crosstable: dict[str, dict[str, Record]]
    distinct_games: int | None
    ranked_by: Measure
    cut: int  # the scored games that ended at the limit on turns
    repeats: int
    score_table: dict[str, dict[str, float]] | None  # by score: each one's mean against each


class LeagueSummary(Summary, frozen=True):
    anchor: str | None
    versions: list[Standing]


class PairSummary(Summary, frozen=True):
    """Of a match of two bots, or of one against the others, from the first bot's side."""

    wins: int
    draws: int
    losses: int
    pentanomial: list[int] | None  # with two seats
    elo: float | None
    error95: float | None
    los: float | None
    score_lead: float | None  # if it is ranked by score
    score_lead_error95: float | None


class SprtSummary(PairSummary, frozen=True):
    llr: float
    llr_bounds: tuple[float, float]
    verdict: Verdict | None


def summarize(board: Scoreboard, with_crosstable: bool = True) -> Summary:
    """Its cross table shares the board's records, so use it before another game is added."""
    rows = rows_of(board)
    standings = sorted((row for row in rows if row.rank), key=lambda row: row.rank)
    if isinstance(board.plan.format, Final):
        standings = list(_final_rows(board, board.plan.format, standings))
    names = {row.number: row.name for row in sorted(standings, key=lambda row: row.number)}
    crosstable = {
        name: {names[other]: met for other, met in board.records[number].items() if other in names}
        for number, name in (names.items() if with_crosstable else ())
    }
    plan, totals, score_table = board.plan, board.totals, None
    if plan.ranked_by == "score" and with_crosstable:
        score_table = {
            name: {
                names[other]: score
                for other in board.records[number]
                if other in names and (score := score_against(board, number, other)) is not None
            }
            for number, name in names.items()
        }
    is_league = isinstance(plan.format, League)
    common = (
        *(totals.scored, totals.failed, board.finished),
        "bradley-terry" if plan.ranked_by == "wins" else "mean-score",
        *(standings, crosstable, None if is_league else board.distinct.count(totals.scored)),
        *(plan.ranked_by, totals.cut, board.total(Count("repeated")), score_table),
    )
    if is_league:
        anchor = board.roster.anchor
        label = None if anchor is None else board.roster.versions[anchor].label
        return LeagueSummary(*common, label, rows)
    if not (pairs := board.pair_stats):
        return Summary(*common)
    losses, draws, wins = board.tallies[0].outcomes
    if plan.seats == 1:  # on how many seeds it did worse, as well and better
        losses, draws, wins = (board.total(Count(kind, 0)) for kind in MEETINGS)
    by_wins, by_score = pairs.elo(), pairs.score_lead()
    los = by_wins.los if plan.ranked_by == "wins" else by_score.los
    outcomes = wins, draws, losses, pairs.pentanomial
    leads = by_wins.lead, by_wins.error95, los, by_score.lead, by_score.error95
    if not plan.sprt:
        return PairSummary(*common, *outcomes, *leads)
    llr = pairs.llr()
    accepted = verdict(plan.sprt, llr) if pairs.sets_differ else None
    return SprtSummary(*common, *outcomes, *leads, llr, bounds(plan.sprt), accepted)


def _final_rows(board: Scoreboard, final: Final, rows: list[Standing]) -> Iterator[Standing]:
    beaten = baselines_beaten(board, final.baselines)
    for row in rows:
        own = [] if row.withheld else beaten[row.number]
        yield FinalStanding(
            **asdict(replace(row, version=final.versions[row.number])),
            beat=[board.plan.entrants[each].name for each in own],
            is_baseline=row.number in final.baselines,
        )


def score_against(board: Scoreboard, own: int, other: int) -> float | None:
    """The mean score of one entrant, in the whole sets that it played with another."""
    met = board.sets.pairings.get((min(own, other), max(own, other)))
    if not (met and met.scores and board.totals.scores.count):
        return None
    first, second = met.summed_scores(board.totals.scores)
    return _rounded((first if own < other else second) / met.sets, _score_digits(board))


def few_distinct(counter: DistinctGames, games: int) -> str | None:
    if (distinct := counter.count(games)) is None or 2 * distinct >= games:
        return None
    return (
        f"only {distinct:,} of the {games:,} games are distinct, so the intervals may be too"
        " narrow; vary the games, with openings, maps or bots that use chance"
    )


def doubts(board: Scoreboard) -> Iterator[str]:
    """Why the figures say less than they seem to."""
    plan = board.plan
    if doubt := few_distinct(board.distinct, board.scored):
        yield doubt
    if plan.game.has_teams and plan.table_size > 3 and plan.set_size > 1 and not plan.mixes_seats:
        yield "this run began under a release in which some were never mates; play it anew"
    if plan.ranked_by == "score" and board.scored and not board.totals.scores.count:
        yield "no game has ended with scores, so only who came ahead counts"
    pairs = board.pair_stats
    if board.plan.sprt and pairs and not pairs.sets_differ and pairs.sets > 1:
        yield "--sprt gives no verdict, because every set of games went the same way"
    elif pairs and pairs.repeats:
        yield (
            f"the {plan.game.starts:,} openings ran out, and {pairs.repeats:,} sets of games only"
            " repeated earlier ones, so they do not count for the lead; give more openings"
        )


def _has_many_void(tally: Tally) -> bool:
    """If so, its other games may mislead: a bot can make the game fail when it is losing."""
    played = tally.void + sum(tally.outcomes)
    # Two bots that never move make a void game too, which hides nothing.
    has_worked = sum(tally.faults.values()) < played
    return has_worked and tally.void >= max(_FEW_VOID, _MANY_VOID * played)


def rows_of(board: Scoreboard) -> list[Standing]:
    """A row for each version, in the roster's order."""
    if not board.tallies:
        return []
    fit, format = board.fit(), board.plan.format
    ratings, by_score = fit.ratings(), board.plan.ranked_by == "score"
    scores: Sequence[tuple[float | None, float | None]]
    if not board.totals.scores.count:
        scores = [(None, None)] * len(ratings)
    elif by_score and not board.plan.all_meet:
        scores = fit.expected_scores(ratings)
    else:
        scores = [_plain_score(board, fit, number) for number in range(len(ratings))]
    rows = [_row(board, n, ratings[n], *scores[n]) for n in range(len(ratings))]
    # Entrants who play different numbers of games have points that do not compare.
    counts_points = not isinstance(format, Gauntlet | Final | League)

    def merit(number: int) -> tuple[float, ...]:
        row, tally = rows[number], board.tallies[number]
        if row.withheld:
            return (-math.inf,)
        points = tally.half_points if counts_points else 0
        order = (row.mean_score, row.rating, points) if by_score else (points, row.rating)
        return tally.stage, *(-math.inf if each is None else each for each in order)

    ranks: dict[tuple[float, ...], int] = {}
    for place, number in enumerate(sorted(board.roster.current, key=merit, reverse=True), 1):
        rows[number] = replace(rows[number], rank=ranks.setdefault(merit(number), place))
    return rows


def shown_rank(summary: Summary, row: Standing) -> int | None:
    is_new = isinstance(summary, LeagueSummary) and not row.games
    return None if is_new or row.withheld else row.rank or None


def absentees(rows: list[Standing]) -> list[Standing]:
    """One row for each entrant that does not play: its last good version, or else its last."""
    playing = {row.name for row in rows if row.rank}
    good_last = sorted(rows, key=lambda row: row.state != "failed")
    return list({row.name: row for row in good_last if row.name not in playing}.values())


def replaced_anchor(summary: LeagueSummary) -> list[Standing]:
    """The anchor's row, if its entrant's row is that of a later version."""
    shown = {row.number for row in (*summary.standings, *absentees(summary.versions))}
    rows = (row for row in summary.versions if row.number not in shown)
    return [row for row in rows if label_of(row.name, row.version) == summary.anchor]


def public_row(row: Standing, names: Mapping[str, str]) -> Standing:
    """The row as anyone may know it. The words of a fault or a failure may quote its output."""
    fault = row.first_fault and f"{row.first_fault.partition(':')[0]}: {next(iter(row.faults))}"
    return replace(row, name=names[row.name], first_fault=fault, failure=None)


def _plain_score(board: Scoreboard, fit: Fit, number: int) -> tuple[float | None, float | None]:
    """The mean of an entrant's scores, and half its 95% interval."""
    plan, scores, sets = board.plan, board.totals.scores, board.sets.tallies[number].scores
    error = None
    if plan.ranked_by == "score" and len(plan.entrants) > plan.table_size:
        error = fit.error_of_mean_score(number)  # most of its scatter may be that of its rivals
    elif sets and (deviation := sets.deviation_of_mean(scores)) is not None:
        error = t95(sets.count - 1) * deviation
    if plan.seats == 1 and sets:  # The luck of a seed that not all have played would not cancel.
        return scores.value(sets.mean), error
    return board.mean_score(number), error


def _score_digits(board: Scoreboard) -> int:
    return 6 - min(0, math.floor(math.log10(board.totals.scores.width or 1)))


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits) + 0.0  # -0.0 + 0.0 is 0.0


def _row(
    board: Scoreboard, number: int, rating: Rating, score: float | None, score_error: float | None
) -> Standing:
    tally, roster = board.tallies[number], board.roster
    version = roster.versions[number]
    latest = roster.versions[roster.by_name[version.name][-1]]
    losses, draws, wins = tally.outcomes
    games, score_digits = losses + draws + wins, _score_digits(board)
    digits = 2 if board.plan.ranked_by == "wins" else score_digits
    withheld = _has_many_void(tally)
    is_measured = games > 0 and not withheld
    is_rated = is_measured or (number == roster.anchor and not withheld)
    is_timed = tally.think_ms > 0 and tally.timed > 0
    return Standing(
        rank=0,
        name=version.name,
        points=round(board.points(number), 3),
        games=games,
        wins=wins,
        draws=draws,
        losses=losses,
        byes=tally.byes,
        rating=_rounded(rating.value, digits) if is_rated else None,
        error95=round(rating.error95, digits) if is_rated else None,
        faults=dict(tally.faults),
        first_fault=tally.first_fault,
        missed=tally.missed,
        mean_think_ms=round(tally.think_ms / tally.timed, 3) if is_timed else None,
        longest_think_ms=round(tally.longest_ms, 3) if is_timed else None,
        mean_score=_rounded(score, score_digits) if is_measured else None,
        field_error95=round(rating.field_error95, digits) if is_measured else None,
        version=version.version,
        state=version.state,
        number=number,
        added=version.added,
        failed_version=latest.version if latest.state == "failed" else None,
        failure=version.failure,
        held_back=bool(version.held) and version.state == "playing",
        score_error95=_rounded(score_error, score_digits) if is_measured else None,
        void=tally.void,
        repeats=board.total(Count("repeated", number)),
        withheld=withheld,
    )
