"""Runs an engine's process as a referee."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from math import inf
from time import perf_counter

from bomber._core import FrameReader, Timer, encode_frame, excerpt
from bomber.errors import EngineError, ProtocolError
from bomber.games.external.engine.exchange import Exchange, UnexpectedFrameError
from bomber.games.external.engine.game import EngineGame, FirstActionError
from bomber.games.external.engine.transcript import ANY_ORDER
from bomber.games.external.program_game import seed_variables
from bomber.games.external.program_referee import EXIT_SECONDS, ProgramReferee
from bomber.games.external.ranking import parse_scores
from bomber.match.pictures import parse_picture
from bomber.match.referee import Outcome
from bomber.system.warm import REUSE_VARIABLES
from bomber.text import printable

_STATEMENTS = b"scene", b"fault", b"result"
_KNOWN_LABELS = b"turn ", *_STATEMENTS
_EARLY_FRAMES = 3  # for each seat; with more of them waiting, the engine's output is left unread


class _Label(Enum):
    """What is known of the action label that `auto` guessed."""

    UNTRIED = auto()
    ON_TRIAL = auto()  # between the first action and the frame that follows it


class EngineReferee(ProgramReferee):
    def __init__(self, game: EngineGame, seats: int, seed: int, auto_label: str) -> None:
        super().__init__(game, seats, seed, game.engine_ms)
        self.acting = (0,)
        is_auto = game.action_label == "auto"
        self._dialect = auto_label if is_auto else game.action_label
        self._exchange = Exchange(seats, self._dialect)
        self._may_stay = not game.takes_seed_in_command
        self._guess = _Label.UNTRIED if is_auto else None  # None once the label is sure
        self._may_start_again = is_auto and auto_label == "action"
        self._early: deque[tuple[bytes, bytes]] = deque()  # frames that came before they were due
        self._handed: set[int] = set()  # seats whose early frames have been shown to them
        self._pictures: dict[int, str] = {}  # each seat's own
        # What was wrong with a whole frame, which no other label or earlier winner excuses.
        self._refusal: ValueError | None = None
        self._is_stale = False  # whether its frames are still those of its last game

    @property
    def announcing(self) -> bool:  # type: ignore[override]
        return self._exchange.seat in self._exchange.verdict.told

    def settings(self) -> bytes:
        return self._exchange.settings

    def picture(self, seat: int) -> str:
        return self._pictures.get(seat, "")

    def outcome(self) -> Outcome:
        return self._exchange.verdict.outcome()

    def play(self, actions: Sequence[str | None]) -> None:
        process, exchange = self._process, self._exchange
        try:
            process.write(exchange.answer(actions[0]))
        except ProtocolError as error:
            self._fail(f"it {error}")
        self._answered_view = self._views[exchange.seat - 1]
        if exchange.is_over:
            self._end()
            return
        self.waiting = True
        self._timer.set(perf_counter() + self._patience)
        if self._guess:
            self._put_label_on_trial()
        if self._early or process.exit_code is not None:
            # Not at once: the replay must get this turn before anything that follows it.
            self._early_timer.set(0)

    @property
    def _has_ended_itself(self) -> bool:
        return self._exchange.verdict.all_told or bool(self._exchange.verdict.scores)

    def _begin(self) -> None:
        context = self._context
        self._reader = FrameReader(self._on_frame, self._log.write, context.limits.frame_bytes)
        self._early_timer = Timer(context.reactor, self._take_early_frames)
        self._resources.callback(self._early_timer.discard)
        if kept := self._take_over():
            self._is_stale, self._dialect, self._guess = True, kept.dialect, None
            self._exchange = Exchange(len(self._seats), kept.dialect)
            self._process.write(encode_frame(b"seed", b"%d\n" % self._seed))
        else:
            if self._may_start_again and not context.journal.debug:
                context.journal.hold()  # until the engine has taken its first action
            offer = REUSE_VARIABLES if context.warm and self._may_stay else {}
            self._run((), seed_variables(self._seed) | offer)
        self._process.feed_directly(self._reader.feed, self._refuse)
        self._process.write(encode_frame(b"players", b"%d\n" % len(self._seats)))

    def _put_label_on_trial(self) -> None:
        self._guess = _Label.ON_TRIAL
        if not self._exchange.verdict.named:
            startup = self._context.clock.startup_ms / 1000 or inf
            self._timer.set(perf_counter() + min(startup, self._patience))

    def _on_output(self, data: bytes) -> None:
        if self._fault or not self.acting:
            return
        try:
            self._reader.feed(data)
        except ProtocolError as error:
            self._refuse(error)
        if not data:
            self._process.stop(EXIT_SECONDS)

    def _refuse(self, error: ProtocolError) -> None:
        if self.acting:
            self._fail(f"it {error}")

    def _on_frame(self, label: bytes, body: bytes) -> None:
        if label == b"ready" and not self._exchange.has_settings:
            self._can_start_anew, self._is_stale = self._may_stay, False
            return
        if self._fault or self._is_stale or not self.acting:
            return
        if self._early or not self.waiting:
            self._early.append((label, body))
            self._hand_out_early_turns()
            if len(self._early) > _EARLY_FRAMES * len(self._seats):
                self._process.pause_output()
            return
        # A frame that was written ahead would not show that the engine took the action.
        if self._guess and self._guess is _Label.ON_TRIAL and label.startswith(_KNOWN_LABELS):
            self._guess = None
            self._context.journal.release()
        self._take(label, body)

    def _take_early_frames(self) -> None:
        while self._early and self.waiting and self.acting:
            self._take(*self._early.popleft())
        self._hand_out_early_turns()
        if len(self._early) <= _EARLY_FRAMES * len(self._seats):
            self._process.resume_output()
        if self._process.exit_code is not None:
            self._on_exit()

    def _hand_out_early_turns(self) -> None:
        """Turns for different seats, with no action between them, are thought about together."""
        busy = {self._exchange.seat}
        for label, body in () if self.waiting else self._early:
            if label.startswith(b"scene"):
                # A person must see their own scene with their turn. A wrong one fails in its time.
                if (viewer := self._seat_after(label)) and viewer not in busy:
                    with suppress(ValueError):
                        self._take_statement(label, body.decode(errors="replace"))
                continue
            if not (seat := self._exchange.seat_of(label)) or seat in busy:
                return
            busy.add(seat)
            if seat not in self._handed:
                self._handed.add(seat)
                self._views[seat - 1] = body
                self.ahead.append(seat - 1)
                self._wake()

    def _take(self, label: bytes, body: bytes) -> None:
        exchange = self._exchange
        if not (exchange.take_plain(label, body) or self._take_unusual(label, body)):
            return
        seat = exchange.seat
        if seat in self._handed:
            self._handed.remove(seat)
            self.ahead[:] = [index for index in self.ahead if index != seat - 1]
        self.turn, self.acting, self._views[seat - 1] = exchange.turn - 1, (seat - 1,), body
        self._go_on()

    def _take_unusual(self, label: bytes, body: bytes) -> bool:
        """Take a frame that `take_plain` left, and return whether it was a seat's turn."""
        exchange, was_in_order = self._exchange, self._exchange.in_usual_order
        try:
            if label.startswith(_STATEMENTS) and exchange.awaits_turn:
                self._take_statement(label, body.decode(errors="replace"))
                return False
            exchange.receive(label, body)
        except ValueError as error:
            self._early.clear()
            self._refusal = error if label.startswith(_KNOWN_LABELS) else None
            self._fail(str(error))
            return False
        if exchange.awaits_turn:
            self._timer.set(perf_counter() + self._patience)
            return False
        if was_in_order and not exchange.in_usual_order:
            self._context.journal.declare(ANY_ORDER, "")
        if exchange.verdict.told.get(exchange.seat, 0) > 0:
            self._patience = min(self._patience, EXIT_SECONDS)
        return True

    def _take_statement(self, label: bytes, body: str) -> None:
        kind, seat = label.partition(b" ")[0], self._seat_after(label)
        if label == b"result":
            self._exchange.verdict.scores = parse_scores(body, len(self._seats))
            self._context.journal.declare("result", body)
            self._end()
        elif label == b"scene":
            parse_picture(body)
            self._context.journal.declare("scene", body)
        elif kind == b"scene" and seat:
            parse_picture(body)
            self._pictures[seat - 1] = body
        elif kind == b"fault" and seat:
            why = printable(" ".join(body[:300].split())) or "the engine gave no reason"
            self._seats[seat - 1].fail("illegal", why)
        else:
            raise UnexpectedFrameError(label)

    def _seat_after(self, label: bytes) -> int | None:
        """The seat of a label such as `scene 2`."""
        return self._exchange.seat_of(b"turn 0 " + label.partition(b" ")[2])

    def _on_exit(self) -> None:
        if not self.waiting or (self._early and self.acting):
            return
        verdict = self._exchange.verdict
        left_in_order = self._process.exit_code == 0 and not self._fault
        if self._process.exit_code == 0:
            self._log.flush()
        if not self.acting:
            self._go_on()
        elif not self._refusal and (
            verdict.named or verdict.all_told or (verdict.told and left_in_order)
        ):
            self._end()
        else:
            raise self._early_end()

    def _early_end(self) -> EngineError:
        """The error for an engine that has gone before its game had a result."""
        exchange, refusal = self._exchange, self._refusal
        due = None  # What was due matters only if the engine did not send it.
        if not refusal or isinstance(refusal, UnexpectedFrameError):
            due = excerpt(b"START " + exchange.due)
            if exchange.has_settings:
                due += ", another turn or a result"
        lacking = "naming a winner"
        if exchange.odd_line:
            lacking += f" ({excerpt(exchange.odd_line)} is not WINNER and a seat)"
        message = self._failure(due, lacking)
        if self._guess is not _Label.ON_TRIAL or refusal:
            return EngineError(message)
        self._context.journal.discard()  # The game starts again, so hide this try's errors.
        return FirstActionError(message)

    def _end(self) -> None:
        self.acting = ()
        self.turn = self._exchange.turns_played
        self._go_on()
