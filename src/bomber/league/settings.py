"""Changes to a league's settings, and the safe defaults that an older league is given."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from bomber.arena.seeds import new_secret
from bomber.league.adding import at_origin, check_not_live, check_playable
from bomber.league.store import LeagueStore
from bomber.system.programs import shell_word


def bring_up_to_date(league: LeagueStore, say: Callable[[str], None]) -> None:
    """Store the safe defaults, if the league is older than they are. Call it at its origin."""
    if league.store.has_safe_defaults:
        return
    before, plan = league.store.plan(), league.plan
    secret = None if plan.seed else new_secret(plan.game, plan.seats)
    with league.transaction():
        if not league.store.has_safe_defaults:  # or another process has just seen to it
            league.replace_plan(replace(plan, secret=secret))
    league.read_plan()
    undo = f"`bomber league set {shell_word(str(league.directory))}"
    if not before.limits.sandbox:
        say(f"note: this league's bots are now confined; {undo} --no-sandbox` undoes that")
    if not before.limits.freeze:
        say(f"note: its bots are now frozen outside their turns; {undo} --no-freeze` undoes that")
    if secret:
        say("note: its seed was 0, which bots can guess, so its later games have a secret one")


def change_limits(
    league: LeagueStore, changes: Mapping[str, object], say: Callable[[str], None]
) -> None:
    """`changes` holds fields of Limits. A run that is going on takes them up."""
    check_not_live(league)
    with at_origin(league):
        check_playable(league, replace(league.plan.limits, **changes))
        bring_up_to_date(league, say)
    with league.transaction():
        league.read_plan()
        league.replace_plan(replace(league.plan, limits=replace(league.plan.limits, **changes)))
