"""Finds a bot whose game depends on the one before it, when its program is reused."""

from collections.abc import Iterator
from contextlib import closing

from msgspec.structs import replace

from bomber.authoring.checks import Finding
from bomber.authoring.trial import SeatTrace, watch_games
from bomber.match.spec import MatchSpec
from bomber.system.warm import REFEREE, WarmPrograms

_SECONDS = 0.5  # for each game
_NODES = 2000  # so that an engine's search does not depend on the clock
_CONFIRMATIONS = 2  # games with a new program, which show that it leaves nothing to chance
_FIX = (
    "Set all that it remembers, random generators too, back to the start for each game: at `clear`"
    " in u3tp, at the `player` frame, or in `before_game` in Python. Or play it without --reuse."
)


def carry_over(spec: MatchSpec) -> Iterator[Finding]:
    """One program plays the same game twice."""
    spec = replace(spec, clock=replace(spec.clock, nodes=_NODES))
    with closing(WarmPrograms()) as warm:
        warm.refused.add(REFEREE)
        first = watch_games([spec], _SECONDS, warm)
        if not warm.has(first[0].seat.name):
            return
        second = watch_games([spec], _SECONDS, warm)
    if failed := next((each.seat for each in second if each.seat.status != "ok"), None):
        what = f"With --reuse, it fails in its second game: {failed.fault}."
        yield Finding("carries_state", what, _FIX, failed.log.last_lines())
    elif _differ(first, second) and not any(
        _differ(first, watch_games([spec], _SECONDS)) for _ in range(_CONFIRMATIONS)
    ):
        what = "With --reuse, it plays a game differently after it has played another."
        yield Finding("carries_state", what, _FIX)


def _differ(one: list[SeatTrace], other: list[SeatTrace]) -> bool:
    """In the turns that both games had time for."""
    return any(
        action != again
        for seat, same_seat in zip(one, other, strict=True)
        for action, again in zip(seat.actions, same_seat.actions, strict=False)
    )
