"""Plays a league's games, while entrants come and go."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.evidence import ProgramWatch
from bomber.contest.executors.job import Executor, Job, Played
from bomber.contest.league.adding import at_origin, check_not_live, check_playable
from bomber.contest.league.history import History
from bomber.contest.league.matchmaking import Matchmaker
from bomber.contest.league.settings import bring_up_to_date, held_back
from bomber.contest.league.store import LeagueStore
from bomber.contest.league.watching import Watcher
from bomber.contest.plan import Fixture, GameRecord
from bomber.contest.run import FAILURES_IN_A_ROW, RunOptions, open_executor
from bomber.contest.seeds import set_seed
from bomber.contest.stats.distinct import DistinctGames
from bomber.contest.stats.summary import few_distinct
from bomber.contest.store.database import REPLAYS, game_file, locked
from bomber.errors import GameError, InputError
from bomber.match.spec import Limits
from bomber.system.programs import Program, why_not_for_this_machine
from bomber.text import printable

_IDLE_SECONDS = 0.1


class LeagueRun:
    """`games` is how many more to play; None has no end. `freeze` goes before the league's."""

    def __init__(
        self,
        league: LeagueStore,
        options: RunOptions,
        games: int | None,
        watched: Path | None,
        freeze: bool | None,
        on_game: Callable[[GameRecord], None],
        say: Callable[[str], None],
    ) -> None:
        check_not_live(league)
        self._league, self._on_game, self._say = league, on_game, say
        self._options = replace(options, out=league.directory)
        self._left = games or inf  # that are still to be handed out
        self._watcher = Watcher(league, watched, say) if watched else None
        self._freeze = freeze
        self._dropped: list[Path] = []
        self._history = History(league)
        self._distinct, self._scored = DistinctGames(), 0
        self._failures = 0  # in a row

    def run(self) -> None:
        league = self._league
        with locked(league.directory), at_origin(league):
            check_playable(league, replace(league.plan, limits=self._limits()))
            bring_up_to_date(league, self._say)
            for line in held_back(league.roster()):
                self._say(line)
            league.store.database.execute("PRAGMA synchronous = NORMAL")
            if self._options.replay_suffix:
                league.store.make_folder(REPLAYS)
            # Entrants are copies, so only the game's files can change.
            self._watch = ProgramWatch(
                league.plan, league.store, self._options.allow_changes, self._say
            )
            self._take_first_drops()
            if not self._options.scheduler:
                self._check_entrants()
            try:
                while self._left:
                    self._wait_for_entrants()
                    self._play_until_change()
            finally:
                if doubt := few_distinct(self._distinct, self._scored):
                    self._say(f"warning: in this run, {doubt}")

    def _limits(self) -> Limits:
        limits = self._league.plan.limits
        return limits if self._freeze is None else replace(limits, freeze=self._freeze)

    def _check_entrants(self) -> None:
        """Forfeits stay in the ratings, so none may be the machine's doing."""
        roster, problems = self._league.roster(), []
        for number in roster.playing:
            bot = self._league.bot(roster.versions[number])
            if not bot.is_builtin and (
                why := why_not_for_this_machine(Program(bot.command, bot.cwd))
            ):
                problems.append(printable(f"{bot.name} cannot start on this machine: {why}"))
        if problems:
            advice = "install what is missing, or retire each and add it again"
            raise InputError("\n".join([*problems, advice]))

    def _take_first_drops(self) -> None:
        while self._watcher:
            for path in self._watcher.ready():
                self._watcher.take(path)
            if self._watcher.has_settled or time.perf_counter() > self._watcher.start_deadline:
                return
            time.sleep(_IDLE_SECONDS)

    def _wait_for_entrants(self) -> None:
        has_said = False
        while True:
            while self._watcher and self._dropped:
                self._watcher.take(self._dropped.pop(0))
            self._changes = self._league.changes_by_others()
            self._league.read_plan()
            self._roster = self._league.roster()
            count, seats = len(self._roster.playing), self._league.plan.seats
            if count >= seats:
                return
            lack = f"a game needs {seats} entrants, and the league has {count}"
            if self._left != inf and not self._watcher:
                is_held = count < len(self._roster.due)
                remedy = "set` can let in those held back" if is_held else "add` adds one"
                raise InputError(f"{lack}; `bomber league {remedy}")
            if not has_said:
                self._say(f"waiting: {lack}")
                has_said = True
            while not self._has_news():
                time.sleep(_IDLE_SECONDS)

    def _has_news(self) -> bool:
        if self._watcher and not self._dropped:
            self._dropped = self._watcher.ready()
        return bool(self._dropped) or self._league.changes_by_others() != self._changes

    def _play_until_change(self) -> None:
        """Games in play end before an entry is built, so that no build takes their cores."""
        league, playing = self._league, self._roster.playing
        self._board = board = league.board(self._roster)
        self._matchmaker = Matchmaker(board, self._roster, set_seed(league.plan, board.played))
        self._places = {number: place for place, number in enumerate(playing)}
        self._waiting = deque(self._unfinished())
        self._last_number = league.last_number()
        entrants = tuple(board.plan.entrants[each] for each in playing)
        plan = replace(board.plan, entrants=entrants, limits=self._limits())
        in_play, is_stale = 0, False
        with open_executor(plan, self._options, self._say) as executor:
            while in_play or (self._left and not is_stale):
                if self._left and not is_stale and (not in_play or executor.has_room()):
                    self._hand_out(executor)
                    in_play += 1
                else:
                    self._keep(executor.take())
                    in_play -= 1
                    is_stale = is_stale or self._has_news()
        self._refit()

    def _unfinished(self) -> list[Fixture]:
        """What is left of earlier sets, so that each of them gets all its seatings."""
        fixtures = []
        for fixture in self._league.pending():
            if all(entrant in self._places for entrant in fixture.entrants):
                fixtures.append(fixture)
                continue
            self._league.drop_pending(fixture.number)
            for path in self._league.directory.glob(game_file(REPLAYS, fixture.number, ".*")):
                with suppress(OSError):
                    path.unlink()
        return fixtures

    def _hand_out(self, executor: Executor) -> None:
        if not self._waiting:
            table, first = self._matchmaker.choose(), self._last_number + 1
            seed = set_seed(self._league.plan, first)
            for shift in range(len(table)):
                self._waiting.append(
                    Fixture(first + shift, first, seed, table[shift:] + table[:shift])
                )
            self._league.add_pending(self._waiting)
            self._last_number += len(table)
        fixture, suffix = self._waiting.popleft(), self._options.replay_suffix
        self._matchmaker.expect(fixture.entrants)
        # The executor's plan has only those who play.
        places = tuple([self._places[entrant] for entrant in fixture.entrants])
        replay = suffix and game_file(REPLAYS, fixture.number, suffix)
        fixture = replace(fixture, entrants=places)
        executor.submit(Job(fixture, replay, self._options.reuse, self._options.pins))
        self._left -= 1

    def _keep(self, played: Played) -> None:
        game, log, host_failure = played
        entrants = tuple([self._roster.playing[place] for place in game.fixture.entrants])
        game = replace(game, fixture=replace(game.fixture, entrants=entrants))
        self._watch.confirm(())
        if host_failure:
            self._say(f"game {game.fixture.number} was played again, because {host_failure}")
        self._league.store.replace_log(game.fixture.number, log)
        self._board.add(game)
        with self._league.transaction():
            self._league.keep(game, self._board)
        self._matchmaker.learn(game)
        self._on_game(game)
        self._failures = self._failures + 1 if game.error else 0
        if self._failures >= FAILURES_IN_A_ROW and self._matchmaker.is_hopeless:
            raise GameError(f"stopped because {self._failures} games in a row failed")
        if not game.error:
            self._scored += 1
            self._distinct.add(game.digest)
        if self._history.is_due:
            self._refit()

    def _refit(self) -> None:
        self._history.note(self._board, self._roster, self._matchmaker.refit)
