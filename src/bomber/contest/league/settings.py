"""Changes to a league's settings, and the safe defaults that an older league is given."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from operator import lt

from msgspec.structs import replace

from bomber.contest.game_files import TooLargeError
from bomber.contest.league.adding import check_not_live, check_playable
from bomber.contest.league.game_copy import ENTRIES, GAME_COPY, GAME_TRIAL, at_game, copy_game
from bomber.contest.plan import Plan
from bomber.contest.planning import with_plan_options
from bomber.contest.roster import Roster
from bomber.contest.seeds import with_secret
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.league import LeagueStore
from bomber.entries.cache import changing
from bomber.entries.limits_trial import why_unable_to_play
from bomber.entries.preparation import check_suited
from bomber.errors import GameError, InputError
from bomber.games.choice import game_settings, with_settings
from bomber.match.game import Game, Locate
from bomber.match.options import Settings, with_options
from bomber.match.spec import BotSpec, Limits
from bomber.system.programs import shell_word, why_not_for_this_machine
from bomber.text import printable


def bring_up_to_date(league: LeagueStore, say: Callable[[str], None]) -> None:
    """Do what opening an older league left undone, since it means running programs."""
    if league.format.former_limits:
        with _trying(league):
            _change_plan(league, lambda plan: plan, say)
    try:
        if origin := copy_game(league, with_origin=True):
            copy = league.directory / GAME_COPY
            say(
                printable(
                    f"note: it now plays its own copy of the game; {copy} has all of {origin}"
                )
            )
    except TooLargeError:
        say(
            "warning: the league cannot keep a copy of its game, since too much lies beside it"
            " or where it runs. Until that is moved away, change none of the game's data"
        )


def take_up_mended_game(
    league: LeagueStore, limits: Limits, has_changed: bool, say: Callable[[str], None]
) -> None:
    """Check that the game can be played, as its files now are. Call it at the league's origin."""
    if has_changed:  # first, since the change has been accepted even if the game does not load
        play_failures_again(league, True, say)
    game = league.plan.game.reloaded() if league.format.has_copy else league.plan.game
    check_playable(league, replace(with_game(league.plan, game), limits=limits))
    if game != league.plan.game:
        with league.transaction():
            league.read_plan()
            league.replace_plan(with_game(league.plan, game))


def with_game(plan: Plan, game: Game) -> Plan:
    """What followed from the former game now follows from this one."""
    if game == plan.game:
        return plan
    if plan.max_turns == plan.game.max_turns:
        was_chosen = not (plan.cuts_fail or plan.game.has_own_max_turns)
        cuts_fail = not (was_chosen or game.has_own_max_turns)
        plan = replace(plan, max_turns=game.max_turns, cuts_fail=cuts_fail)
    if game.has_teams and plan.seats > 3:
        plan = replace(plan, mixes_seats=True, whole_cycles=True)
    return replace(plan, game=game)


def with_limits(plan: Plan, settings: Settings, locate: Locate) -> Plan:
    """With those `settings` that are neither the game's nor the clock's."""
    plan = with_plan_options(plan, settings, locate)
    if "replays_mb" in settings:
        plan = replace(plan, format=replace(plan.format, replays_mb=settings["replays_mb"]))
    return replace(plan, limits=with_options(plan.limits, settings))


def play_failures_again(
    league: LeagueStore, has_game_changed: bool, say: Callable[[str], None]
) -> None:
    if count := league.play_failures_again(has_game_changed):
        say(f"note: the games in which the game failed will be played again: {count:,}")


def change_settings(
    league: LeagueStore, settings: Settings, locate: Locate, say: Callable[[str], None]
) -> None:
    """`settings` are limits, or options of the plan or the game. A run takes them up at once."""
    of_game = game_settings(settings)

    def change(plan: Plan) -> Plan:
        if of_game:
            plan = replace(plan, game=with_settings(plan.game, of_game, (), plan.seats, locate))
        return with_limits(plan, settings, locate)

    check_not_live(league)
    with _trying(league):
        check_playable(league, change(league.plan))
        _change_plan(league, change, say)
    if of_game or "max_turns" in settings:
        play_failures_again(league, False, say)
    for line in held_back(league.roster()):
        say(line)


def held_back(roster: Roster) -> list[str]:
    """A warning for each entrant that cannot play the league's game under its limits."""
    advice = "it gets no games until it is handed in anew, or passes at a later `league set`"
    return [
        printable(f"warning: {version.label} is held back ({version.held}); {advice}")
        for version in map(roster.versions.__getitem__, roster.current)
        if version.held
    ]


@contextmanager
def _trying(league: LeagueStore) -> Iterator[None]:
    with changing(league.directory / ENTRIES):
        league.read_plan()  # it may have been revised during the wait
        with at_game(league, GAME_TRIAL):
            yield


def _change_plan(
    league: LeagueStore, change: Callable[[Plan], Plan], say: Callable[[str], None]
) -> None:
    before, former = league.plan, league.format.former_limits
    plan = change(before)
    needs_first_secret = former and not plan.seed
    if needs_first_secret or (plan.secret and plan.game != before.game):
        plan = with_secret(plan, say)
    # An older league's sandbox allowed more than today's.
    is_tighter = (former and plan.limits.sandbox) or _is_tighter(
        plan.limits, former or before.limits
    )
    holds = tried_holds(league, league.board(), plan, bool(is_tighter), say)
    with league.transaction():
        league.read_plan()  # the trials take time, in which another command may have changed it
        changed = change(league.plan)
        settled = replace(changed.format, former_limits=None)
        league.replace_plan(replace(changed, secret=plan.secret, format=settled))
        roster = league.roster()
        store_holds(league, holds)
    note_new_anchor(league, roster, say)
    undo = f"`bomber league set {shell_word(str(league.directory))}"
    if former and plan.limits.sandbox and not former.sandbox:
        say(f"note: this league's bots are now confined; {undo} --no-sandbox` ends that")
    if former and plan.limits.freezes and not former.freeze:
        say(f"note: its bots are now frozen outside their turns; {undo} --no-freeze` ends that")
    if former and plan.secret:
        say("note: its seed was 0, which bots can guess, so its later games have a secret one")


def note_new_anchor(league: LeagueStore, before: Roster, say: Callable[[str], None]) -> None:
    if (anchor := league.roster().anchor) not in (before.anchor, None):
        say(printable(f"note: the anchor is now {before.versions[anchor].label}"))


def store_holds(league: LeagueStore, holds: Mapping[int, str | None]) -> None:
    roster, has_games = league.roster(), league.count()
    for number, why in holds.items():
        may_anchor = roster.versions[number].may_anchor
        if why and not league.has_played(number):
            may_anchor = False
        elif not has_games:  # Later, a new anchor would move every rating.
            may_anchor = True
        league.change(roster, number, held=why, may_anchor=may_anchor)


def _is_tighter(new: Limits, old: Limits) -> bool:
    def caps(limits: Limits) -> list[float]:
        scratch_mb = limits.scratch_mb if limits.sandbox else 0
        return [cap or inf for cap in (limits.memory_limit_mb, limits.task_limit, scratch_mb)]

    return any(map(lt, caps(new), caps(old)))


def tried_holds(
    league: LeagueStore,
    board: Scoreboard,
    plan: Plan,
    is_tighter: bool,
    say: Callable[[str], None],
    on_game_failure: Callable[[GameError], None] | None = None,
) -> dict[int, str | None]:
    """Why each version that was tried must be held back, if it must.

    Forfeits stay in the ratings, so none may be the doing of a new limit. A version that has
    faults in most of its games has them anyway.
    """
    roster, holds = board.roster, dict[int, str | None]()
    bots = tuple(board.plan.entrants[each] for each in roster.due)
    private = replace(plan, entrants=bots).private_paths(league.directory)
    for number in roster.due:
        bot, tally = board.plan.entrants[number], board.tallies[number]
        is_sound = 2 * sum(tally.faults.values()) <= sum(tally.outcomes)
        is_at_risk = roster.versions[number].held or (is_tighter and is_sound)
        program = bot.program
        if why := why_unsuited(bot, plan):
            holds[number] = why
        elif not program:
            holds |= {number: None} if roster.versions[number].held else {}
        elif is_at_risk and not why_not_for_this_machine(program):
            say(printable(f"trying {bot.name} under the new settings"))
            try:
                # A hold for lateness must not end with a trial that excuses it.
                counts_lateness = plan.clock != league.plan.clock or bool(
                    roster.versions[number].held
                )
                holds[number] = why_unable_to_play(
                    bot, plan.sample_spec(), private, counts_lateness
                )
            except GameError as error:
                say(f"warning: {printable(bot.name)} could not be tried: {error}")
                if on_game_failure:
                    on_game_failure(error)
    return holds


def why_unsuited(bot: BotSpec, plan: Plan) -> str | None:
    try:
        check_suited(plan.sample_spec(), bot)
    except InputError as error:
        return str(error)
    return None
