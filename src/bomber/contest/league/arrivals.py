"""What changes a league while it runs: dropped files, and the commands of other processes."""

import os
import time
from pathlib import Path

from bomber.contest.league.adding import fingerprint_of_entry
from bomber.contest.league.watching import Watcher
from bomber.contest.record import Recorder
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.league import LeagueStore
from bomber.errors import InputError
from bomber.match.spec import BotSpec
from bomber.system.installation import IS_UNIX
from bomber.system.programs import find_program, why_not_for_this_machine
from bomber.text import printable

_IDLE_SECONDS = 0.1


class Arrivals:
    """`plays_here` is false if a cluster plays the games."""

    def __init__(
        self, league: LeagueStore, recorder: Recorder, watched: Path | None, plays_here: bool
    ) -> None:
        self._league, self._recorder, self._plays_here = league, recorder, plays_here
        self._watcher = Watcher(league, watched, recorder.say) if watched else None
        self._dropped: list[Path] = []
        self._changes = 0

    def take_first_drops(self) -> None:
        while self._watcher:
            for path in self._watcher.ready():
                self._watcher.take(path)
            if self._watcher.has_settled or time.perf_counter() > self._watcher.start_deadline:
                return
            time.sleep(_IDLE_SECONDS)

    def has_news(self) -> bool:
        if self._watcher and not self._dropped:
            self._dropped = self._watcher.ready()
        return bool(self._dropped) or self._league.changes_by_others() != self._changes

    def board_with_entrants(self, may_wait: bool) -> Scoreboard:
        """The league as it stands, once it has the entrants for a game."""
        has_said = False
        while True:
            while self._watcher and self._dropped:
                self._watcher.take(self._dropped.pop(0))
            self._changes = self._league.changes_by_others()
            self._league.read_plan()
            board = self._league.board()
            count, seats = len(board.roster.playing), board.plan.seats
            if count >= seats:
                self._admit(board)
                return board
            lack = f"a game needs {seats} entrants, and the league has {count}"
            if not (may_wait or self._watcher):
                is_held = count < len(board.roster.due)
                remedy = "set` can let in those held back" if is_held else "add` adds one"
                raise InputError(f"{lack}; `bomber league {remedy}")
            if not has_said:
                self._recorder.say(f"waiting: {lack}")
                has_said = True
            while not self.has_news():
                time.sleep(_IDLE_SECONDS)

    def _admit(self, board: Scoreboard) -> None:
        """Forfeits stay in the ratings, so none may be the doing of the host's machine or disk."""
        watch, problems = self._recorder.watch, []
        for number in (each for each in board.roster.playing if each not in watch):
            bot = board.plan.entrants[number]
            if why := self._why_unable_to_start(bot):
                problems.append(printable(f"{bot.name} cannot start on this machine: {why}"))
            elif files := fingerprint_of_entry(self._league, board.roster.versions[number]):
                watch.watch_copy(number, bot.name, files, any(board.tallies[number].outcomes))
        if problems:
            advice = "install or put back what is missing, or retire each and add it again"
            raise InputError("\n".join([*problems, advice]))

    def _why_unable_to_start(self, bot: BotSpec) -> str | None:
        if not bot.program:
            return None
        # The league of an older release has no list of an entry's files, only its command.
        main = next((word for word in bot.command[:2] if word.startswith("./")), ".")
        path = Path(bot.cwd or "", main)
        if not (path.exists() or find_program(main, bot.cwd)):
            return f"{path} is gone"
        if IS_UNIX and main == bot.command[0] and not os.access(path, os.X_OK):
            return f"{path} is not executable"
        return why_not_for_this_machine(bot.program) if self._plays_here else None
