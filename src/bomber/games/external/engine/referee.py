"""Runs an engine's process as a referee."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from enum import Enum, auto
from math import inf
from time import monotonic

from bomber.errors import EngineError, ProtocolError
from bomber.games.external.engine.exchange import ACTION_DUE, OVER, Exchange
from bomber.games.external.engine.game import EngineGame, FirstActionError
from bomber.match.blame import Conditions, start_fault
from bomber.match.journal import Log
from bomber.match.loop import RemoteReferee
from bomber.match.referee import Outcome
from bomber.match.seat import Table
from bomber.protocols.frames import FrameReader, encode_frame, excerpt
from bomber.system.process import Process
from bomber.system.programs import runnable
from bomber.system.reactor import Timer

_EXIT_SECONDS = 2.0  # for an engine whose game is over, or whose stdout has ended


class _Label(Enum):
    """What is known of the action label that `auto` guessed."""

    UNTRIED = auto()
    ON_TRIAL = auto()  # between the first action and the frame that follows it


class EngineReferee(RemoteReferee):
    """Failures are raised from the reactor as EngineError, once the engine's last words are in."""

    def __init__(self, game: EngineGame, seats: int, auto_label: str) -> None:
        self.acting = (0,)
        self.waiting = True
        self._game = game
        self._seats = seats
        is_auto = game.action_label == "auto"
        self._exchange = Exchange(seats, auto_label if is_auto else game.action_label)
        self._guess = _Label.UNTRIED if is_auto else None  # None once the label is sure
        self._may_start_again = is_auto and auto_label == "action"
        self._patience = game.engine_ms / 1000 or inf
        self._early: deque[tuple[bytes, bytes]] = deque()  # frames that came before they were due
        self._answered_view = b""
        self._fault: str | None = None
        self._resources = ExitStack()

    def start(self, table: Table, wake: Callable[[], None]) -> None:
        self._table, self._wake = table, wake
        self._conditions = Conditions()
        self._log = Log(table.journal, 0, "engine", table.limits.log_bytes)
        self._reader = FrameReader(self._on_frame, self._log.write, table.limits.frame_bytes)
        self._timer = Timer(
            table.reactor, lambda: self._fail("it fell silent: is its output flushed?")
        )
        self._resources.callback(self._timer.discard)
        if self._may_start_again and not table.journal.debug:
            table.journal.hold()  # until the engine has taken its first action
        command = self._game.command
        try:
            self._process = Process(
                table.reactor,
                runnable(command),
                self._game.cwd,
                self._log,
                self._on_output,
                self._on_exit,
                most_unread=table.limits.frame_bytes,
            )
        except OSError as error:
            fault = start_fault(error, command[0]).replace("start", "start the engine", 1)
            raise EngineError(fault) from None
        self._resources.callback(self._process.close)
        self._process.write(encode_frame(b"players", b"%d\n" % self._seats))
        self._timer.set(monotonic() + self._patience)

    @property
    def announcing(self) -> bool:
        return self._exchange.seat in self._exchange.verdict.told

    def settings(self) -> bytes:
        return self._exchange.settings

    def view(self, seat: int) -> bytes:
        return self._exchange.view

    def record(self) -> str:
        return self._answered_view.decode(errors="replace")

    def outcome(self) -> Outcome:
        return self._exchange.verdict.outcome("max_turns")

    def play(self, actions: Sequence[str | None]) -> None:
        process, exchange = self._process, self._exchange
        try:
            process.write(exchange.answer(actions[0]))
        except ProtocolError as error:
            self._fail(f"it {error}")
        self._answered_view = exchange.view
        if exchange.state == OVER:
            self._end()
            return
        self.turn = exchange.turn - 1
        self.waiting = True
        self._timer.set(monotonic() + self._patience)
        if self._guess:
            self._put_label_on_trial()
        if self._early:
            self._on_frame(*self._early.popleft(), early=True)
            if not self._early:
                process.resume_output()
        elif process.exit_code is not None:
            self._on_exit()

    def forgive(self, seconds: float) -> None:
        self._timer.set(self._timer.when + seconds)

    def finish(self) -> None:
        self._log.flush()
        self._log.hold()
        self._timer.discard()
        self.acting = ()
        self.waiting = self._process.exit_code is None
        if self._exchange.verdict.all_told:
            self._process.stop(_EXIT_SECONDS)
        else:
            self._process.kill()

    def close(self) -> None:
        self._resources.close()

    def _put_label_on_trial(self) -> None:
        self._guess = _Label.ON_TRIAL
        if not self._exchange.verdict.named:
            startup = self._table.clock.startup_ms / 1000 or inf
            self._timer.set(monotonic() + min(startup, self._patience))

    def _on_output(self, data: bytes) -> None:
        if self._fault or not self.acting:
            return
        try:
            self._reader.feed(data)
        except ProtocolError as error:
            self._fail(f"it {error}")
        if not data:
            self._process.stop(_EXIT_SECONDS)

    def _on_frame(self, label: bytes, body: bytes, early: bool = False) -> None:
        if not self.waiting or (self._early and not early):
            self._early.append((label, body))
            self._process.pause_output()
            return
        if self._fault and not early:
            return
        exchange = self._exchange
        try:
            exchange.receive(label, body)
        except ProtocolError as error:
            self._early.clear()
            self._fail(f"it {error}")
            return
        if exchange.state != ACTION_DUE:
            self._timer.set(monotonic() + self._patience)
            return
        self.acting = (exchange.seat - 1,)
        if exchange.verdict.told and exchange.verdict.told.get(exchange.seat, 0) > 0:
            self._patience = min(self._patience, _EXIT_SECONDS)
        # A frame that was written ahead does not show that the engine took the action.
        if self._guess and self._guess is _Label.ON_TRIAL and not early:
            self._guess = None
            self._table.journal.release()
        self.waiting = False
        self._timer.when = inf
        self._wake()

    def _fail(self, fault: str) -> None:
        self._fault = self._fault or fault
        if self._process.exit_code is None:
            self._process.kill()
        elif self.waiting:
            self._on_exit()

    def _on_exit(self) -> None:
        if not self.waiting or self._early:
            return
        verdict = self._exchange.verdict
        left_in_order = self._process.exit_code == 0 and not self._fault
        if self._process.exit_code == 0:
            self._log.flush()
        if not self.acting:
            self.waiting = False
            self._wake()
        elif verdict.named or verdict.all_told or (verdict.told and left_in_order):
            self._end()
        else:
            self._conditions.check("the engine", self._process.was_killed_by_another)
            came = self._fault or f"it {self._process.describe_end()} without naming a winner"
            due = excerpt(b"START " + self._exchange.due)
            message = f"the engine failed: expected {due}, but {came}{self._log.quote()}"
            if self._guess is not _Label.ON_TRIAL:
                raise EngineError(message)
            self._table.journal.discard()  # The game starts again, so hide this try's errors.
            raise FirstActionError(message)

    def _end(self) -> None:
        self.acting = ()
        self.turn = self._exchange.turns_played
        self.waiting = False
        self._timer.when = inf
        self._wake()
