"""Finds the person or the entrant that a host has typed."""

from collections.abc import Iterable

from bomber.contest.roster import Roster
from bomber.contest.site.database import SiteDatabase
from bomber.contest.site.people import Person, everyone
from bomber.errors import InputError
from bomber.text import folded


def person_meant(site: SiteDatabase, text: str) -> Person:
    """By name or id, among those who have not left."""
    found = [each for each in everyone(site) if not each.has_left and _is_called(each, text)]
    if not found:
        raise InputError(f"nobody who is enrolled has the name or id {text!r:.200}")
    if len(found) > 1:
        raise _ambiguous(text, found)
    return found[0]


def entrant_meant(site: SiteDatabase, roster: Roster, text: str) -> str:
    """By its name, or by the name or id of one of its people. One that has nobody comes last."""
    found = {
        each.entrant: each
        for each in everyone(site)
        if not each.has_left and (_is_called(each, text) or folded(each.entrant) == folded(text))
    }
    if len(found) > 1:
        raise _ambiguous(text, found.values())
    if not (entrant := next(iter(found), None) or roster.spelling(text)):
        raise InputError(f"no entrant or person has the name or id {text!r:.200}")
    return entrant


def _is_called(person: Person, text: str) -> bool:
    return folded(person.name) == folded(text) or "" != person.id == text.strip()


def _ambiguous(text: str, people: Iterable[Person]) -> InputError:
    each = (f"{one.name} (id {one.id or 'none'}) of {one.entrant}" for one in people)
    return InputError(
        f"{text!r} could be {' or '.join(each)}; give an id or name that only one has"
    )
