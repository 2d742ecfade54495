"""This machine's speed at each hot path, with a signature that a pure speed-up never changes."""

from collections.abc import Callable, Iterator
from itertools import count
from time import perf_counter

import msgspec

from bomber.games.registry import built_in_games, game_part

# Does one seeded batch of work. Gives how many units that was, the seconds that they took, and
# a number that depends on everything that was computed.
Workload = Callable[[int], tuple[int, float, int]]


class Figure(msgspec.Struct, frozen=True):
    name: str
    unit: str
    per_second: int
    signature: int


def measure(seconds: float) -> Iterator[Figure]:
    """Each figure in turn, from `seconds` of work on one core."""
    workloads = [each for game in built_in_games() for each in game_part(game, "workloads") or ()]
    for name, unit, workload in workloads:
        end = perf_counter() + seconds
        units, took, signature = workload(0)
        seeds = count(1)
        while perf_counter() < end:
            more, longer, _ = workload(next(seeds))
            units, took = units + more, took + longer
        yield Figure(name, unit, round(units / took), signature)
