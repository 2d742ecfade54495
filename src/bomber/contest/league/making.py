"""Makes a new league."""

from collections.abc import Callable
from pathlib import Path

from bomber.contest.league.game_copy import GAME_COPY, copy_game, from_here
from bomber.contest.plan import Plan
from bomber.contest.store.database import FILE_NAME
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import writing
from bomber.system.disks import remove_folder
from bomber.text import printable


def make_league(directory: Path, plan: Plan, say: Callable[[str], None]) -> None:
    """The game's relative paths start from the working directory."""
    with writing(directory.absolute(), from_here(plan, directory), say) as league:
        assert isinstance(league, LeagueStore)
        try:
            has_copy = copy_game(league, with_origin=False)
        except BaseException:  # Half a league would keep the next try from making a whole one.
            league.database.close()
            remove_folder(directory / GAME_COPY)
            (directory / FILE_NAME).unlink()
            raise
        if has_copy:
            say(printable(f"the league plays its own copy of the game, in {directory / GAME_COPY}"))
        elif plan.game.program:
            say(
                "note: the game's command names no file to copy, so it changes if that program does"
            )
