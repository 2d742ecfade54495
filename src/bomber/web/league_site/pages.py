"""What the entrant's page and the host's page are sent. Times are in seconds since 1970."""

import shutil
import time
from collections import defaultdict
from typing import Literal

import msgspec

from bomber.contest.roster import Roster
from bomber.contest.site import practice, uploads
from bomber.contest.site.database import SiteDatabase
from bomber.contest.site.deadlines import common_deadline, deadline_of, extensions
from bomber.contest.site.people import everyone
from bomber.contest.stats.summary import Standing, public_row
from bomber.entries.files import LITTER, MADE_FOLDERS, MOST_FILES
from bomber.replay.host_paths import without_paths
from bomber.web.league_site.access import RefusedError
from bomber.web.league_site.places import practice_place, upload_place
from bomber.web.league_site.requests import UPLOAD_BYTES, check_may_hand_in, games_left
from bomber.web.league_site.views import EntrantView, HostView, View
from bomber.web.overview import ListedGame

_LISTED = 50  # uploads, or practice games
_SHOWN = 300  # characters of a failure in the host's list


class ListedUpload(msgspec.Struct):
    number: int
    entrant: str
    person: str
    arrived: float
    name: str
    size: int
    state: uploads.State
    version: int | None
    place: int | None  # in the queue, from 1
    log: str | None  # only if this upload alone was asked for


class ListedPractice(msgspec.Struct):
    number: int
    rivals: tuple[str, ...]
    asked: float
    state: practice.State
    place: int | None
    game: ListedGame | None
    error: str | None


class Opponent(msgspec.Struct):
    name: str
    is_baseline: bool


class Own(msgspec.Struct):
    entrant: str
    team: list[str]  # the names of its people
    versions: list[int]  # their numbers in the league
    playing: Standing | None  # its last good version
    held: str | None  # why that is held back
    closed: str | None  # why it cannot hand in just now
    most_bytes: int  # of an upload, like the next
    most_files: int
    litter: str  # the pattern of names that it leaves out
    made_folders: dict[str, list[str]]  # and the folders
    uploads: list[ListedUpload]  # the newest first, like the next
    practice: list[ListedPractice]
    games_left: int  # to ask for, this hour


class Me(msgspec.Struct):
    role: Literal["visitor", "entrant", "host"]
    name: str | None
    now: float
    deadline: float | None  # with its extension
    own: Own | None


class EntrantRow(msgspec.Struct, omit_defaults=True):
    """It is short, since there may be thousands."""

    name: str
    people: list[tuple[int, str, str]]  # the number, name and id of each
    is_baseline: bool = False
    is_retired: bool = False
    is_queued: bool = False  # whether it has an upload that is not finished
    playing: tuple[int, int] | None = None  # its last good version, and its number in the league
    failed: tuple[int, int, str] | None = None  # its last version, if that failed, and why
    held: str | None = None  # why it is held back
    extension: float | None = None


class HostPage(msgspec.Struct):
    entrants: list[EntrantRow]  # those who are enrolled, and those who have a version
    deadline: float | None
    void: int  # games
    uploads: list[ListedUpload]  # the start of the queue
    queued_uploads: int
    queued_practice: int
    disk_free: int  # bytes
    disk_size: int
    trouble: str | None  # of the run


def me(view: View, site: SiteDatabase) -> Me:
    now = time.time()
    if not isinstance(view, EntrantView):
        role: Literal["visitor", "host"] = "host" if isinstance(view, HostView) else "visitor"
        return Me(role, None, now, common_deadline(site), None)
    entrant, closed = view.person.entrant, None
    _, rows, board = view.whole.reading()
    roster = board.roster
    playing = _last_good(roster, roster.numbers_named(entrant))
    held = None if playing is None else roster.versions[playing].held
    try:
        check_may_hand_in(site, view.roster, entrant, 0, now)
    except RefusedError as refusal:
        closed = str(refusal)
    query = "SELECT name FROM people WHERE entrant = ? AND NOT has_left"
    own = Own(
        entrant,
        [name for (name,) in site.execute(query, (entrant,))],
        view.own_versions,
        None if playing is None else public_row(rows[playing], roster.public_labels),
        without_paths(held, site.directory) if held else None,
        closed,
        UPLOAD_BYTES,
        MOST_FILES,
        LITTER,
        MADE_FOLDERS,
        listed_uploads(site, uploads.uploads_of(site, entrant, _LISTED)),
        listed_practice(view, site, practice.practice_of(site, entrant, _LISTED)),
        games_left(site, entrant),
    )
    return Me("entrant", view.person.name, now, deadline_of(site, entrant), own)


def opponents(view: View) -> list[Opponent]:
    """The baselines first."""
    if view.whole.plan.seats == 1:
        return []
    roster = view.roster
    playing = (roster.versions[each] for each in roster.current if not roster.versions[each].held)
    found = [Opponent(each.name, each.is_baseline) for each in playing]
    return sorted(found, key=lambda each: (not each.is_baseline, each.name.casefold()))


def listed_uploads(
    site: SiteDatabase, chosen: list[uploads.Upload], with_log: bool = False
) -> list[ListedUpload]:
    return [
        ListedUpload(
            *(each.number, each.entrant, each.person, each.arrived, each.name, each.size),
            *(each.state, each.version),
            upload_place(site, each.number) if each.state in ("queued", "building") else None,
            each.log if with_log else None,
        )
        for each in chosen
    ]


def listed_practice(
    view: View, site: SiteDatabase, chosen: list[practice.Practice]
) -> list[ListedPractice]:
    return [
        ListedPractice(
            *(each.number, each.rivals, each.asked, each.state),
            practice_place(site, each.number) if each.state in ("queued", "playing") else None,
            view.listed(each.game) if each.game else None,
            each.error,
        )
        for each in chosen
    ]


def host_page(view: View, site: SiteDatabase) -> HostPage:
    overview, _, board = view.whole.reading()
    roster, until, teams = board.roster, extensions(site), defaultdict(list)
    for person in everyone(site):
        if not person.has_left:
            teams[person.entrant].append((person.number, person.name, person.id))
    queue, disk = uploads.upload_queue(site), shutil.disk_usage(site.directory)
    queued, entrants = {each.entrant for each in queue}, []
    for name in sorted({*teams, *roster.by_name}, key=str.casefold):
        row = EntrantRow(name, teams[name], is_queued=name in queued, extension=until.get(name))
        numbers = roster.by_name.get(name, [])
        if (number := _last_good(roster, numbers)) is not None:
            good = roster.versions[number]
            row.playing, row.held = (good.version, number), good.held
            row.is_baseline, row.is_retired = good.is_baseline, good.state == "retired"
        if numbers and not (last := roster.versions[numbers[-1]]).bot:
            row.failed = last.version, numbers[-1], (last.failure or "")[:_SHOWN]
        entrants.append(row)
    trouble = site.setting("trouble")
    return HostPage(
        *(entrants, common_deadline(site), overview.summary.failed),
        *(listed_uploads(site, queue[:_LISTED]), len(queue), len(practice.practice_queue(site))),
        *(disk.free, disk.total, str(trouble) if trouble else None),
    )


def _last_good(roster: Roster, numbers: list[int]) -> int | None:
    """Of one entrant's versions: the one that plays, or else the last that was built."""
    good = [each for each in numbers if roster.versions[each].bot]
    playing = [each for each in good if roster.versions[each].state == "playing"]
    return max(playing or good, default=None)
