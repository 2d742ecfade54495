"""What becomes of an entrant's hand-ins when all its people move, as when a team is renamed."""

from collections.abc import Iterator, Sequence
from math import inf

from bomber.contest.roster import Roster
from bomber.contest.site.database import SiteDatabase
from bomber.contest.site.deadlines import deadline_of, extend, extensions
from bomber.contest.site.people import Person
from bomber.contest.site.uploads import Upload, add_upload, uploads_of
from bomber.errors import InputError
from bomber.text import folded

_ALL = -1  # as a limit of SQLite's


class Moves:
    """From the people `before` a new class list to those `after` it."""

    def __init__(
        self, site: SiteDatabase, roster: Roster, before: Sequence[Person], after: Sequence[Person]
    ) -> None:
        self._site, self._roster = site, roster
        self._had, self._has = _by_entrant(before), _by_entrant(after)
        self._entrant_of = {each.number: each.entrant for each in after if not each.has_left}
        self._taken_over = {
            people[0].entrant for people in self._has.values() if self._take_over(people)
        }

    def check_none_is_taken_over(self) -> None:
        """Catches teams that were numbered anew, which would be graded by each other's bots."""
        for people in self._has.values():
            if (name := people[0].entrant) in self._taken_over:
                raise InputError(
                    f"{name} would keep none of its people, and {people[0].name} would get what"
                    " they handed in, so nothing is changed. Give the team a name that none has"
                    " had, or give --force"
                )

    def take_hand_ins_along(self) -> Iterator[str]:
        """Yields a note for each entrant that is left with nobody."""
        left = sorted(
            (people[0].entrant, self._heir(people))
            for key, people in self._had.items()
            if key not in self._has
        )
        for name, heir in left:
            if heir and self._hand_in_again(name, heir):
                yield f"note: what {name} handed in counts for {heir} now, once it is built again"
            if self._roster.spelling(name) and not self._roster.is_retired(name):
                rest = "It plays in no final, but in the league until retired"
                yield f"note: {name} has nobody now. {rest}"

    def _take_over(self, people: Sequence[Person]) -> bool:
        """Whether their entrant's hand-ins are all those of others, who left it now or earlier."""
        name = people[0].entrant
        if earlier := {each.number for each in self._had.get(folded(name), ())}:
            return earlier.isdisjoint(each.number for each in people) and self._has_handed_in(name)
        senders = {folded(each.person) for each in self._usable_uploads(name)}
        return bool(senders) and senders.isdisjoint(folded(each.name) for each in people)

    def _heir(self, people: Sequence[Person]) -> str | None:
        """The entrant to which they all go, unless others have handed in there."""
        found = {self._entrant_of.get(each.number, "") for each in people} - {""}
        name = people[0].entrant
        if len(found) != 1 or (self._roster.spelling(name) and self._roster.is_retired(name)):
            return None
        [heir] = found
        is_in_use = folded(heir) in self._had and self._has_handed_in(heir)
        return None if is_in_use or heir in self._taken_over else heir

    def _has_handed_in(self, entrant: str) -> bool:
        versions = (self._roster.versions[each] for each in self._roster.numbers_named(entrant))
        return any(each.bot for each in versions) or bool(self._usable_uploads(entrant))

    def _usable_uploads(self, entrant: str) -> list[Upload]:
        usable = (each for each in uploads_of(self._site, entrant, _ALL) if each.state != "failed")
        return sorted(usable, key=lambda each: (each.arrived, each.number))

    def _hand_in_again(self, name: str, heir: str) -> bool:
        """All that may yet play, with their times of arrival. Returns whether there are any."""
        site, uploads = self._site, self._usable_uploads(name)
        deadline = deadline_of(site, name) or inf
        good = [each for each in uploads if each.state == "in"]
        latest = good[-1:] + [each for each in good if each.arrived <= deadline][-1:]
        for each in uploads:
            if each in latest or each.state != "in":
                add_upload(site, heir, each.person, each.arrived, each.name, each.path, each.size)
        both = folded(name), folded(heir)
        if ends := [end for entrant, end in extensions(site).items() if folded(entrant) in both]:
            extend(site, heir, max(ends))
        return bool(uploads)


def _by_entrant(people: Sequence[Person]) -> dict[str, list[Person]]:
    found: dict[str, list[Person]] = {}
    for person in people:
        if not person.has_left:
            found.setdefault(folded(person.entrant), []).append(person)
    return found
