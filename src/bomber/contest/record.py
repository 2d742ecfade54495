"""Keeps the games of a contest, whoever played them: in its store, and on its scoreboard."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter

from bomber.contest.evidence import ProgramWatch
from bomber.contest.plan import GameRecord
from bomber.contest.stats.ratings import Fit
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.database import LOGS, Store
from bomber.contest.store.league import LeagueStore
from bomber.system.signals import uninterrupted

FAILURES_IN_A_ROW = 10  # after which a schedule may give up

OnGame = Callable[[Scoreboard, GameRecord], None]  # hears of each game once it is on the board

_GROWTH = 1.1  # of a version's games between two points of its history
_REST = 20  # times as long as the last fit of the ratings took


class Recorder:
    """`keep` takes each game as it ends, and `score` takes it when its schedule says so."""

    def __init__(
        self,
        board: Scoreboard,
        store: Store | None,
        say: Callable[[str], None],
        on_game: OnGame = lambda board, game: None,
        allow_changes: bool = False,
    ) -> None:
        self.board, self.store, self.say = board, store, say
        self.watch = ProgramWatch(store, allow_changes, say)
        self.failures_in_a_row = 0
        self.refit: Callable[[], Fit] = lambda: self.board.fit()
        self.keep_practice: Callable[[GameRecord, Sequence[str]], None] = lambda game, log: None
        self._on_game = on_game
        self._add: Callable[[GameRecord], None] = self._add_to_board
        self._league = store if isinstance(store, LeagueStore) else None
        self._noted_games: dict[str, dict[int, int]] = {}  # by measure, then by version
        self._next_fit = 0.0
        # An earlier try at a game may have left a log.
        self._may_have_logs = bool(store and (store.directory / LOGS).exists())

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Within it, Ctrl-C never leaves half a game on the board, which is still summed up."""
        with uninterrupted(self._add_to_board) as self._add:
            yield

    def keep(self, game: GameRecord, log: Sequence[str] = ()) -> None:
        """InputError refuses the game if one of its programs has changed."""
        number = game.fixture.number
        self.watch.confirm(game.fixture.entrants)
        if game.fixture.is_practice:
            self.keep_practice(game, log)
            return
        if not self.store:
            for line in log:
                self.say(f"game {number}: {line}")
            return
        if log or self._may_have_logs:
            self.store.replace_log(number, log)
        if not self._league:
            self.store.add(game)
        elif completed := self._league.add_game(game):
            self.board.sets.add(*completed)

    def score(self, game: GameRecord) -> None:
        self._add(game)
        self.failures_in_a_row = self.failures_in_a_row + 1 if game.error else 0
        self._on_game(self.board, game)
        if self._league and perf_counter() >= self._next_fit:
            self.note_ratings()

    def note_ratings(self) -> None:
        """Add to a league's history of ratings."""
        assert self._league
        board, began, points = self.board, perf_counter(), []
        if (measure := board.plan.ranked_by) not in self._noted_games:
            self._noted_games[measure] = self._league.last_points()
        noted = self._noted_games[measure]
        for number, rating in enumerate(self.refit().values()):
            games = sum(board.tallies[number].outcomes)
            if games > noted.get(number, 0) * _GROWTH:
                noted[number] = games
                points.append((number, games, rating))
        if points:
            self._league.add_points(points, board)
        self._next_fit = began + _REST * (perf_counter() - began)

    def _add_to_board(self, game: GameRecord) -> None:
        self.board.add(game)
