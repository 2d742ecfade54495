"""From a game's own scores or places to an outcome."""

import math
from collections.abc import Sequence

from bomber.match.referee import Outcome, ranks_of
from bomber.match.sizes import MOST_SCORE


def ranked(
    merits: Sequence[float], out: Sequence[Sequence[int]], reason: str, are_scores: bool = False
) -> Outcome:
    """Rank seats by `merits`, of which the highest is best.

    `out` has groups of seats, from 1, that come last. The group that went out first is lowest.
    """
    places = [(0, -merit) for merit in merits]
    for place, seats in enumerate(reversed(out), 1):
        for seat in seats:
            places[seat - 1] = place, 0.0
    ranks = ranks_of(places)
    left = len(places) - sum(map(len, out))
    drawn = ranks.count(1) >= max(2, left)
    return Outcome(ranks, reason, drawn, tuple(merits) if are_scores else None)


def parse_scores(text: str, seats: int) -> list[float]:
    """Read `SCORES` and a number for each seat. ValueError quotes anything else."""
    keyword, *words = text.split(maxsplit=seats + 1) or [""]
    try:
        scores = [float(word) for word in words]
    except ValueError:
        scores = []
    is_sound = all(math.isfinite(score) and abs(score) < MOST_SCORE for score in scores)
    if keyword.upper() != "SCORES" or len(scores) != seats or not is_sound:
        raise ValueError(
            f"the result {text.strip()[:80]!r} is not SCORES and {seats} numbers, each below 2**53"
        )
    return scores
