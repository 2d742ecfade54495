"""Who plays in a league's final, and with which version."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from time import time
from typing import NamedTuple

from msgspec.structs import replace

from bomber.contest.league.settings import why_unsuited
from bomber.contest.roster import Roster
from bomber.contest.site.database import SiteDatabase, has_site, opening_site
from bomber.contest.site.deadlines import deadline_of, shown_time
from bomber.contest.site.people import Person, everyone
from bomber.contest.site.uploads import Upload, upload_queue
from bomber.contest.store.league import LeagueStore
from bomber.entries.limits_trial import why_unable_to_play
from bomber.errors import GameError, InputError
from bomber.replay.host_paths import without_paths
from bomber.text import folded, printable


class Finalists(NamedTuple):
    roster: Roster
    playing: list[int]  # the numbers of their versions, baselines too
    notes: dict[str, list[str]]  # by entrant: why it does not play, or not with its last version
    people: list[Person]


def finalists_of(
    league: LeagueStore,
    skips_waiting: bool,
    verify: Callable[[int], None],
    say: Callable[[str], None],
) -> Finalists:
    """Call it at the league's game. `verify` checks a version's files before that is tried."""
    if not has_site(league.directory):
        return _warned(_chosen(league, league.roster(), {}, {}, [], verify), say)
    with opening_site(league.directory) as site:
        # First, so that the roster has the version of each finished upload.
        waiting = _waiting_in_time(site, skips_waiting)
        roster, people = league.roster(), everyone(site)
        names = {*roster.by_name, *(person.entrant for person in people)}
        deadlines = {name: end for name in names if (end := deadline_of(site, name)) is not None}
        arrivals = dict(site.execute("SELECT number, arrived FROM uploads"))
    if (last := max(deadlines.values(), default=0)) > time():
        say(f"warning: hand-ins are open until {shown_time(last)}, and this final takes no more")
    finalists = _chosen(league, roster, deadlines, arrivals, people, verify)
    for name in waiting:
        notes = finalists.notes.setdefault(roster.spelling(name) or name, [])
        notes.append("an upload that arrived in time could not be built or checked")
    return _warned(finalists, say)


def _waiting_in_time(site: SiteDatabase, skips_waiting: bool) -> list[str]:
    """The entrants whose uploads are left out. InputError says that some must be finished."""

    def is_in_time(upload: Upload) -> bool:
        return (deadline := deadline_of(site, upload.entrant)) is None or upload.arrived <= deadline

    due = list(filter(is_in_time, upload_queue(site)))
    if unfinished := [each for each in due if not (skips_waiting and each.state == "waiting")]:
        names = list(dict.fromkeys(each.entrant for each in unfinished))
        why = f"uploads that arrived in time are not yet built and checked: {_listed(names)}"
        advice = "`bomber league serve` or `bomber league run` finishes them"
        if stuck := next((each for each in unfinished if each.state == "waiting"), None):
            advice += f". That of {stuck.entrant} says: {stuck.log.strip()}"
            advice += " If that cannot be mended, give --skip-waiting"
        raise InputError(printable(f"{why}; {advice}"))
    return list(dict.fromkeys(each.entrant for each in due))


def _listed(names: list[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if names[10:] else "")


def _warned(finalists: Finalists, say: Callable[[str], None]) -> Finalists:
    roster = finalists.roster
    names = [roster.versions[each].name for each in finalists.playing]
    for name, notes in finalists.notes.items():
        if notes != ["retired"]:
            say(printable(f"warning: {name}: {'; '.join(notes)}"))
    known = set(map(folded, (*roster.by_name, *finalists.notes)))
    enrolled = dict.fromkeys(each.entrant for each in finalists.people if not each.has_left)
    if absent := [name for name in enrolled if folded(name) not in known]:
        say(printable(f"warning: nothing handed in: {_listed(absent)}"))
    if not any(map(roster.is_baseline, names)):
        say("warning: no baseline plays; `league add --baseline` makes one")
    return finalists


def _chosen(
    league: LeagueStore,
    roster: Roster,
    deadlines: dict[str, float],
    arrivals: dict[int, float],
    people: list[Person],
    verify: Callable[[int], None],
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

    def why_unfit(number: int) -> str | None:
        """Only a version that plays now is known to run under today's game and limits."""
        version, plan = roster.versions[number], league.plan
        bot, is_known = league.bot(version), number in roster.playing
        if (why := why_unsuited(bot, plan)) or is_known or not bot.program:
            return why
        verify(number)
        counts_lateness = bool(version.held) or league.format.revision > 1
        private = replace(plan, entrants=(bot,)).private_paths(league.directory)
        with suppress(GameError):
            return why_unable_to_play(bot, plan.sample_spec(), private, counts_lateness)
        return version.held

    playing, notes = list[int](), dict[str, list[str]]()
    enrolled = {folded(person.entrant) for person in people if not person.has_left}
    for name, numbers in roster.by_name.items():
        good = [each for each in numbers if roster.versions[each].bot]
        if roster.is_retired(name):
            notes[name] = ["retired"]
            continue
        if people and not (folded(name) in enrolled or roster.is_baseline(name)):
            notes[name] = ["nobody is enrolled for it, so it does not play"]
            continue
        deadline = inf if roster.is_baseline(name) else deadlines.get(name, inf)
        in_time, own = [each for each in good if arrival(each) <= deadline], []
        if not in_time:
            own.append("no good version before the deadline" if good else "no good version")
        elif good[-1] not in in_time:
            own.append(f"version {roster.versions[good[-1]].version} came after the deadline")
        for number in newest_first(in_time):
            if not (why := why_unfit(number)):
                playing.append(number)
                break
            why = without_paths(why.partition("\n")[0], league.directory)
            own.append(f"version {roster.versions[number].version} is held back ({why})")
        notes |= {name: own} if own else {}
    return Finalists(roster, playing, notes, people)
