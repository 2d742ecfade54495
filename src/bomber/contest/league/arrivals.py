"""What changes a league while it runs: drops, uploads, and the commands of other processes."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.league.admitting import CannotStartError, admit
from bomber.contest.league.practising import PracticeGames
from bomber.contest.league.site_link import SiteLink
from bomber.contest.league.uploading import Uploads
from bomber.contest.league.watching import Watcher
from bomber.contest.record import Recorder
from bomber.contest.roster import Roster
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.league import LeagueStore
from bomber.errors import InputError

_IDLE_SECONDS = 0.1
_RECHECK_SECONDS = 30.0  # between two looks at the versions that could not be admitted


class Arrivals:
    """`plays_here` is false if a cluster plays the games."""

    def __init__(
        self,
        league: LeagueStore,
        recorder: Recorder,
        site: SiteLink,
        watched: Path | None,
        plays_here: bool,
    ) -> None:
        self._league, self._recorder, self.plays_here = league, recorder, plays_here
        self.site, self.practice = site, PracticeGames(league, site)
        self.uploads = Uploads(league, site, recorder.say)
        self._watcher = Watcher(league, watched, recorder.say) if watched else None
        self._dropped: list[Path] = []
        self._changes = 0
        self._admitted: set[int] = set()
        self._unfit: dict[int, InputError] = {}
        self._next_recheck = 0.0
        self._has_said_lack = False

    def take_first_drops(self) -> None:
        while self._watcher:
            for path in self._watcher.ready():
                self._watcher.take(path)
            if self._watcher.has_settled or time.perf_counter() > self._watcher.start_deadline:
                return
            time.sleep(_IDLE_SECONDS)

    def has_changed(self) -> bool:
        """Whether another process has changed the league since the last board."""
        return self._league.changes_by_others() != self._changes

    def has_news(self) -> bool:
        if self._watcher and not self._dropped:
            self._dropped = self._watcher.ready()
        return (
            bool(self._dropped or self.uploads.next_due()) or self.has_changed() or self._mended()
        )

    def board_with_entrants(
        self, may_wait: bool, rests: Callable[[Scoreboard], bool]
    ) -> Scoreboard:
        """The league as it stands, once a game can be played. While it `rests`, none is rated."""
        while True:
            self._take_hand_ins()
            self._changes = self._league.changes_by_others()
            self._league.read_plan()
            board = self._league.board()
            self._admit(board)
            has_enough = len(board.roster.playing) >= board.plan.table_size
            self._has_said_lack &= not has_enough
            if self.practice.next_due() or (has_enough and not rests(board)):
                return board
            if not (has_enough or self.uploads.next_due()):
                self._explain_lack(board, may_wait)
            self.site.report("run", None)
            while not (self.has_news() or self.practice.next_due()):
                if has_enough and not rests(board):
                    break
                time.sleep(_IDLE_SECONDS)

    def _take_hand_ins(self) -> None:
        while self._watcher and self._dropped:
            self._watcher.take(self._dropped.pop(0))
        while upload := self.uploads.next_due():
            self.uploads.take(upload)
            if self.practice.next_due():
                return

    def _explain_lack(self, board: Scoreboard, may_wait: bool) -> None:
        count = len(board.roster.playing)
        lack = f"a game needs {board.plan.table_size} entrants, and the league has {count}"
        if not (may_wait or self._watcher):
            is_held = count < len(board.roster.due)
            remedy = "set` can let in those held back" if is_held else "add` adds one"
            raise InputError(f"{lack}; `bomber league {remedy}")
        if not self._has_said_lack:
            self._recorder.say(f"waiting: {lack}")
            self._has_said_lack = True

    def _admit(self, board: Scoreboard) -> None:
        """A run that must go on leaves out those that are unfit, on this board only."""
        self._board = board
        self._unfit = unfit = self._unfit_among(board.roster.playing)
        if unfit and not self.site.must_go_on:
            problems = list(map(str, unfit.values()))
            if any(isinstance(each, CannotStartError) for each in unfit.values()):
                problems += ["install or put back what is missing, or retire each and add it again"]
            raise InputError("\n".join(problems))
        versions, trouble = list(board.roster.versions), None
        for number, why in unfit.items():
            versions[number] = replace(versions[number], held=str(why))
        if unfit:
            board.roster = Roster(versions)
            names = ", ".join(versions[each].label for each in unfit)
            why_first = next(iter(unfit.values()))
            trouble = f"no games for {names} until that is mended or handed in anew: {why_first}"
        self.site.report("entrants", trouble)

    def _unfit_among(self, numbers: Iterable[int]) -> dict[int, InputError]:
        unfit = {}
        for number in (each for each in numbers if each not in self._admitted):
            try:
                admit(self._league, self._board, number, self._recorder.watch, self.plays_here)
                self._admitted.add(number)
            except InputError as error:
                unfit[number] = error
        self._next_recheck = time.perf_counter() + _RECHECK_SECONDS
        return unfit

    def _mended(self) -> bool:
        """Whether a version that was left out can play again."""
        if self._unfit and time.perf_counter() >= self._next_recheck:
            self._unfit_among(self._unfit)
        return not self._admitted.isdisjoint(self._unfit)
