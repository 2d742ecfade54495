"""What each count of the standings counts.

A game leaves marks. The scoreboard adds them up, and a list holds the games that left them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from bomber.contest.plan import GameRecord
from bomber.contest.stats.sets import PlayedSet
from bomber.match.blame import forfeited
from bomber.match.result import Result, Status

LOSS, DRAW, WIN = range(3)  # each is also its worth in half points

OUTCOMES = "lost", "drawn", "won"  # by LOSS, DRAW, WIN
MEETINGS = "behind", "level", "ahead"  # likewise, against one rival at the table
FAULTS = tuple(status for status in get_args(Status) if status != "ok")

# Each kind of count, with the kinds of mark that it adds up.
KINDS = {
    "all": ("scored", *OUTCOMES, "void"),
    "scored": ("scored", *OUTCOMES),
    "faulted": FAULTS,
    "met": MEETINGS,
    **{kind: (kind,) for kind in (*OUTCOMES, *MEETINGS, *FAULTS)},
    **{kind: (kind,) for kind in ("void", "cut", "missed", "repeated")},
}
_COUNTED_IN = {
    mark: [kind for kind, marks in KINDS.items() if mark in marks]
    for marks in KINDS.values()
    for mark in marks
}

# Its kind, its seat from 0 (None for the game as a whole), the rival entrant, and its amount.
Mark = tuple[str, int | None, int | None, int]


class Count(NamedTuple):
    """Names one count: of the whole contest, of an entrant, or of an entrant against a rival."""

    kind: str
    entrant: int | None = None
    rival: int | None = None


def marks_of(game: GameRecord) -> list[Mark]:
    entrants, result, marks = game.fixture.entrants, game.result, list[Mark]()
    for seat, player in enumerate(result.players if result else ()):
        if player.missed:
            marks.append(("missed", seat, None, player.missed))
        if player.status != "ok":
            marks.append((player.status, seat, None, 1))
    if game.error or not result:
        return marks + [("void", seat, None, 1) for seat in (None, *range(len(entrants)))]
    marks.append(("scored", None, None, 1))
    if result.reason == "max_turns":
        marks.append(("cut", None, None, 1))
    seated = list(zip(entrants, result.players, strict=True))
    for seat, outcome in enumerate(outcomes_of(result)):
        marks.append((OUTCOMES[outcome], seat, None, 1))
        entrant, own = seated[seat]
        for rival, other in seated:
            # Two that forfeit share the last rank, but have not earned a draw.
            if rival != entrant and (own.rank != other.rank or not forfeited(own)):
                marks.append((_meeting(own.rank, other.rank), seat, rival, 1))
    return marks


def lone_marks(played: PlayedSet, entrant: int) -> Iterator[Mark]:
    """In a game for one, entrants meet only in that they have played the same seed."""
    [ranks] = played.ranks
    own = ranks[played.entrants.index(entrant)]
    for rival, rank in zip(played.entrants, ranks, strict=True):
        if rival != entrant:
            yield _meeting(own, rank), 0, rival, 1


def repeat_marks(game: GameRecord) -> list[Mark]:
    """Of a game in a set that `SetTotals` does not rate. Several seats of one bot count once."""
    entrants = game.fixture.entrants
    return [("repeated", seat, None, 1) for seat in (None, *map(entrants.index, {*entrants}))]


def counts_in(game: GameRecord, marks: Iterable[Mark]) -> Counter[Count]:
    """What these marks of a game add to each count."""
    counts = Counter[Count]()
    for mark, seat, rival, amount in marks:
        entrant = None if seat is None else game.fixture.entrants[seat]
        for kind in _COUNTED_IN[mark]:
            for against in {None, rival}:
                counts[Count(kind, entrant, against)] += amount
    return counts


def outcomes_of(result: Result) -> list[int]:
    """By seat. Alone, there is nobody to beat: a game is a draw, unless the seat is put out."""
    players = result.players
    if len(players) == 1:
        return [DRAW if players[0].status == "ok" else LOSS]
    best = min([player.rank for player in players])
    outcome_of_best = DRAW if result.winner is None else WIN
    return [outcome_of_best if player.rank == best else LOSS for player in players]


def _meeting(rank: int, rivals_rank: int) -> str:
    return MEETINGS[DRAW + (rank < rivals_rank) - (rank > rivals_rank)]
