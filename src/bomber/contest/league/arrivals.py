"""What changes a league while it runs: drops, uploads, and the commands of other processes."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.league.admitting import CannotStartError, admit
from bomber.contest.league.final_lock import FinalWatch
from bomber.contest.league.practice_pauses import PracticePauses
from bomber.contest.league.practising import PracticeGames
from bomber.contest.league.site_link import SiteLink
from bomber.contest.league.uploading import Uploads
from bomber.contest.league.watching import Watcher
from bomber.contest.options import RunOptions
from bomber.contest.plan import Plan
from bomber.contest.record import Recorder
from bomber.contest.roster import Roster
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.league import LeagueStore
from bomber.errors import InputError
from bomber.match.options import Settings, with_options
from bomber.match.spec import builtin

_RESTING = builtin("")  # stands for a version that gets no games, so that no worker needs its files
_IDLE_SECONDS = 0.1
_RECHECK_SECONDS = 30.0  # between two looks at the versions that could not be admitted


class Arrivals:
    """`limits` go before the league's own."""

    def __init__(
        self,
        league: LeagueStore,
        recorder: Recorder,
        site: SiteLink,
        watched: Path | None,
        options: RunOptions,
        limits: Settings,
    ) -> None:
        self._league, self._recorder, self._limits = league, recorder, limits
        self.plays_here, self.final = not options.scheduler, FinalWatch(league.directory)
        self.site, self.practice = site, PracticeGames(league, site)
        recorder.keep_practice = self.practice.keep
        self._pauses = PracticePauses(self.practice, recorder, options, self._practice_plan)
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
                with self._pauses.allowed():
                    self._watcher.take(path)
            if self._watcher.has_settled or time.perf_counter() > self._watcher.start_deadline:
                return
            time.sleep(_IDLE_SECONDS)

    def has_changed(self) -> bool:
        """Whether another process has changed the league since the last board."""
        return self._league.changes_by_others() != self._changes

    def has_news(self) -> bool:
        if self._watcher and not (self._dropped or self.final.is_in_play()):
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
            board = self._new_board()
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

    def plan_of(self, board: Scoreboard) -> Plan:
        """For the games that are played on this board."""
        playing, plan = set(board.roster.playing), board.plan
        bots = (bot if number in playing else _RESTING for number, bot in enumerate(plan.entrants))
        return replace(plan, entrants=tuple(bots), limits=with_options(plan.limits, self._limits))

    def _new_board(self) -> Scoreboard:
        self._changes = self._league.changes_by_others()
        self._league.read_plan()
        self._admit(board := self._league.board())
        return board

    def _practice_plan(self) -> Plan:
        self._recorder.board = self._new_board()
        return self.plan_of(self._recorder.board)

    def _take_hand_ins(self) -> None:
        while self._watcher and self._dropped:
            with self._pauses.allowed():
                self._watcher.take(self._dropped.pop(0))
        while upload := self.uploads.next_due():
            with self._pauses.allowed():
                self.uploads.take(upload)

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
