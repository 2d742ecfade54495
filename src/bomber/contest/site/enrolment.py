"""Makes a site's people those of a class list. It changes no version and no result."""

from collections import Counter
from collections.abc import Sequence

from bomber.contest.roster import Roster, checked_name
from bomber.contest.site.class_list import Listed
from bomber.contest.site.database import SiteDatabase
from bomber.contest.site.moves import Moves
from bomber.contest.site.people import Person, everyone
from bomber.errors import InputError
from bomber.text import folded

_FEW = 4  # so many may always leave at once

_SAVE = """INSERT INTO people (number, name, id, entrant, has_left, own_entrant, email)
    VALUES (?, ?, ?, ?, 0, ?, ?) ON CONFLICT (number) DO UPDATE SET
    (name, id, entrant, has_left) = (excluded.name, excluded.id, excluded.entrant, 0),
    own_entrant = coalesce(excluded.own_entrant, own_entrant),
    email = coalesce(excluded.email, email)"""


def enrol(
    site: SiteDatabase, roster: Roster, listed: Sequence[Listed], has_new_ids: bool, forces: bool
) -> list[str]:
    """Call it in a transaction. Returns the changes, in words. Those who join have no token yet."""
    before = everyone(site)
    known = _recognise(listed, before, has_new_ids)
    entrants = _entrants(site, roster, listed, known)
    staying = {person.number for person in known.values()}
    leaving = [each for each in before if not each.has_left and each.number not in staying]
    if not forces:
        _check_most_stay(before, leaving, known, entrants)
    changes = []
    for row, entrant in entrants.items():
        person = known.get(row)
        id = row.id or (person.id if person else "")
        own = None if row.team else entrant
        site.execute(
            _SAVE, (person and person.number, row.name, id, entrant, own, row.email or None)
        )
        if not person or person.has_left:
            changes.append(f"{row.name} joined{'' if entrant == row.name else f' as {entrant}'}")
        elif folded(person.entrant) != folded(entrant):
            changes.append(f"{row.name} moved from {person.entrant} to {entrant}")
        elif person.entrant != entrant:  # The host has since added a bot under another spelling.
            query = "UPDATE OR IGNORE extensions SET entrant = ? WHERE entrant = ?"
            site.execute(query, (entrant, person.entrant))
    for person in leaving:
        query = "UPDATE people SET has_left = 1, token_digest = NULL WHERE number = ?"
        site.execute(query, (person.number,))
        changes.append(f"{person.name} left")
    moves = Moves(site, roster, before, everyone(site))
    if not forces:
        moves.check_none_is_taken_over()
    return [*changes, *moves.take_hand_ins_along()]


def _recognise(
    listed: Sequence[Listed], people: Sequence[Person], has_new_ids: bool
) -> dict[Listed, Person]:
    """Who the rows are: by id, and the rest by name."""
    by_id = {person.id: person for person in people if person.id}
    known = {row: by_id[row.id] for row in listed if row.id in by_id}
    by_name: dict[str, list[Person]] = {}
    for person in set(people) - set(known.values()):
        by_name.setdefault(folded(person.name), []).append(person)
    rest = [row for row in listed if row not in known]
    namesakes = Counter(folded(row.name) for row in rest)
    for row in rest:
        found = by_name.get(name := folded(row.name), [])
        present = [each for each in found if not each.has_left]
        if not (found := present or [each for each in found if not (each.id and row.id)]):
            continue
        if len(found) > 1 and not row.id:
            raise InputError(f"{row.place}: several people are named {row.name}; give the id")
        if len(found) > 1 or namesakes[name] > 1:
            raise InputError(
                f"{row.place}: no id tells which {row.name} is enrolled already; first enrol a"
                " list with only one of them changed"
            )
        if row.id and found[0].id and not has_new_ids:
            raise InputError(
                f"{row.place}: {row.name} has the id {row.id}, but was enrolled with {found[0].id}."
                " If it is the same person, put the id right or give --new-ids; if not, first"
                " enrol a list with neither"
            )
        known[row] = found[0]
    return known


def _entrants(
    site: SiteDatabase, roster: Roster, listed: Sequence[Listed], known: dict[Listed, Person]
) -> dict[Listed, str]:
    """One who has no team keeps one entrant for good, whatever becomes of their name."""
    own = dict(site.execute("SELECT number, own_entrant FROM people WHERE own_entrant NOT NULL"))
    taken = set(map(folded, own.values()))
    uploaded = (name for (name,) in site.execute("SELECT DISTINCT entrant FROM uploads"))
    names = [*uploaded, *(person.entrant for person in everyone(site)), *roster.by_name]
    spellings = {folded(name): name for name in names}
    baselines = {folded(each.name) for each in roster.versions if each.is_baseline}
    teams = {folded(row.team): row for row in listed if row.team}
    entrants = {}
    for row in listed:
        name = row.team or (own.get(known[row].number) if row in known else None)
        if not name:
            name, copy = row.name, 1
            while folded(name) in taken:  # not with the id, since standings are public
                name = f"{row.name}#{(copy := copy + 1)}"
            taken.add(folded(name))
        try:
            name = spellings.setdefault(folded(name), checked_name(name))
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None
        if folded(name) in baselines:
            raise InputError(f"{row.place}: {name} is a baseline; give another name as the team")
        if not row.team and (other := teams.get(folded(name))):
            raise InputError(
                f"{row.place}: {row.name} has no team, but would share the team {other.team} of"
                f" {other.place}; put both in that team, or rename it"
            )
        entrants[row] = name
    return entrants


def _check_most_stay(
    before: Sequence[Person],
    leaving: Sequence[Person],
    known: dict[Listed, Person],
    entrants: dict[Listed, str],
) -> None:
    """Catches the list of another class, of newcomers only, or without its teams."""
    present = sum(not person.has_left for person in before)
    alone = sum(
        not (row.team or person.has_left) and folded(person.entrant) != folded(entrants[row])
        for row, person in known.items()
    )
    if len(leaving) + alone > max(_FEW, present / 2):
        raise InputError(
            f"of the {present:,} people enrolled, {len(leaving):,} would leave and {alone:,} would"
            " lose their team, so nothing is changed. List everyone with their team, or give"
            " --force"
        )
