"""Clocks as users give them: some settings, laid over a usual clock."""

from collections.abc import Mapping

from msgspec.structs import replace

from bomber.errors import InputError
from bomber.match.spec import MOST_RETRIES, Clock

_MOST = 2**31 - 1


def changed_clock(clock: Clock, changes: Mapping[str, int]) -> Clock:
    """`clock` with `changes`. A new total time lifts the time for a move, unless that is given."""
    for key, value in changes.items():
        if key not in Clock.__struct_fields__:
            raise InputError(f"{key!r} is not one of {', '.join(Clock.__struct_fields__)}")
        if not 0 <= value <= (most := MOST_RETRIES if key == "retries" else _MOST):
            raise InputError(f"{key} must be from 0 to {most}, not {value}")
    lifted = {"move_ms": 0} if changes.get("total_ms") and not clock.total_ms else {}
    changed = replace(clock, **{**lifted, **changes})
    if changes.get("increment_ms") and not changed.total_ms:
        raise InputError("an increment needs a total time")
    return changed


def parse_clock_changes(text: str) -> dict[str, int]:
    """Read changes to a clock from text such as `move_ms=50,nodes=1000`."""
    changes = {}
    for part in text.split(","):
        key, _, value = map(str.strip, part.partition("="))
        if not (value.isdecimal() and len(value) < 20):
            raise InputError(f"{part.strip()!r} is not KEY=N, such as nodes=1000 or move_ms=50")
        changes[key.lower().replace("-", "_")] = int(value)
    return changes
