"""Gives a league a new game or clock. One transaction makes the change, after all is checked."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import asdict, replace

from bomber.contest.league.adding import check_playable
from bomber.contest.league.game_copy import (
    ENTRIES,
    GAME_COPY,
    GAME_TRIAL,
    at_game,
    at_unchecked_game,
    copy_folder,
    digests_of_copy,
    from_here,
    with_copy,
)
from bomber.contest.league.revisions import finish_moving, revision_folder, set_aside
from bomber.contest.league.settings import (
    bring_up_to_date,
    change_settings,
    held_back,
    note_new_anchor,
    play_failures_again,
    store_holds,
    tried_holds,
    with_game,
    with_limits,
)
from bomber.contest.plan import Plan
from bomber.contest.seeds import with_secret
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.database import GAME_PROGRAM
from bomber.contest.store.league import LeagueStore
from bomber.entries.cache import changing
from bomber.errors import GameError, InputError
from bomber.games.choice import game_options, game_settings, with_settings
from bomber.games.registry import built_in_games, find_game
from bomber.match.clocks import changed_clock
from bomber.match.game import Game, Locate
from bomber.match.options import Settings, given_fields
from bomber.match.spec import BotSpec, Clock
from bomber.text import check_utf8, printable

_LIMITS_OF_GAMES = {"engine_ms", "engine_mb", "game_ms", "wide_seeds"}  # which are no rules


def is_revising(settings: Settings) -> bool:
    """Whether they change the game's rules or the clock."""
    rules = game_options().keys() - _LIMITS_OF_GAMES
    return bool(settings.keys() & rules or given_fields(Clock, settings))


def revise(
    league: LeagueStore,
    game: str | None,
    settings: Settings,
    keeps_ratings: bool,
    locate: Locate,
    say: Callable[[str], None],
) -> None:
    """`game` is as the user typed it; with None, the league's own stays."""
    if league.format.former_limits:
        bring_up_to_date(league, say)
    with changing(league.directory / ENTRIES):
        league.read_plan()
        finish_moving(league)
        try:
            new = _drafted(league, game, settings, locate)
            if is_new := _differs(league, new, game is not None):
                _take_up(league, new, game is not None, keeps_ratings, say)
        finally:
            league.read_plan()
            finish_moving(league)
    if not is_new:
        say("the game and the clock are as they were, so the ratings go on")
        others = {key: value for key, value in settings.items() if not is_revising({key: value})}
        change_settings(league, others, locate, say)
        return
    revision = league.format.revision
    if keeps_ratings:
        say(f"revision {revision} goes on with the ratings")
    else:
        earlier = revision_folder(league.directory, revision - 1)
        say(printable(f"revision {revision} starts new ratings; the earlier ones are in {earlier}"))
    if game is not None and (folder := copy_folder(league)):
        say(printable(f"the league plays its own copy of the game, in {folder}"))
    for line in held_back(league.roster()):
        say(line)


def _drafted(
    league: LeagueStore, text: str | None, settings: Settings, locate: Locate
) -> LeagueStore:
    """The league with its next plan, which is not stored. A new game is copied for it."""
    old, revision = league.plan, league.format.revision + 1
    own = game_settings(settings)
    own |= {name: value.absolute() for name, value in own.items() if isinstance(value, Path)}
    if text is not None:
        with locate("game"):
            named = _named_game(text, old.game, own)
        game = with_settings(named, own, (), old.seats, locate)
    else:
        # A flag's file is found from here, and a game's program from the league's origin.
        with at_game(league, GAME_TRIAL) if old.game.program else nullcontext():
            game = with_settings(old.game, own, (), old.seats, locate) if own else old.game
    with locate("increment_ms"):
        clock = changed_clock(old.clock, given_fields(Clock, settings))
    with locate("move_ms"):
        # A game's own clock replaces the league's, and must not clash with the flags.
        usual = changed_clock(Clock(), given_fields(Clock, settings)) if own else clock
        if game.configured_clock(own, usual) != usual:
            clock = game.configured_clock(own, usual)
    plan = replace(with_game(old, game), clock=clock)
    if old.seats > 1 and (old.ranked_by == old.game.ranked_by or not game.gives_scores):
        plan = replace(plan, ranked_by=game.ranked_by)
    plan = with_limits(plan, settings, locate)
    plan = replace(plan, format=replace(plan.format, revision=revision))
    if text is not None:
        folder = league.directory.resolve() / f"{GAME_COPY}-{revision}"
        plan = with_copy(from_here(plan, league.directory), folder)
    return LeagueStore(league.directory, league.database, plan)


def _named_game(text: str, old: Game, given: Settings) -> Game:
    """A game of the same kind as the `old` one keeps its settings."""
    check_utf8([text], "the league")
    is_built_in = old.name in (each.name for each in built_in_games())
    kept = {} if is_built_in else {each.name: getattr(old, each.name) for each in old.options}
    game = find_game(text, {**kept, **given})
    if game.name != old.name:
        return find_game(text, given)
    return old if is_built_in else replace(game, **kept)  # type: ignore[type-var]


def _differs(league: LeagueStore, new: LeagueStore, has_new_files: bool) -> bool:
    old, plan = league.plan, new.plan
    limits = {name: getattr(old.game, name, None) for name in _LIMITS_OF_GAMES}
    fields = asdict(plan.game) | limits, asdict(old.game) | limits  # type: ignore[arg-type]
    if plan.clock != old.clock or plan.game.name != old.game.name or fields[0] != fields[1]:
        return True
    if not (has_new_files and plan.game.program):
        return False
    files = digests_of_copy(new)  # with none, there is no telling whether its program is the same
    return not (files and files == league.fingerprint(GAME_PROGRAM) == digests_of_copy(league))


def _take_up(
    league: LeagueStore,
    new: LeagueStore,
    has_new_files: bool,
    keeps_ratings: bool,
    say: Callable[[str], None],
) -> None:
    old, plan = league.plan, new.plan
    if keeps_ratings and plan.game.gives_scores != old.game.gives_scores:
        raise InputError("only one of the two games gives scores, so the ratings cannot be kept")
    with at_unchecked_game(new, GAME_TRIAL):
        check_playable(new, plan)
        if plan.secret and (has_new_files or plan.game != old.game):
            plan = with_secret(plan, say)
        holds = _checked_entries(league, plan, keeps_ratings, say)
    files = digests_of_copy(new) if has_new_files else league.fingerprint(GAME_PROGRAM)
    with league.transaction():
        set_aside(league, with_results=not keeps_ratings)
        before = league.roster()
        if not keeps_ratings:
            plan = replace(plan, format=replace(plan.format, earlier_games=league.last_number()))
            league.forget_games()
        league.replace_plan(plan)
        league.database.execute("DELETE FROM programs WHERE number = ?", (GAME_PROGRAM,))
        if files:
            league.save_fingerprint(GAME_PROGRAM, files)
        for number, version in enumerate(before.versions):
            if version.bot and version.bot.clock:
                league.change(before, number, bot=_with_clock(version.bot, old.clock, plan.clock))
        store_holds(league, holds)
        if not keeps_ratings:
            _choose_anchor(league, before.anchor)
        elif has_new_files:
            play_failures_again(league, True, say)
    note_new_anchor(league, before, say)


def _checked_entries(
    league: LeagueStore, plan: Plan, keeps_ratings: bool, say: Callable[[str], None]
) -> dict[int, str | None]:
    old, failures = league.board(), list[GameError]()
    bots = tuple(_with_clock(bot, league.plan.clock, plan.clock) for bot in old.plan.entrants)
    board = Scoreboard(replace(plan, entrants=bots), old.roster)
    if keeps_ratings:
        board.tallies = old.tallies
    holds = tried_holds(league, board, plan, True, say, failures.append)
    if failures and not any(bots[each].program and not why for each, why in holds.items()):
        raise InputError(f"the new game failed in its trials, so nothing is changed: {failures[0]}")
    return holds


def _with_clock(bot: BotSpec, old: Clock, new: Clock) -> BotSpec:
    """A bot's own clock follows the league's, except where it differed."""
    if not bot.clock:
        return bot
    own = {key: value for key, value in asdict(bot.clock).items() if value != getattr(old, key)}
    return replace(bot, clock=replace(new, **own))


def _choose_anchor(league: LeagueStore, former: int | None) -> None:
    """New ratings need one that plays: the former anchor, its successor, a baseline, or any."""
    roster = league.roster()
    versions, name = roster.versions, None if former is None else roster.versions[former].name
    fit = [each for each in roster.playing if each == former or each in roster.current]
    first = min(
        fit, key=lambda n: (versions[n].name != name, not versions[n].is_baseline, n), default=0
    )
    for number, version in enumerate(versions):
        if (may_anchor := number >= first and number in fit) != version.may_anchor:
            league.change(roster, number, may_anchor=may_anchor)
