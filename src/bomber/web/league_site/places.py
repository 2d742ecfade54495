"""Where each upload and practice game is in its queue. All pages share one reading of that."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from bomber.contest.site.database import SiteDatabase, opening_site
from bomber.contest.site.practice import practice_queue
from bomber.contest.site.uploads import upload_queue
from bomber.web.latest import Latest

_Queue = Callable[[SiteDatabase], Iterable[int]]


def upload_place(site: SiteDatabase, number: int) -> int:
    return _place(site, _uploads, number)


def practice_place(site: SiteDatabase, number: int) -> int:
    return _place(site, _practice, number)


def _place(site: SiteDatabase, queue: _Queue, number: int) -> int:
    """From 1. One that has come since the reading is taken for the last."""
    places = _places(site.directory, queue).get()
    return places.get(number, len(places) + 1)


@cache
def _places(directory: Path, queue: _Queue) -> Latest[dict[int, int]]:
    def read() -> dict[int, int]:
        with opening_site(directory) as site:
            return {number: place for place, number in enumerate(queue(site), 1)}

    return Latest(read)


def _uploads(site: SiteDatabase) -> Iterable[int]:
    return (each.number for each in upload_queue(site) if each.state != "waiting")


def _practice(site: SiteDatabase) -> Iterable[int]:
    return (each.number for each in practice_queue(site))
