"""Takes a league's run from one revision to the next, and thins its replays on the way."""

from collections.abc import Callable
from contextlib import suppress

from bomber.contest.executors.job import UnfitEntrantError
from bomber.contest.league.revisions import finish_killed_revising
from bomber.contest.league.settings import store_holds
from bomber.contest.league.thinning import Thinning
from bomber.contest.plan import GameRecord
from bomber.contest.record import OnGame
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.league import LeagueStore, RevisedError
from bomber.errors import BomberError


def follow_revisions(
    league: LeagueStore,
    games: int | None,
    on_game: OnGame,
    say: Callable[[str], None],
    play: Callable[[int | None, OnGame], None],
) -> None:
    """Call `play` for each revision, with the `games` that are left. Those in play are dropped."""

    def count(board: Scoreboard, game: GameRecord) -> None:
        nonlocal games
        games = games and games - 1
        on_game(board, game)
        thinning.add(game.fixture.number)

    while games != 0:
        league.keep_to_revision()
        with suppress(RevisedError):
            try:
                finish_killed_revising(league)
                thinning = Thinning(league, say)
                play(games, count)
                return
            except UnfitEntrantError as error:
                with league.transaction():
                    store_holds(league, {error.entrant: str(error)})
                continue
            except (BomberError, OSError):
                league.read_plan()  # It may only have missed files that a revision has moved.
                raise
        say("note: the league has a new revision, and goes on with that")
