"""A game as some of its seats may keep it: the moves of all, and only their own other output."""

from collections.abc import Container, Iterable, Iterator

from msgspec.structs import replace

from bomber.match.result import Result
from bomber.replay.records import End, Event, Note, Turn


def redacted(events: Iterable[Event], seats: Container[int]) -> Iterator[Event]:
    """`seats` count from 1."""
    for event in events:
        if isinstance(event, Turn) and event.scores:
            scores = zip(event.seats, event.scores, strict=False)
            yield replace(event, scores=[each if seat in seats else None for seat, each in scores])
        elif isinstance(event, End):
            yield End(redacted_result(event.result, seats))
        elif not isinstance(event, Note) or event.seat in seats:
            yield event


def redacted_result(result: Result, seats: Container[int]) -> Result:
    players = (p if p.seat in seats else replace(p, fault=None) for p in result.players)
    return replace(result, players=tuple(players))
