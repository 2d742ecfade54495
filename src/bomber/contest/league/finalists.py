"""Who plays in a league's final, and with which version."""

from collections.abc import Callable, Iterator
from math import inf
from time import time
from typing import NamedTuple

from bomber.contest.league.settings import why_unsuited
from bomber.contest.roster import Roster
from bomber.contest.site.database import SiteDatabase, has_site, opening_site
from bomber.contest.site.deadlines import deadline_of, shown_time
from bomber.contest.site.people import Person, everyone
from bomber.contest.site.uploads import upload_queue
from bomber.contest.store.league import LeagueStore
from bomber.errors import InputError
from bomber.text import printable


class Finalists(NamedTuple):
    roster: Roster
    playing: list[int]  # the numbers of their versions, baselines too
    absent: dict[str, str]  # why each other entrant does not play
    people: list[Person]


def finalists_of(league: LeagueStore, say: Callable[[str], None]) -> Finalists:
    if not has_site(league.directory):
        return _chosen(league, league.roster(), {}, {}, [], say)
    with opening_site(league.directory) as site:
        _check_queue(site)  # first, so that the roster has the version of each finished upload
        roster, people = league.roster(), everyone(site)
        names = {*roster.by_name, *(person.entrant for person in people)}
        deadlines = {name: end for name in names if (end := deadline_of(site, name)) is not None}
        arrivals = dict(site.execute("SELECT number, arrived FROM uploads"))
    if (last := max(deadlines.values(), default=0)) > time():
        say(f"warning: hand-ins are open until {shown_time(last)}, and this final takes no more")
    return _chosen(league, roster, deadlines, arrivals, people, say)


def _check_queue(site: SiteDatabase) -> None:
    def is_in_time(entrant: str, arrived: float) -> bool:
        return (deadline := deadline_of(site, entrant)) is None or arrived <= deadline

    due = [each.entrant for each in upload_queue(site) if is_in_time(each.entrant, each.arrived)]
    if names := list(dict.fromkeys(due)):
        shown = ", ".join(names[:10]) + (f" and {len(names) - 10} more" if names[10:] else "")
        raise InputError(
            printable(f"uploads that arrived in time are not yet built and checked: {shown}")
            + "; `bomber league serve` or `bomber league run` finishes them"
        )


def _chosen(
    league: LeagueStore,
    roster: Roster,
    deadlines: dict[str, float],
    arrivals: dict[int, float],
    people: list[Person],
    say: Callable[[str], None],
) -> Finalists:
    def arrival(number: int) -> float:
        version = roster.versions[number]
        return arrivals.get(version.upload or 0, version.added or 0)

    def newest_first(numbers: list[int]) -> Iterator[int]:
        while numbers:
            # Only an upload's time is finer than a second.
            last = max(numbers, key=lambda each: (int(arrival(each)), each))
            if roster.versions[last].upload:
                last = max(numbers, key=lambda each: (arrival(each), each))
            numbers.remove(last)
            yield last

    playing, absent = list[int](), dict[str, str]()
    for name, numbers in roster.by_name.items():
        good = [each for each in numbers if roster.versions[each].bot]
        if good and set(good).isdisjoint(roster.current):
            absent[name] = "retired"
            continue
        absent[name] = "no good version before the deadline" if good else "no good version"
        deadline = inf if roster.is_baseline(name) else deadlines.get(name, inf)
        for number in newest_first([each for each in good if arrival(each) <= deadline]):
            version = roster.versions[number]
            if not (why := version.held or why_unsuited(league.bot(version), league.plan)):
                playing.append(number)
                del absent[name]
                break
            absent[name] = "held back"
            say(printable(f"warning: {version.label} is held back, and does not play: {why}"))
    return Finalists(roster, playing, absent, people)
