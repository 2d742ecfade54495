"""Which baselines an entrant beat in a final: a one-sided sign test on their sets."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import permutations

from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.sets import PlayedSet

_ONE_IN = 20
FEWEST_SETS = _ONE_IN.bit_length()  # with which the rule can be met
RULE = (
    "You beat a baseline if you won so many more of your sets against it than you lost that"
    f" tossing a coin would do as well less than 1 time in {_ONE_IN}."
)


def baselines_beaten(board: Scoreboard, baselines: Sequence[int]) -> list[list[int]]:
    """By entrant."""
    won = Counter(
        (played.entrants[own], played.entrants[other])
        for played in board.baseline_sets
        for own, other in permutations(range(len(played.entrants)), 2)
        if _has_won(board, played, own, other)
    )
    return [
        [other for other in baselines if is_beyond_luck(won[own, other], won[other, own])]
        for own in range(len(board.tallies))
    ]


def is_beyond_luck(won: int, lost: int) -> bool:
    tosses, ways, as_good = won + lost, 1, 0
    for tails in range(lost + 1):
        as_good += ways
        ways = ways * (tosses - tails) // (tails + 1)
    return _ONE_IN * as_good < 1 << tosses


def _has_won(board: Scoreboard, played: PlayedSet, own: int, other: int) -> bool:
    """Whether it did better over the set, by the contest's measure. Both are places in the set."""
    if board.plan.ranked_by == "score" and played.scores:
        first, second = (board.totals.scores.value(played.scores[each]) for each in (own, other))
        return first > second and not math.isclose(first, second)
    lead = sum((ranks[own] < ranks[other]) - (ranks[own] > ranks[other]) for ranks in played.ranks)
    return lead > 0
