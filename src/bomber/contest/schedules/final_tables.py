"""The tables of a league's final, whose size grows with the entrants and not with their square."""

import math
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import chain, combinations, zip_longest

from bomber.contest.plan import Final, Plan
from bomber.contest.schedules.pairing import Tablemates
from bomber.contest.schedules.seatings import seated, sets_per_table

_RIVAL_SETS = 3  # that an entrant plays with other entrants, for each with one baseline
_MOST_FOR_ALL = 64  # sets for an entrant; if so many can make every table, all are played


def final_tables(plan: Plan) -> Iterator[tuple[int, Tablemates]]:
    """Each with its round. All entrants play equally often, and so with each baseline."""
    assert isinstance(plan.format, Final)
    everyone, baselines, seats = range(len(plan.entrants)), plan.format.baselines, plan.seats
    entrants, sets = [each for each in everyone if each not in baselines], sets_per_table(plan)
    if plan.all_meet:
        yield from ((index + 1, tuple(everyone)) for index in range(sets))
        return
    if len(entrants) < seats - 1:  # Baselines must fill the tables.
        parts = [_rounds(entrants, baselines, seats - len(entrants), sets)]
    else:
        parts = [_rounds([each], entrants, seats - 1, sets) for each in baselines]
    if len(entrants) >= seats:
        tables_of_one = math.comb(len(entrants) - 1, seats - 1)
        wanted = max(_RIVAL_SETS * sets, tables_of_one if tables_of_one <= _MOST_FOR_ALL else 0)
        parts.append(_rounds([], entrants, seats, wanted))
    for index, rounds in enumerate(zip_longest(*parts, fillvalue=())):
        for table in chain(*rounds):
            yield index + 1, seated(plan, table, index)


def _rounds(
    always: Sequence[int], others: Sequence[int], size: int, sets: int
) -> Iterator[Sequence[Tablemates]]:
    """Tables of `always` and `size` of the `others`, each of whom gets about `sets`."""
    if (tables_of_one := math.comb(len(others) - 1, size - 1)) <= sets:
        tables = [(*always, *table) for table in combinations(others, size)]
        # To the nearest whole round, but a baseline is never met less often than was asked.
        count = math.ceil(sets / tables_of_one) if always else round(sets / tables_of_one)
        yield from [tables] * count
        return
    for index in range(math.ceil(sets / size)):
        # They stand in a ring, in a new order each time, and each plays with its neighbours.
        ring = sorted(others, key=lambda each: blake2b(b"%d %d" % (each, index)).digest()) * 2
        yield [(*always, *ring[first : first + size]) for first in range(len(others))]
