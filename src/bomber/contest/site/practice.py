"""The unrated games that entrants ask for, and their queue."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import msgspec

from bomber.contest.plan import GameRecord
from bomber.contest.site.database import SiteDatabase
from bomber.contest.store.database import as_json

PRACTICE = "practice"  # the league's folder, with its own `replays` and `logs`

_TURNS_SECONDS = 600  # for which a game that is over still counts as its entrant's turn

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
    """Those that are not over. Entrants take turns, so one who asks for many holds up nobody."""
    query = "SELECT * FROM practice WHERE state IN ('queued', 'playing') ORDER BY number"
    waiting = list(map(_practice, site.execute(query)))
    if not waiting:
        return []
    since = waiting[0].asked - _TURNS_SECONDS
    query = "SELECT entrant FROM practice WHERE asked > ? AND state IN ('done', 'failed')"
    turns = Counter(entrant for (entrant,) in site.execute(query, (since,)))
    placed = []
    for each in waiting:
        placed.append((each.state != "playing", turns[each.entrant], each))
        turns[each.entrant] += 1
    return [each for *_, each in sorted(placed, key=lambda each: each[:2])]


def _practice(row: Sequence[Any]) -> Practice:
    number, entrant, rivals, asked, state, game, error = row
    record = msgspec.json.decode(game, type=GameRecord) if game else None
    return Practice(
        number, entrant, tuple(msgspec.json.decode(rivals)), asked, state, record, error
    )
