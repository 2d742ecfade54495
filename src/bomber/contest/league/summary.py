"""A league's standings, as `--json` prints them and as a file of grades."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import asdict, replace

from bomber.contest.league.ratings import AnchoredRating, ratings_of
from bomber.contest.league.roster import Roster, State
from bomber.contest.league.store import reading
from bomber.contest.stats.public import public_standing
from bomber.contest.stats.ratings import Rating
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import Standing, Summary, standing_of
from bomber.replay.redaction import public_names

_GRADE_COLUMNS = (
    *("rank", "name", "version", "state", "rating", "error95", "field_error95"),
    *("points", "games", "wins", "draws", "losses", "faults", "missed", "failed_version"),
    "held_back",
)


class VersionStanding(Standing, frozen=True):
    """Only the version that an entrant now plays with has a rank above 0."""

    version: int
    state: State
    number: int  # its place among all versions, by which the store's games name it
    added: int  # in seconds since 1970
    field_error95: float | None
    failed_version: int | None  # the entrant's latest, if that came after this one and failed
    failure: str | None
    held_back: bool  # since it cannot run under the league's limits


class LeagueSummary(Summary, frozen=True):
    standings: list[VersionStanding]  # type: ignore[assignment]
    anchor: str | None
    versions: list[VersionStanding]


def read_summary(directory: Path) -> LeagueSummary:
    with reading(directory) as league:
        roster = league.roster()
        board = league.board(roster)
    return summarize(board, roster)


def summarize(board: Scoreboard, roster: Roster) -> LeagueSummary:
    """Its cross table shares the board's records, so use it before another game is added."""
    rows = version_standings(board, roster)
    standings = ranked(rows)
    names = {row.number: row.name for row in standings}
    crosstable = {
        name: {names[other]: met for other, met in board.records[number].items() if other in names}
        for number, name in names.items()
    }
    return LeagueSummary(
        games=board.scored,
        failed=board.failed,
        finished=False,
        rating_model="bradley-terry",
        standings=standings,
        crosstable=crosstable,
        distinct_games=None,
        anchor=None if roster.anchor is None else roster.versions[roster.anchor].label,
        versions=rows,
    )


def version_standings(board: Scoreboard, roster: Roster) -> list[VersionStanding]:
    """In the order in which they were added."""
    ratings = ratings_of(board, roster)
    rows = [_row(board, roster, number, rating) for number, rating in enumerate(ratings)]

    def merit(number: int) -> float:
        return -1e9 if (rating := rows[number].rating) is None else rating

    ranks: dict[float, int] = {}
    for place, number in enumerate(sorted(roster.current, key=merit, reverse=True), 1):
        rows[number] = replace(rows[number], rank=ranks.setdefault(merit(number), place))
    return rows


def ranked(rows: Iterable[VersionStanding]) -> list[VersionStanding]:
    return sorted((row for row in rows if row.rank), key=lambda row: row.rank)


def _row(board: Scoreboard, roster: Roster, number: int, rating: AnchoredRating) -> VersionStanding:
    version = roster.versions[number]
    latest = roster.versions[roster.by_name[version.name][-1]]
    standing = replace(standing_of(board, number, 0, Rating(*rating[:2])), name=version.name)
    if number == roster.anchor:
        standing = replace(standing, rating=0.0, error95=0.0)
    return VersionStanding(
        **asdict(standing),
        version=version.version,
        state=version.state,
        number=number,
        added=version.added,
        field_error95=round(rating.field_error95, 2) if standing.games else None,
        failed_version=latest.version if latest.state == "failed" else None,
        failure=version.failure,
        held_back=bool(version.held) and version.state == "playing",
    )


def absentees(versions: list[VersionStanding]) -> list[VersionStanding]:
    """One row for each entrant that does not play: its last good version, or else its last."""
    playing = {row.name for row in versions if row.rank}
    rows = sorted(versions, key=lambda row: row.state != "failed")
    return list({row.name: row for row in rows if row.name not in playing}.values())


def public_version(row: VersionStanding, names: Mapping[str, str]) -> VersionStanding:
    """As anyone may know it. Why it failed may quote its source or its output."""
    return replace(public_standing(row, names), failure=None)


def grades(summary: LeagueSummary) -> Iterator[Iterable[object]]:
    yield _GRADE_COLUMNS
    names = public_names([row.name for row in summary.versions])
    for row in *summary.standings, *absentees(summary.versions):
        cells = asdict(public_version(row, names))
        cells |= {"rank": (row.games and row.rank) or None, "faults": sum(row.faults.values())}
        yield [cells[column] for column in _GRADE_COLUMNS]
