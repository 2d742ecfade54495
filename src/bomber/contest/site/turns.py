"""The order of a site's queues. Entrants take turns, so one who asks for much holds up nobody."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol, TypeVar

TURN_SECONDS = 600  # for which a request that is over still counts as its entrant's turn


class _Request(Protocol):
    @property
    def entrant(self) -> str: ...
    @property
    def state(self) -> str: ...


_R = TypeVar("_R", bound=_Request)


def in_turns(waiting: Iterable[_R], served: Iterable[str], begun: str) -> list[_R]:
    """`served` has an entrant's name for each turn it had. Those in the state `begun` go first."""
    turns, placed = Counter(served), []
    for each in waiting:
        placed.append((each.state != begun, turns[each.entrant], each))
        turns[each.entrant] += 1
    return [each for *_, each in sorted(placed, key=lambda each: each[:2])]
