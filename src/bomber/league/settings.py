"""Changes to a league's settings, and the safe defaults that an older league is given."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from bomber.arena.plan import Plan
from bomber.arena.seeds import fitted, new_secret
from bomber.entries.preparation import why_unable_to_run
from bomber.games.choice import with_settings
from bomber.league.adding import at_origin, check_not_live, check_playable
from bomber.league.roster import Roster
from bomber.league.store import LeagueStore
from bomber.match.game import Blame
from bomber.system.programs import Program, shell_word, why_not_for_this_machine
from bomber.text import printable


def bring_up_to_date(league: LeagueStore, say: Callable[[str], None]) -> None:
    """Store the safe defaults, if the league is older than they are. Call it at its origin."""
    if not league.store.has_safe_defaults:
        _change_plan(league, league.plan, say)


def change_settings(
    league: LeagueStore,
    limits: Mapping[str, object],
    settings: Mapping[str, object],
    blame: Blame,
    say: Callable[[str], None],
) -> None:
    """`limits` holds fields of Limits, and `settings` the game's. A run takes both up at once."""
    check_not_live(league)
    plan = league.plan
    with at_origin(league):
        if settings:
            plan = replace(plan, game=with_settings(plan.game, settings, (), plan.seats, blame))
        plan = replace(plan, limits=replace(plan.limits, **limits))
        check_playable(league, plan)
        _change_plan(league, plan, say)
    for line in held_back(league.roster()):
        say(line)


def held_back(roster: Roster) -> list[str]:
    """A warning for each version that cannot run under the league's limits."""
    advice = "It gets no games until it is handed in anew, or `league set` changes the limits"
    return [
        printable(f"warning: {version.label} is held back. {version.held} {advice}")
        for version in map(roster.versions.__getitem__, roster.due)
        if version.held
    ]


def _change_plan(league: LeagueStore, plan: Plan, say: Callable[[str], None]) -> None:
    """Forfeits stay in the ratings, so an entrant that new limits would break is held back."""
    before, is_old = league.store.plan(), not league.store.has_safe_defaults
    if is_old and not plan.seed:
        plan = fitted(replace(plan, secret=new_secret()), say)
    elif plan.secret and plan.game != before.game:
        plan = fitted(replace(plan, secret=replace(plan.secret, bits=63)), say)
    has_new_caps = is_old or replace(before.limits, freeze=plan.limits.freeze) != plan.limits
    reasons = _reasons_to_hold(league, plan, say) if has_new_caps else {}
    with league.transaction():
        league.replace_plan(plan)
        roster = league.roster()
        for number, why in reasons.items():
            league.change(roster, number, held=why)
    undo = f"`bomber league set {shell_word(str(league.directory))}"
    if is_old and plan.limits.sandbox and not before.limits.sandbox:
        say(f"note: this league's bots are now confined; {undo} --no-sandbox` ends that")
    if is_old and plan.limits.freezes and not before.limits.freeze:
        say(f"note: its bots are now frozen outside their turns; {undo} --no-freeze` ends that")
    if is_old and plan.secret:
        say("note: its seed was 0, which bots can guess, so its later games have a secret one")


def _reasons_to_hold(
    league: LeagueStore, plan: Plan, say: Callable[[str], None]
) -> dict[int, str | None]:
    roster = league.roster()
    bots = {
        number: bot
        for number in roster.due
        if (bot := league.bot(roster.versions[number])).protocol != "builtin"
        and not why_not_for_this_machine(Program(bot.command, bot.cwd))
    }
    if bots:
        say(f"trying the entrants under the new limits: {len(bots):,} to go")
    return {number: why_unable_to_run(bot, plan.any_table()) for number, bot in bots.items()}
