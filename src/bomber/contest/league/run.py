"""Plays a league's games, while entrants come and go."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.evidence import ProgramWatch
from bomber.contest.league.adding import check_not_live, check_playable
from bomber.contest.league.arrivals import Arrivals
from bomber.contest.league.following import follow_revisions
from bomber.contest.league.game_copy import GAME_RUN, at_game
from bomber.contest.league.settings import bring_up_to_date, held_back, take_up_mended_game
from bomber.contest.league.site_link import SiteLink
from bomber.contest.options import RunOptions, run_options
from bomber.contest.record import OnGame, Recorder
from bomber.contest.run import run_contest
from bomber.contest.schedules.ladder import Ladder
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import running_league
from bomber.match.options import Settings, with_options


def run_league(
    directory: Path,
    games: int | None,
    watched: Path | None,
    settings: Settings,
    on_game: OnGame,
    say: Callable[[str], None],
) -> None:
    """Play so many more `games`, or with None for ever. `watched` is a drop folder."""
    options = run_options({**settings, "out": directory})
    with running_league(directory, say) as league:
        check_not_live(league)
        with closing(SiteLink(league.directory, games is None, say)) as site:

            def play(left: int | None, on_each: OnGame) -> None:
                _play(league, site, left, watched, settings, options, on_each, say)

            site.keep_going(lambda: follow_revisions(league, games, on_game, say, play))


def _play(
    league: LeagueStore,
    site: SiteLink,
    games: int | None,
    watched: Path | None,
    settings: Settings,
    options: RunOptions,
    on_game: OnGame,
    say: Callable[[str], None],
) -> None:
    recorder = Recorder(league.board(), league, say, on_game, options.allow_changes)
    arrivals = Arrivals(league, recorder, site, watched, options, settings)
    limits = with_options(league.plan.limits, settings)
    if not league.format.has_copy:  # What is copied must be the game that it has played.
        with at_game(league, GAME_RUN, ProgramWatch(league, options.allow_changes, say)):
            check_playable(league, replace(league.plan, limits=limits))
    bring_up_to_date(league, say)
    with at_game(league, GAME_RUN, recorder.watch):
        take_up_mended_game(league, limits, recorder.watch.has_game_changed, say)
        for line in held_back(league.roster()):
            say(line)
        site.has_begun = True
        arrivals.take_first_drops()
        run_contest(Ladder(league, recorder, arrivals, games), recorder, options)
