"""Finds a bot whose game depends on the one before it, when its program is reused."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from msgspec.structs import replace

from bomber.entries.checking.checks import Finding
from bomber.entries.checking.trial import SeatTrace, watch_games
from bomber.match.spec import MatchSpec
from bomber.system.warm import REFEREE, WarmPrograms

NOT_REUSED = "not_reused"

_SECONDS = 0.5  # for each game
_NODES = 2000  # so that an engine's search does not depend on the clock
_CONFIRMATIONS = 2  # games with a new program, which show that it leaves nothing to chance
_OFFER = (
    "A u3tp bot is kept, and so is a frames bot that answers each `player` frame at once with an"
    " empty `ready` frame, and does not exit after its game."
)
_FORGET = (
    "Set all that it remembers, random generators too, back to the start for each game: at `clear`"
    " in u3tp, at the `player` frame, or in `before_game` in Python. Or play it without --reuse."
)
_STAY = (
    "After a game it must read on, and start anew at `clear` in u3tp, or answer the next `player`"
    " frame at once with `ready`. Or play it without --reuse."
)


def carry_over(specs: Sequence[MatchSpec]) -> Iterator[Finding]:
    """Have one program play three games, and compare the third with a fresh program's."""
    specs = [replace(spec, clock=replace(spec.clock, nodes=_NODES)) for spec in specs]
    spec, others = specs[0], [replace(specs[-1], seed=specs[-1].seed + more) for more in (1, 2)]
    with closing(WarmPrograms()) as warm:
        warm.refused.add(REFEREE)
        watch_games(others[:1], _SECONDS, warm)
        if not warm.kept:
            yield Finding(NOT_REUSED, "--reuse would start it anew for each game.", _OFFER)
            return
        for place, game in ("second", others[1]), ("third", spec):
            used = watch_games([game], _SECONDS, warm)
            if failed := next((each.seat for each in used if each.seat.status != "ok"), None):
                what = f"With --reuse, it fails in its {place} game: {failed.fault}."
                fix = _FORGET if failed.moves else _STAY
                yield Finding("carries_state", what, fix, failed.log.last_lines())
                return
    fresh = watch_games([spec], _SECONDS)
    if _differ(fresh, used) and not any(
        _differ(fresh, watch_games([spec], _SECONDS)) for _ in range(_CONFIRMATIONS)
    ):
        what = "With --reuse, it plays a game differently after it has played others."
        yield Finding("carries_state", what, _FORGET)


def _differ(one: list[SeatTrace], other: list[SeatTrace]) -> bool:
    """Whether any action differs, in the turns that both games had time for."""
    return any(
        action != again
        for seat, same_seat in zip(one, other, strict=True)
        for action, again in zip(seat.actions, same_seat.actions, strict=False)
    )
