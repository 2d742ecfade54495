"""What an entrant may ask of the league just now: a hand-in, or a practice game."""

import math
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from bomber.contest.roster import Roster
from bomber.contest.site.database import SiteDatabase
from bomber.contest.site.deadlines import deadline_of, shown_time
from bomber.contest.site.practice import ask_for_game
from bomber.web.league_site.access import RefusedError

UPLOAD_BYTES = 64 << 20
UPLOADS_AN_HOUR = 30  # of an entrant, like the next two
STORED_BYTES = 2 << 30
GAMES_AN_HOUR = 30
SPARE_BYTES = 256 << 20  # of the disk, which uploads leave for results

_HOUR = 3600


def check_may_hand_in(
    site: SiteDatabase, roster: Roster, entrant: str, size: int, now: float
) -> None:
    if (deadline := deadline_of(site, entrant)) and now > deadline:
        raise RefusedError(403, f"The deadline has passed: it was {shown_time(deadline)}.")
    if roster.is_retired(entrant):
        raise RefusedError(403, f"{entrant} is retired; only the host can bring it back.")
    check_size(size)
    query = "SELECT arrived FROM uploads WHERE entrant = ? ORDER BY number DESC LIMIT ?"
    latest = [arrived for (arrived,) in site.execute(query, (entrant, UPLOADS_AN_HOUR))]
    _check_rate(latest, UPLOADS_AN_HOUR, "hand-ins", now)
    query = "SELECT total(size) FROM (SELECT DISTINCT path, size FROM uploads WHERE entrant = ?)"
    if size and site.execute(query, (entrant,)).fetchone()[0] + size > STORED_BYTES:
        raise RefusedError(
            413, f"Your hand-ins would pass the limit of {STORED_BYTES >> 30} GB in all."
        )
    check_room(site.directory, size)


def check_room(directory: Path, size: int) -> None:
    if shutil.disk_usage(directory).free < size + SPARE_BYTES:
        raise full_disk()


def check_size(size: int) -> None:
    if size > UPLOAD_BYTES:
        raise RefusedError(413, f"It is larger than the limit of {UPLOAD_BYTES >> 20} MB.")


def full_disk() -> RefusedError:
    return RefusedError(507, "The server's disk is full, so nothing was handed in. Tell the host.")


def ask_for_practice(
    site: SiteDatabase, roster: Roster, seats: int, entrant: str, rivals: Sequence[str]
) -> int:
    """One rival takes all the other seats."""
    rivals = [*rivals] * (seats - 1) if len(rivals) == 1 else rivals
    if len(rivals) != seats - 1:
        raise RefusedError(422, f"Name one rival, or one for each of the {seats - 1} other seats.")
    playing = {roster.versions[each].name for each in roster.playing}
    for name in entrant, *rivals:
        if roster.spelling(name) not in playing:
            raise RefusedError(422, f"{name:.200} has no version that plays.")
    with site.transaction():
        now = time.time()
        _check_rate(_last_asked(site, entrant), GAMES_AN_HOUR, "practice games", now)
        return ask_for_game(site, entrant, [roster.spelling(name) or "" for name in rivals], now)


def games_left(site: SiteDatabase, entrant: str) -> int:
    since = time.time() - _HOUR
    return GAMES_AN_HOUR - sum(asked > since for asked in _last_asked(site, entrant))


def _last_asked(site: SiteDatabase, entrant: str) -> list[float]:
    query = "SELECT asked FROM practice WHERE entrant = ? ORDER BY number DESC LIMIT ?"
    return [asked for (asked,) in site.execute(query, (entrant, GAMES_AN_HOUR))]


def _check_rate(latest: Sequence[float], limit: int, what: str, now: float) -> None:
    if len(latest) >= limit and (seconds := min(latest) + _HOUR - now) > 0:
        why = f"The limit is {limit} {what} an hour; try again in {math.ceil(seconds / 60)} min."
        raise RefusedError(429, why)
