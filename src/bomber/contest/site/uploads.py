"""The hand-ins that have come through the site, and the queue in which they wait for a build."""

from pathlib import Path
from typing import Literal, NamedTuple

from bomber.contest.site.database import SiteDatabase
from bomber.contest.site.turns import TURN_SECONDS, in_turns

UPLOADS = "uploads"  # the league's folder, with a folder for each

# One that is `waiting` met a failure of a registry, the game or the host, and is tried again.
State = Literal["queued", "building", "waiting", "in", "failed"]

_UNFINISHED = "state IN ('queued', 'building', 'waiting')"


class Upload(NamedTuple):
    number: int
    entrant: str
    person: str  # the name of who sent it
    arrived: float  # when its last byte did
    name: str  # to show
    path: str  # of a file or a folder, from the league's directory
    size: int
    state: State
    version: int | None  # of its entrant, once it is finished
    log: str  # as far as it has come; fit for its entrant to read

    def source(self, directory: Path) -> Path:
        return directory / self.path


def add_upload(
    site: SiteDatabase, entrant: str, person: str, arrived: float, name: str, path: str, size: int
) -> int:
    """Its files must be on the disk already. To go back, give an earlier upload's `path`."""
    query = "INSERT INTO uploads VALUES (NULL, ?, ?, ?, ?, ?, ?, 'queued', NULL, '')"
    return site.execute(query, (entrant, person, arrived, name, path, size)).lastrowid or 0


def note_progress(
    site: SiteDatabase, number: int, state: State, log: str, version: int | None = None
) -> None:
    query = "UPDATE uploads SET (state, log, version) = (?, ?, ?) WHERE number = ?"
    site.execute(query, (state, log, version, number))


def upload_of(site: SiteDatabase, number: int) -> Upload | None:
    rows = site.execute("SELECT * FROM uploads WHERE number = ?", (number,))
    return next((Upload(*row) for row in rows), None)


def uploads_of(site: SiteDatabase, entrant: str, limit: int) -> list[Upload]:
    """The newest first, without their logs, which may be long."""
    columns = ", ".join(Upload._fields[:-1])
    query = f"SELECT {columns}, '' FROM uploads WHERE entrant = ? ORDER BY number DESC LIMIT ?"
    return [Upload(*row) for row in site.execute(query, (entrant, limit))]


def upload_queue(site: SiteDatabase) -> list[Upload]:
    """Those that are not finished, in their order: each entrant's first, then each one's second."""
    rows = site.execute(f"SELECT * FROM uploads WHERE {_UNFINISHED} ORDER BY arrived, number")
    if not (waiting := [Upload(*row) for row in rows]):
        return []
    query = "SELECT entrant FROM uploads WHERE arrived > ? AND state IN ('in', 'failed')"
    served = site.execute(query, (waiting[0].arrived - TURN_SECONDS,))
    return in_turns(waiting, (entrant for (entrant,) in served), "building")
