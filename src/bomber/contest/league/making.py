"""Makes a new league."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.game_files import game_files
from bomber.contest.league.game_copy import GAME_COPY, copy_game
from bomber.contest.plan import League, Plan
from bomber.contest.store.database import FILE_NAME
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import writing
from bomber.entries.files import remove
from bomber.errors import InputError
from bomber.system.disks import portable_path
from bomber.text import is_utf8, printable


def make_league(directory: Path, plan: Plan, say: Callable[[str], None]) -> None:
    """The game's relative paths start from the working directory."""
    if program := plan.game.program:
        origin = portable_path(Path.cwd(), directory.resolve())
        if not all(map(is_utf8, [origin, *game_files(program)])):
            raise InputError("the game's files must have UTF-8 names, for the league to hold them")
        plan = replace(plan, format=League(plan.seats, origin))
    with writing(directory.absolute(), plan, say) as league:
        assert isinstance(league, LeagueStore)
        try:
            has_copy = copy_game(league, with_origin=False)
        except BaseException:  # Half a league would keep the next try from making a whole one.
            league.database.close()
            remove(directory / GAME_COPY)
            (directory / FILE_NAME).unlink()
            raise
        if has_copy:
            say(printable(f"the league plays its own copy of the game, in {directory / GAME_COPY}"))
        elif program:
            say(
                "note: the game's command names no file to copy, so it changes if that program does"
            )
