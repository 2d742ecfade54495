"""The unrated games that entrants ask for, and their queue."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import msgspec

from bomber.contest.plan import GameRecord
from bomber.contest.site.database import SiteDatabase
from bomber.contest.site.turns import TURN_SECONDS, in_turns
from bomber.contest.store.database import as_json

PRACTICE = "practice"  # the league's folder, with its own `replays` and `logs`

State = Literal["queued", "playing", "done", "failed"]


class Practice(NamedTuple):
    number: int
    entrant: str  # who asked
    rivals: tuple[str, ...]  # one for each other seat
    asked: float
    state: State
    # Its fixture has this number, and the roster's versions. Its replay is from the league's
    # directory, and its log is in PRACTICE, named as a rated game's is.
    game: GameRecord | None
    error: str | None  # why it could not be played; fit for anyone to read


def ask_for_game(site: SiteDatabase, entrant: str, rivals: Sequence[str], now: float) -> int:
    query = "INSERT INTO practice VALUES (NULL, ?, ?, ?, 'queued', NULL, NULL)"
    return site.execute(query, (entrant, as_json(rivals), now)).lastrowid or 0


def note_game(
    site: SiteDatabase,
    number: int,
    state: State,
    game: GameRecord | None = None,
    error: str | None = None,
) -> None:
    query = "UPDATE practice SET (state, game, error) = (?, ?, ?) WHERE number = ?"
    site.execute(query, (state, game and as_json(game), error, number))


def practice_game(site: SiteDatabase, number: int) -> Practice | None:
    rows = site.execute("SELECT * FROM practice WHERE number = ?", (number,))
    return next(map(_practice, rows), None)


def practice_of(site: SiteDatabase, entrant: str, limit: int) -> list[Practice]:
    """The newest first."""
    query = "SELECT * FROM practice WHERE entrant = ? ORDER BY number DESC LIMIT ?"
    return list(map(_practice, site.execute(query, (entrant, limit))))


def asked_before(site: SiteDatabase, practice: Practice) -> int:
    """How many games its entrant had asked for before this one."""
    query = "SELECT count(*) FROM practice WHERE entrant = ? AND number < ?"
    return int(site.execute(query, (practice.entrant, practice.number)).fetchone()[0])


def practice_queue(site: SiteDatabase) -> list[Practice]:
    """Those that are not over, in their order."""
    query = "SELECT * FROM practice WHERE state IN ('queued', 'playing') ORDER BY number"
    waiting = list(map(_practice, site.execute(query)))
    if not waiting:
        return []
    query = "SELECT entrant FROM practice WHERE asked > ? AND state IN ('done', 'failed')"
    served = site.execute(query, (waiting[0].asked - TURN_SECONDS,))
    return in_turns(waiting, (entrant for (entrant,) in served), "playing")


def _practice(row: Sequence[Any]) -> Practice:
    number, entrant, rivals, asked, state, game, error = row
    record = msgspec.json.decode(game, type=GameRecord) if game else None
    return Practice(
        number, entrant, tuple(msgspec.json.decode(rivals)), asked, state, record, error
    )
