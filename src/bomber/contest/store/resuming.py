"""Decides whether a plan may go on with the games that a store holds of an earlier one."""

from collections.abc import Callable, Iterator

import msgspec
from msgspec.structs import replace

from bomber.contest.plan import Final, Gauntlet, Plan, RoundRobin, Series
from bomber.contest.schedules.fixtures import planned_games
from bomber.contest.store.database import Store, as_json
from bomber.contest.store.failures import awaits_mending
from bomber.errors import InputError
from bomber.text import printable


def as_begun(plan: Plan, stored: Plan, say: Callable[[str], None]) -> Plan:
    """`plan`, with those defaults that its stored schedule follows from, if they have changed."""
    is_usual = plan.ranked_by == plan.game.ranked_by
    if plan.follows_results and is_usual and plan.ranked_by != stored.ranked_by:
        say(f"note: this run began ranked by {stored.ranked_by}, and goes on so")
        plan = replace(plan, ranked_by=stored.ranked_by)
    return replace(plan, mixes_seats=stored.mixes_seats, whole_cycles=stored.whole_cycles)


def check_resumable(
    store: Store, stored: Plan, plan: Plan, say: Callable[[str], None], allow_changes: bool
) -> None:
    """Only what leaves the stored games right may differ, and a game that needed mending."""
    confined = {bot.name for bot in plan.entrants if bot.confined}
    own = {bot.name for bot in plan.entrants if bot.is_own}
    expected = replace(
        stored,
        entrants=tuple(
            replace(bot, confined=bot.name in confined, is_own=bot.name in own)
            for bot in stored.entrants
        ),
        limits=replace(stored.limits, freeze=plan.limits.freeze),
        ranked_by=stored.ranked_by if stored.follows_results else plan.ranked_by,
        cuts_fail=plan.cuts_fail,
    )
    game_change = plan.game.change_from(stored.game)
    may_revise = game_change == "revised" or stored.cuts_fail
    is_mending = may_revise and awaits_mending(store)
    if game_change == "none" or (game_change == "revised" and (is_mending or allow_changes)):
        expected = replace(expected, game=plan.game)
    if is_mending and store.ends_all_within(plan.max_turns):
        expected = replace(expected, max_turns=plan.max_turns)
    is_final = isinstance(stored.format, Final)
    if is_final and isinstance(plan.format, Final) and (allow_changes or awaits_mending(store)):
        expected = replace(expected, format=replace(stored.format, revision=plan.format.revision))
    # In these formats, the number of games decides only where the schedule ends.
    if isinstance(old := stored.format, Series | RoundRobin | Gauntlet):
        resized = replace(expected, format=replace(old, games=plan.format.games))
        if planned_games(resized) >= store.last_number():
            expected = resized
    if expected != plan:
        change = next(_changes("", msgspec.to_builtins(expected), msgspec.to_builtins(plan)))
        if stored.secret != plan.secret:
            change = "it began with " + ("no seed" if stored.secret else f"the seed {stored.seed}")
        is_revised = game_change == "revised" and expected.game != plan.game
        mend = ", or give --allow-changes if it mends the game" if is_revised else ""
        raise InputError(
            f"{store.directory}: holds a run with a different config: {printable(change)}; "
            f"undo the change to resume it, or choose another --out{mend}"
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
