"""The schedule of a league, which never ends: each set is the one that says most just then."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import nullcontext, suppress
from math import inf
from time import perf_counter

from bomber.contest.league.arrivals import Arrivals
from bomber.contest.league.core_turns import CoreTurns
from bomber.contest.plan import Fixture, GameRecord, Plan
from bomber.contest.record import FAILURES_IN_A_ROW, Recorder
from bomber.contest.schedules.fixtures import set_of
from bomber.contest.schedules.matchmaking import Matchmaker
from bomber.contest.schedules.pairing import Tablemates
from bomber.contest.schedules.seatings import cycle_sets, seated
from bomber.contest.seeds import set_seed
from bomber.contest.stats.distinct import DistinctGames
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import few_distinct
from bomber.contest.store.database import REPLAYS, game_file
from bomber.contest.store.league import LeagueStore
from bomber.errors import GameError

ENOUGH_GAMES = 1000  # of each version, on a site

# In seconds, after many games in a row have failed: the first rest, and the longest.
_RESTS = 60.0, 3600.0


def sets_at(plan: Plan, table: Tablemates, last_number: int) -> Iterator[Fixture]:
    """One set, or with teams as many as make all of the table mates equally often."""
    for index in range(cycle_sets(plan)):
        first = last_number + index * plan.set_size + 1
        order = seated(plan, table, first // plan.seats)
        yield from set_of(order, first, first, set_seed(plan, first), plan.seats)


class Ladder:
    """`games` is how many more to play; None has no end."""

    is_decided = False

    def __init__(
        self,
        league: LeagueStore,
        recorder: Recorder,
        arrivals: Arrivals,
        games: int | None,
    ) -> None:
        self._league, self._recorder, self._arrivals = league, recorder, arrivals
        self._left = games or inf  # that are still to be handed out
        self._waiting: deque[Fixture] = deque()
        self._is_stale = False  # whether this stretch must end
        self._distinct, self._scored = DistinctGames(), 0
        self._rest_seconds, self._rests_until = _RESTS[0], 0.0
        self._failing: tuple[Plan, list[int]] | None = None  # the league when it began to rest
        self._cores = CoreTurns(league.directory) if arrivals.plays_here else None

    def plans(self) -> Generator[Plan, None, None]:
        """Games in play end before an entry is built, so that no build takes their cores."""
        recorder, arrivals = self._recorder, self._arrivals
        try:
            while self._left:
                board = arrivals.board_with_entrants(self._left == inf, self._rests)
                playing = set(board.roster.playing)
                self._matchmaker = Matchmaker(board, set_seed(board.plan, board.played))
                recorder.board, recorder.refit = board, self._matchmaker.refit
                self._waiting = self._unfinished(playing)
                self._last_left_over = self._league.last_number()
                with self._cores.turn() if self._cores else nullcontext():
                    self._is_stale = bool(arrivals.uploads.next_due()) or arrivals.has_changed()
                    yield arrivals.plan_of(board)
                recorder.note_ratings()
        finally:
            if doubt := few_distinct(self._distinct, self._scored):
                recorder.say(f"warning: in this run, {doubt}")

    def next_fixture(self) -> Fixture | None:
        if not self._left:
            return None
        board = self._recorder.board
        if not self._is_stale and (fixture := self._arrivals.practice.next_fixture(board)):
            return fixture
        if (
            self._is_stale
            or self._rests(board)
            or len(board.roster.playing) < board.plan.table_size
        ):
            return None
        if not self._waiting:
            if self._has_enough_games(board):
                return None
            table, last = self._matchmaker.choose(), self._league.last_number()
            self._waiting += sets_at(self._league.plan, table, last)
            self._league.add_pending(self._waiting)
        fixture = self._waiting.popleft()
        self._matchmaker.expect(fixture.entrants)
        self._left -= 1
        return fixture

    def learn(self, game: GameRecord) -> None:
        if not game.fixture.is_practice:
            self._score(game)
        self._arrivals.site.report("run", None)
        must_give_way = bool(self._cores and self._cores.must_give_way())
        self._is_stale = self._is_stale or must_give_way or self._arrivals.has_news()

    def _rests(self, board: Scoreboard) -> bool:
        """A new entrant or a new setting may end the failures, and so ends a rest."""
        if self._arrivals.final.is_in_play():
            return True
        if self._has_enough_games(board) and not self._league.pending():
            return True
        is_early = perf_counter() < self._rests_until
        return is_early and self._failing == (self._league.plan, board.roster.playing)

    def _has_enough_games(self, board: Scoreboard) -> bool:
        """Results are kept for ever, so a site's league must not play all through a term."""
        games = (sum(board.tallies[each].outcomes) for each in board.roster.playing)
        return self._arrivals.site.must_go_on and all(count >= ENOUGH_GAMES for count in games)

    def _score(self, game: GameRecord) -> None:
        self._matchmaker.learn(game, was_chosen=game.fixture.number > self._last_left_over)
        self._recorder.score(game)
        failures, site = self._recorder.failures_in_a_row, self._arrivals.site
        if failures >= FAILURES_IN_A_ROW and self._matchmaker.is_hopeless:
            if not site.must_go_on:
                raise GameError(f"stopped because {failures} games in a row failed")
            if not self._rests(self._recorder.board):
                self._rest(f"{failures} games in a row failed", game)
        if not game.error:
            self._scored += 1
            self._distinct.add(game.digest)
            self._rest_seconds, self._rests_until = _RESTS[0], 0.0
            site.report("games", None)

    def _rest(self, why: str, last: GameRecord) -> None:
        until = f"for {self._rest_seconds / 60:.0f} min, or until the league changes"
        self._arrivals.site.report("games", f"{why}, so rated games wait {until}: {last.error}")
        self._failing = self._league.plan, self._recorder.board.roster.playing
        self._rests_until = perf_counter() + self._rest_seconds
        self._rest_seconds = min(2 * self._rest_seconds, _RESTS[1])

    def _unfinished(self, playing: set[int]) -> deque[Fixture]:
        """What is left of earlier sets, so that each of them gets all its seatings."""
        fixtures: deque[Fixture] = deque()
        for fixture in self._league.pending():
            if playing.issuperset(fixture.entrants):
                fixtures.append(fixture)
                continue
            self._league.drop_pending(fixture.number)
            if self._league.find(fixture):  # a void game keeps its replay
                continue
            for path in self._league.directory.glob(game_file(REPLAYS, fixture.number, ".*")):
                with suppress(OSError):
                    path.unlink()
        return fixtures
