"""Whether a version can play here. Forfeits stay in the ratings, so the host may cause none."""

import os
from pathlib import Path

from bomber.contest.evidence import ProgramWatch
from bomber.contest.league.adding import fingerprint_of_entry
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.league import LeagueStore
from bomber.errors import InputError
from bomber.match.spec import BotSpec
from bomber.system.installation import IS_UNIX
from bomber.system.programs import find_program, why_not_for_this_machine
from bomber.text import printable


class CannotStartError(InputError):
    pass


def admit(
    league: LeagueStore, board: Scoreboard, number: int, watch: ProgramWatch, plays_here: bool
) -> None:
    """Have its files watched. InputError says that it cannot start, or that its copy is altered."""
    bot = board.plan.entrants[number]
    if why := _why_unable_to_start(bot, plays_here):
        raise CannotStartError(printable(f"{bot.name} cannot start on this machine: {why}"))
    if files := fingerprint_of_entry(league, board.roster.versions[number]):
        watch.watch_copy(number, bot.name, files, any(board.tallies[number].outcomes))


def _why_unable_to_start(bot: BotSpec, plays_here: bool) -> str | None:
    if not bot.program:
        return None
    # The league of an older release has no list of an entry's files, only its command.
    main = next((word for word in bot.command[:2] if word.startswith("./")), ".")
    path = Path(bot.cwd or "", main)
    if not (path.exists() or find_program(main, bot.cwd)):
        return f"{path} is gone"
    if IS_UNIX and main == bot.command[0] and not os.access(path, os.X_OK):
        return f"{path} is not executable"
    return why_not_for_this_machine(bot.program) if plays_here else None
