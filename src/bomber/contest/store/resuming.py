"""Decides whether a plan may go on with the games that a store holds of an earlier one."""

from collections.abc import Callable, Iterator

import msgspec
from msgspec.structs import replace

from bomber.contest.plan import Gauntlet, Plan, RoundRobin, Series
from bomber.contest.schedules.fixtures import planned_games
from bomber.contest.store.database import Store, as_json
from bomber.errors import InputError
from bomber.text import printable


def check_resumable(store: Store, stored: Plan, plan: Plan, say: Callable[[str], None]) -> None:
    """Only freezing, confining and the number of games may differ."""
    confined = {bot.name for bot in plan.entrants if bot.confined}
    expected = replace(
        stored,
        entrants=tuple(replace(bot, confined=bot.name in confined) for bot in stored.entrants),
        limits=replace(stored.limits, freeze=plan.limits.freeze),
    )
    # In these formats, the number of games decides only where the schedule ends.
    if isinstance(old := stored.format, Series | RoundRobin | Gauntlet):
        resized = replace(expected, format=replace(old, games=plan.format.games))
        if planned_games(resized) >= store.last_number():
            expected = resized
    if expected != plan:
        change = next(_changes("", msgspec.to_builtins(expected), msgspec.to_builtins(plan)))
        if stored.secret != plan.secret:
            change = "it began with " + ("no seed" if stored.secret else f"the seed {stored.seed}")
        raise InputError(
            f"{store.directory}: holds a run with a different config: {printable(change)}; "
            "undo the change to resume it, or choose another --out"
        )
    for change in _changes_of_isolation(stored, plan):
        say(f"note: {change}")


def _changes_of_isolation(stored: Plan, plan: Plan) -> Iterator[str]:
    was, now = (any(bot.confined for bot in each.entrants) for each in (stored, plan))
    if was != now and not plan.limits.sandbox:
        yield f"hand-ins are {'now confined; see --no-sandbox' if now else 'confined no more'}"
    has_programs = any(not bot.is_builtin for bot in plan.entrants)
    if has_programs and stored.limits.freezes != (now := plan.limits.freezes):
        yield f"bots are {'now frozen between turns; see --no-freeze' if now else 'frozen no more'}"


def _changes(place: str, old: object, new: object) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from _changes(f"{place}.{key}".lstrip("."), value, new.get(key))
    elif isinstance(old, tuple) and isinstance(new, tuple) and place == "entrants":
        if len(old) != len(new):
            yield f"it had {len(old)} entrants and now has {len(new)}"
        for index, (was, now) in enumerate(zip(old, new, strict=False)):
            yield from _changes(f"{place}[{index}]", was, now)
    elif old != new:
        yield f"{place} was {as_json(old)[:200]} and is now {as_json(new)[:200]}"
