"""The schedule of a match or a tournament, whose games are scored in a fixed order."""

from collections.abc import Generator, Iterator

from bomber.contest.plan import Fixture, GameRecord, Knockout, Plan, Series, Swiss
from bomber.contest.record import FAILURES_IN_A_ROW, Recorder
from bomber.contest.schedules.fixtures import batches
from bomber.contest.store.database import Store
from bomber.contest.store.failures import awaits_mending, clear_failures, set_failures_aside
from bomber.errors import GameError
from bomber.text import printable

_FAULTY_GAMES = 100  # at the start of a tuning, after which it gives up


class FixedSchedule:
    """A game that the store holds already is taken from there, unless the game failed in it."""

    def __init__(self, recorder: Recorder) -> None:
        self.is_decided = False
        self._recorder, self._board = recorder, recorder.board
        self._batches = batches(self._board)
        self._batch: Iterator[Fixture] = iter(())
        self._handed_out = 0
        self._ended: dict[int, GameRecord] = {}  # those that wait for an earlier game
        self._stored = recorder.store.count() if recorder.store else 0
        self._last_stored = recorder.store.last_number() if recorder.store else 0
        self._has_rounds = isinstance(self._board.plan.format, Swiss | Knockout)
        self._may_play_again = True
        self._excused = 0  # failures that an older release built later rounds on
        self._is_held_up = False
        self._has_sound_game = False  # in which no seat was put out

    def plans(self) -> Generator[Plan, None, None]:
        board, store = self._board, self._recorder.store
        self._recorder.watch.watch_commands(board.plan, bool(store and awaits_mending(store)))
        if store:
            clear_failures(store.directory)
        if store and self._stored and self._recorder.watch.has_game_changed:
            self._reopen_blamed_games(store)
        if store and self._stored:
            but = ", except where the game failed" if store.game_failures() else ""
            self._recorder.say(
                f"resuming: {store.directory} already holds {self._stored:,} games,"
                f" which are not played again{but}"
            )
        yield board.plan
        if self._cannot_tune:
            fault = next(tally.first_fault for tally in board.tallies if tally.first_fault)
            raise GameError(
                f"stopped because the bot was put out in each of {board.played} games,"
                f" as in {printable(fault)}"
            )
        if self._is_hopeless or not board.scored:
            in_a_row = f"stopped because {FAILURES_IN_A_ROW} games in a row failed"
            why = in_a_row if self._is_hopeless else "every game failed"
            if store:
                set_failures_aside(store, why)
            raise GameError(why)
        if store and board.test_has_ended:
            # Workers may have played past the verdict. The results must not depend on how many.
            store.forget_after(board.played)
        if self._excused:
            board.game_failures -= self._excused
            self._recorder.say(
                "warning: void games of earlier rounds stay void, as later rounds followed"
            )
        board.finished = not self._is_held_up

    def next_fixture(self) -> Fixture | None:
        store = self._recorder.store
        while not self.is_decided:
            if fixture := next(self._batch, None):
                self._handed_out += 1
                if not (store and self._stored and (game := store.find(fixture))):
                    return fixture
                if game.is_game_failure and self._may_play_again:
                    return fixture
                self._excused += game.is_game_failure
                self.learn(game)
            # The next batch may depend on every result of this one.
            elif self._board.played < self._handed_out or not self._start_batch():
                break
        return None

    def _reopen_blamed_games(self, store: Store) -> None:
        blamed = store.blamed_games()
        if not self._has_rounds:
            with store.transaction():
                store.make_void(blamed)
            return
        # Who met whom in later rounds followed from earlier ones, as do a round's tie-breaks.
        last = next(store.games(self._last_stored)).fixture.round
        if numbers := [game.fixture.number for game in blamed if game.fixture.round == last]:
            store.forget_after(numbers[0] - 1)
            self._stored, self._last_stored = store.count(), store.last_number()

    def _start_batch(self) -> bool:
        if self._has_rounds and self._board.game_failures > self._excused:
            self._is_held_up = True  # who meets whom next must not follow from a missing result
            return False
        if (batch := next(self._batches, None)) is None:
            return False
        if self._has_rounds:
            batch = iter(fixtures := list(batch))
            self._may_play_again = self._handed_out + len(fixtures) >= self._last_stored
        self._batch = batch
        return True

    def learn(self, game: GameRecord) -> None:
        self._ended[game.fixture.number] = game
        while not self.is_decided and (due := self._ended.pop(self._board.played + 1, None)):
            self._recorder.score(due)
            if not self._has_sound_game:
                players = due.result.players if due.result else ()
                self._has_sound_game = all(player.status == "ok" for player in players)
            self.is_decided = self._board.test_has_ended or self._is_hopeless or self._cannot_tune

    @property
    def _cannot_tune(self) -> bool:
        board = self._board
        return bool(board.spsa) and board.played >= _FAULTY_GAMES and not self._has_sound_game

    @property
    def _is_hopeless(self) -> bool:
        """Only in a match do all games have the same programs."""
        has_failed = self._recorder.failures_in_a_row >= FAILURES_IN_A_ROW
        return has_failed and isinstance(self._board.plan.format, Series)
