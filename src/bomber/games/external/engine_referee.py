"""A referee that is a program speaking START/STOP frames."""

from collections import deque
from collections.abc import Callable, Sequence
from math import inf
from time import monotonic

from bomber.errors import EngineError, ProtocolError
from bomber.games.external.verdict import Verdict
from bomber.match.journal import Log
from bomber.match.loop import RemoteReferee
from bomber.match.referee import Outcome
from bomber.match.seat import Table
from bomber.match.spec import EngineGame
from bomber.protocols.frames import NO_ACTION, FrameReader, encode_frame, excerpt
from bomber.system.process import Process
from bomber.system.programs import runnable
from bomber.system.reactor import Timer

_EXIT_SECONDS = 2.0  # for an engine whose game is over, or whose stdout has ended


class FirstActionError(EngineError):
    """The engine failed in answer to the first action, so it may want the other label."""


class EngineReferee(RemoteReferee):
    """Failures are raised from the reactor as EngineError, once the engine's last words are in."""

    def __init__(self, table: Table, setup: EngineGame, seats: int, action_label: str) -> None:
        self.acting = (0,)
        self.waiting = True
        self._table = table
        self._setup = setup
        self._seats = seats
        self._action_label = action_label
        self._log = Log(table.journal, 0, "engine", table.limits.log_bytes)
        self._reader = FrameReader(self._on_frame, self._log.write, table.limits.frame_bytes)
        self._timer = Timer(table.reactor, self._on_silence)
        self._patience = setup.engine_ms / 1000 or inf
        self._verdict = Verdict(seats)
        self._process: Process | None = None
        self._early: deque[tuple[bytes, bytes]] = deque()  # frames that came before they were due
        self._due = b"settings"
        self._seat = 1
        self._place = " 1 1"  # the turn and the seat, as labels carry them
        self._settings = self._view = self._answered_view = b""
        self._turns_played = 0
        self._fault: str | None = None
        self._label_proved = setup.action_label != "auto"
        self._on_trial = False  # between the first action and the frame that follows it

    def start(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        command = self._setup.command
        try:
            self._process = Process(
                self._table.reactor,
                runnable(command),
                self._setup.cwd,
                self._log,
                self._on_output,
                self._on_exit,
                most_unread=self._table.limits.frame_bytes,
            )
        except OSError as error:
            raise EngineError(f"cannot start the engine {command[0]!r}: {error.strerror}") from None
        self._process.write(encode_frame(b"players", b"%d\n" % self._seats))
        self._timer.set(monotonic() + self._patience)

    @property
    def announcing(self) -> bool:
        return self._seat in self._verdict.told

    def settings(self) -> bytes:
        return self._settings

    def view(self, seat: int) -> bytes:
        return self._view

    def record(self) -> str:
        return self._answered_view.decode(errors="replace")

    def outcome(self) -> Outcome:
        return self._verdict.outcome("max_turns")

    def play(self, actions: Sequence[str | None]) -> None:
        process = self._process
        assert process
        label = self._action_label + self._place
        try:
            process.write(f"START {label}\n{actions[0] or NO_ACTION}\nSTOP {label}\n".encode())
        except ProtocolError as error:
            self._fail(f"it {error}")
        self._answered_view = self._view
        if self._seat < self._seats:
            self._seat += 1
        elif self._verdict.told and self._verdict.all_told:
            self._end()
            return
        else:
            self._seat = 1
            self.turn += 1
        self._place = place = f" {self.turn + 1} {self._seat}"
        self._due = b"turn" + place.encode()
        self.waiting = True
        self._timer.set(monotonic() + self._patience)
        if not self._label_proved:
            self._put_label_on_trial()
        if self._early:
            self._on_frame(*self._early.popleft(), early=True)
            if not self._early:
                process.resume_output()
        elif process.exit_code is not None:
            self._on_exit()

    def finish(self) -> None:
        assert self._process
        self._log.flush()
        self._log.hold()
        self._timer.discard()
        self.acting = ()
        self.waiting = self._process.exit_code is None
        if self._verdict.all_told:
            self._process.stop(_EXIT_SECONDS)
        else:
            self._process.kill()

    def close(self) -> None:
        self._timer.discard()
        if self._process:
            self._process.close()

    def _put_label_on_trial(self) -> None:
        self._on_trial = True
        if not self._verdict.named:
            startup = self._table.clock.startup_ms / 1000 or inf
            self._timer.set(monotonic() + min(startup, self._patience))

    def _on_output(self, data: bytes) -> None:
        assert self._process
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
            assert self._process
            self._early.append((label, body))
            self._process.pause_output()
        elif self._fault and not early:
            return
        elif label != self._due:
            self._early.clear()
            self._fail(f"it sent {excerpt(b'START ' + label)}")
        elif label == b"settings":
            self._settings = body
            self._due = b"turn 1 1"
            self._timer.set(monotonic() + self._patience)
        else:
            self._view = body
            self.acting = (self._seat - 1,)
            if body.find(b"WINNER") >= 0 or self._verdict.told:
                self._hear_verdict(body)
            else:
                self._turns_played = self.turn + 1
            if self._on_trial and not early:
                self._on_trial, self._label_proved = False, True
                self._table.journal.release()
            self.waiting = False
            self._timer.when = inf
            self._wake()

    def _hear_verdict(self, body: bytes) -> None:
        self._verdict.hear(self._seat, body)
        winner = self._verdict.told.get(self._seat)
        if winner is None:
            self._turns_played = self.turn + 1
        elif winner > self._seats:
            raise EngineError(f"the engine named WINNER {winner} in a game of {self._seats} seats")
        elif winner > 0:
            self._patience = min(self._patience, _EXIT_SECONDS)

    def _on_silence(self) -> None:
        self._fail("it fell silent: is its output flushed?")

    def _fail(self, fault: str) -> None:
        assert self._process
        self._fault = self._fault or fault
        if self._process.exit_code is None:
            self._process.kill()
        elif self.waiting:
            self._on_exit()

    def _on_exit(self) -> None:
        assert self._process
        if not self.waiting or self._early:
            return
        left_in_order = self._process.exit_code == 0 and not self._fault
        if self._process.exit_code == 0:
            self._log.flush()
        if not self.acting:
            self.waiting = False
            self._wake()
        elif (
            self._verdict.named or self._verdict.all_told or (self._verdict.told and left_in_order)
        ):
            self._end()
        else:
            came = self._fault or f"it {self._process.describe_end()} without naming a winner"
            raise (FirstActionError if self._on_trial else EngineError)(
                f"the engine failed: expected {excerpt(b'START ' + self._due)}, but {came}"
                + self._log.quote()
            )

    def _end(self) -> None:
        self.acting = ()
        self.turn = self._turns_played
        self.waiting = False
        self._timer.when = inf
        self._wake()
