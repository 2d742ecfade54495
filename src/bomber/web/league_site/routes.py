"""Every address of a league's site. Each of its own first asks access.py."""

import time
from collections.abc import Callable
from typing import Annotated

import msgspec
from tornado.routing import URLSpec

from bomber.contest.plan import GameRecord
from bomber.contest.site.database import SiteDatabase
from bomber.contest.site.deadlines import extend, set_deadline
from bomber.contest.site.people import everyone, link_of, renew_token
from bomber.contest.site.practice import PRACTICE, Practice, practice_game
from bomber.contest.site.uploads import Upload, add_upload, upload_of
from bomber.contest.store.opening import editing_league
from bomber.web.http.server import NUMBER, stored_routes
from bomber.web.http.threads import Kind
from bomber.web.league_site import pages, welcome
from bomber.web.league_site.access import as_entrant, as_host, as_owner, signed_in
from bomber.web.league_site.hand_in import HandIn
from bomber.web.league_site.handlers import Answer, Download, SignIn
from bomber.web.league_site.requests import ask_for_practice, check_may_hand_in
from bomber.web.league_site.views import View

_Time = Annotated[float, msgspec.Meta(ge=0, le=2**35)]


class _Rivals(msgspec.Struct):
    rivals: list[str]


class _Deadline(msgspec.Struct):
    time: _Time | None
    entrant: str | None = None  # whose extension it is; None sets the deadline of all


def routes() -> list[URLSpec]:
    upload, practice, game = (f"{kind}/{NUMBER}" for kind in ("uploads", "practice", "games"))
    return [
        *stored_routes(),
        URLSpec("/api/sign-(in|out)", SignIn),
        _get("overview", lambda view, _: view.sent_overview(), "instant"),
        _get("me", pages.me, "instant"),
        _get("welcome", welcome.welcome),
        _read(f"starters/{NUMBER}", welcome.starter),
        _get("opponents", lambda view, _: pages.opponents(view)),
        _read(f"{game}/replay", lambda view, _, n: _replay(view, _rated(view, n), "game")),
        _read(f"{game}/log", lambda view, _, n: view.log_file(_rated(view, n))),
        # An entrant's.
        URLSpec("//?hand-in", HandIn, {"under_way": {}}),  # `URL/hand-in`, if URL ends in a slash
        _get(upload, lambda view, site, n: _listed_upload(site, _upload(view, site, n))),
        _get(f"{upload}/file", _upload_file),
        _post(f"{upload}/again", _go_back),
        _post("practice", _ask),
        _get(f"{practice}/state", lambda view, site, n: _listed_practice(view, site, n)),
        _read(practice, lambda view, *of: view.recording_of(_played(view, *of)).snapshot()),
        _read(
            f"{practice}/chunks/{NUMBER}",
            lambda view, site, n, chunk: view.recording_of(_played(view, site, n)).chunk(chunk),
        ),
        _get(
            f"{practice}/analysis/{NUMBER}",
            lambda view, site, n, turn: view.recording_of(_played(view, site, n)).evaluation(turn),
            "analysis",
        ),
        _read(f"{practice}/replay", lambda view, *of: _replay(view, _played(view, *of), PRACTICE)),
        _read(f"{practice}/log", lambda view, *of: view.log_file(_played(view, *of), PRACTICE)),
        # The host's.
        _get("host", _for_host(pages.host_page)),
        _post("host/deadline", _for_host(_set_deadline)),
        _post("host/retire", _for_host(_retire)),
        _post(f"host/people/{NUMBER}/renew", _for_host(_renew)),
    ]


def _get(path: str, work: Callable[..., object], kind: Kind = "page") -> URLSpec:
    return URLSpec(f"/api/{path}", Answer, {"method": "GET", "work": work, "kind": kind})


def _read(path: str, work: Callable[..., object]) -> URLSpec:
    """For what reads a replay or a log, which may be long."""
    return _get(path, work, "replay")


def _post(path: str, work: Callable[..., object]) -> URLSpec:
    return URLSpec(f"/api/{path}", Answer, {"method": "POST", "work": work, "kind": "write"})


def _for_host(work: Callable[..., object]) -> Callable[..., object]:
    def guarded(view: View, *arguments: object) -> object:
        as_host(view)
        return work(view, *arguments)

    return guarded


def _rated(view: View, number: int) -> GameRecord:
    signed_in(view)
    return view.whole.game_of(number)


def _replay(view: View, game: GameRecord, kind: str) -> Download:
    return Download(f"{kind}-{game.fixture.number}.jsonl.gz", view.replay_file(game))


def _upload(view: View, site: SiteDatabase, number: int) -> Upload:
    upload = upload_of(site, number)
    as_owner(view, upload.entrant if upload else None)
    assert upload
    return upload


def _listed_upload(site: SiteDatabase, upload: Upload) -> pages.ListedUpload:
    return pages.listed_uploads(site, [upload], with_log=True)[0]


def _upload_file(view: View, site: SiteDatabase, number: int) -> Download:
    upload = _upload(view, site, number)
    if not (path := upload.source(site.directory)).is_file():
        raise LookupError("its file is gone")
    return Download(upload.name, path)


def _go_back(view: View, site: SiteDatabase, number: int, body: bytes) -> pages.ListedUpload:
    person, old = as_entrant(view), _upload(view, site, number)
    roster, now = view.roster, time.time()
    with site.transaction():
        check_may_hand_in(site, roster, person.entrant, 0, now)
        new = add_upload(site, person.entrant, person.name, now, old.name, old.path, old.size)
    return _listed_upload(site, _upload(view, site, new))


def _practice(view: View, site: SiteDatabase, number: int) -> Practice:
    asked = practice_game(site, number)
    as_owner(view, asked.entrant if asked else None)
    assert asked
    return asked


def _listed_practice(view: View, site: SiteDatabase, number: int) -> pages.ListedPractice:
    return pages.listed_practice(view, site, [_practice(view, site, number)])[0]


def _played(view: View, site: SiteDatabase, number: int) -> GameRecord:
    if not (game := _practice(view, site, number).game):
        raise LookupError("that game has not been played")
    return game


def _ask(view: View, site: SiteDatabase, body: bytes) -> pages.ListedPractice:
    person = as_entrant(view)
    rivals = msgspec.json.decode(body, type=_Rivals).rivals
    number = ask_for_practice(site, view.roster, view.whole.plan.seats, person.entrant, rivals)
    return _listed_practice(view, site, number)


def _set_deadline(view: View, site: SiteDatabase, body: bytes) -> None:
    asked = msgspec.json.decode(body, type=_Deadline)
    if asked.entrant is None:
        set_deadline(site, asked.time)
        return
    known = {person.entrant for person in everyone(site)}
    if asked.entrant not in known | view.roster.by_name.keys():
        raise LookupError("there is no such entrant")
    with site.transaction():
        extend(site, asked.entrant, asked.time)


def _retire(view: View, site: SiteDatabase, body: bytes) -> bool:
    with editing_league(site.directory) as league:
        return league.retire(msgspec.json.decode(body, type=str))


def _renew(view: View, site: SiteDatabase, number: int, body: bytes) -> str:
    for person in everyone(site):
        if person.number == number and not person.has_left:
            return link_of(site, renew_token(site, person))
    raise LookupError("there is no such person")
