"""The order around a table, from set to set. A set's rotations alone never change a neighbour."""

import math
from hashlib import blake2b

from bomber.contest.plan import Plan, Series
from bomber.contest.schedules.pairing import Tablemates

# Over one of these cycles, with the rotations, any two entrants have any two seats equally often.
_CYCLES = {
    4: ("0123", "0231", "0312"),
    5: ("01234", "02413"),
    6: (
        *("012345", "420135", "154203", "425301", "132504"),
        *("514320", "124350", "123045", "152043", "125304"),
    ),
}


def cycle_sets(plan: Plan) -> int:
    """How many sets a table must play for all to be mates equally often."""
    has_cycle = plan.mixes_seats and plan.whole_cycles and plan.seats in _CYCLES
    return len(_CYCLES[plan.seats]) if has_cycle else 1


def sets_per_table(plan: Plan) -> int:
    """A match counts all its games, and any other format those of each entrant at a table."""
    counted = plan.set_size if isinstance(plan.format, Series) else plan.seats
    return math.ceil(plan.format.games / (counted * cycle_sets(plan))) * cycle_sets(plan)


def mates_notice(plan: Plan) -> str | None:
    """What a host should know if the number of games does not suit the teams."""
    games, cycle = plan.format.games, cycle_sets(plan) * plan.seats
    if cycle == plan.seats or not games % cycle:
        return None
    if isinstance(plan.format, Series):
        return f"only a multiple of {cycle} games makes all the bots mates equally often"
    played = sets_per_table(plan) * plan.seats
    return f"each table plays {played:,} games, so that all at it are mates equally often"


def seated(plan: Plan, table: Tablemates, index: int) -> Tablemates:
    """The table in its order of this `index`. A table too large for a cycle is shuffled."""
    if not (plan.mixes_seats and index):
        return table
    if cycle := _CYCLES.get(len(table)):
        return tuple(table[int(place)] for place in cycle[index % len(cycle)])
    return tuple(sorted(table, key=lambda each: blake2b(b"%d %d" % (index, each)).digest()))
