"""Runs an engine's process as a referee."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING

from bomber._core import FrameReader, Timer, encode_frame, excerpt
from bomber.errors import EngineError, ProtocolError
from bomber.games.external.engine.exchange import Exchange, UnexpectedFrameError
from bomber.games.external.engine.game import EngineGame, FirstActionError, OtherDialectError
from bomber.games.external.engine.turn_labels import TurnLabelWatch
from bomber.games.external.own_options import check_engine_options, option_variables
from bomber.games.external.program_game import seed_variables
from bomber.games.external.program_referee import EXIT_SECONDS, ProgramReferee
from bomber.games.external.ranking import parse_scores
from bomber.games.external.statements import ALL_OUT, ANY_ORDER, FAILED
from bomber.games.external.views import Views
from bomber.match.dialect import OTHER_LABEL, Proof
from bomber.match.facts import Facts, parse_facts
from bomber.match.pictures import parse_picture
from bomber.match.referee import Outcome
from bomber.match.seat import Seat
from bomber.system.warm import REUSE_VARIABLES
from bomber.text import printable

if TYPE_CHECKING:
    from bomber.games.external.engine.action_label import ActionLabelWatch

_STATEMENTS = b"scene", b"fault", b"result"
_KNOWN_LABELS = b"turn ", *_STATEMENTS
_EARLY_FRAMES = 3  # for each seat; with more of them waiting, the engine's output is left unread
_DESERTED_TURNS = 10  # in which the engine may still end a game whose seats are all out


class EngineReferee(ProgramReferee):
    __slots__ = (
        "_facts",
        "_facts_error",
        "_game",
        "_label_watch",
        "_last_turn",
        "_on_taken",
        "_silent",
        "_turn_watch",
    )

    def __init__(
        self, game: EngineGame, seats: int, seed: int, on_taken: Callable[[], None] = lambda: None
    ) -> None:
        """`on_taken` is called when the engine first takes the label that is being tried."""
        super().__init__(game, seats, seed, game.engine_ms)
        self.acting = (0,)
        self._kept_as = [*self._command, repr(game.option)]
        self._game, self._on_taken = game, on_taken
        self._label_watch: ActionLabelWatch | None = None
        is_auto = game.action_label == "auto"
        self._exchange = Exchange(seats, game.dialect.label if is_auto else game.action_label)
        self._may_stay = not game.takes_seed_in_command
        self._is_guess = is_auto and not game.dialect.proof
        self._is_on_trial = False  # between a guess's first action and the frame that follows it
        self._last_turn = inf  # set once every seat is out
        self._silent: dict[Seat, int] = {}  # how many moves each had made at its latest NOACTION
        self._early: deque[tuple[bytes, bytes]] = deque()  # frames that came before they were due
        self._handed: set[int] = set()  # seats whose early frames have been shown to them
        self._pictures: dict[int, str] = {}  # each seat's own
        # What was wrong with a whole frame, which no other label or earlier winner excuses.
        self._refusal: ValueError | None = None
        self._is_stale = False  # whether its frames are still those of its last game
        self._facts: Facts = {}
        self._facts_error: ValueError | None = None  # the first

    @property
    def announcing(self) -> bool:  # type: ignore[override]
        return self._exchange.seat in self._exchange.verdict.told

    def settings(self) -> bytes:
        return self._exchange.settings

    def picture(self, seat: int) -> str:
        return self._pictures.get(seat, "")

    def state(self) -> Views:
        return Views(self, len(self._views))

    def facts(self) -> Facts:
        if self._facts_error:
            raise EngineError(f"the engine failed: in its `facts` frame, {self._facts_error}")
        return self._facts

    def outcome(self) -> Outcome:
        return self._exchange.verdict.outcome()

    def play(self, actions: Sequence[str | None]) -> None:
        process, exchange = self._process, self._exchange
        if self._is_watching and not self.announcing:
            self._watch_dialect(actions[0])
        try:
            process.write(exchange.answer(actions[0]))
        except ProtocolError as error:
            self._fail(f"it {error}")
        self._answered_view = self._views[exchange.seat - 1]
        if exchange.is_over:
            self._end()
            return
        if actions[0] is None:
            self._note_no_action()
        self.waiting = True
        self._timer.set(perf_counter() + self._patience)
        if self._is_guess:
            self._put_label_on_trial()
        if self._early or process.exit_code is not None:
            # Not at once: the replay must get this turn before anything that follows it.
            self._early_timer.set(0)

    def finish(self) -> None:
        verdict = self._exchange.verdict
        if self._is_on_trial and self._game.dialect.label == OTHER_LABEL:
            self._accept_label()  # The game has ended at its first action.
        outcome = None if self.acting or verdict.is_deserted else self.outcome()
        if self._label_watch and self._label_watch.is_wrong_at_end(self._exchange.turn, outcome):
            self._context.journal.discard()
            raise OtherDialectError
        super().finish()

    @property
    def _has_ended_itself(self) -> bool:
        return self._exchange.verdict.all_told or bool(self._exchange.verdict.scores)

    def _begin(self) -> None:
        context = self._context
        self._reader = FrameReader(self._on_frame, self._log.write, context.limits.frame_bytes)
        self._early_timer = Timer(context.reactor, self._take_early_frames)
        self._resources.callback(self._early_timer.discard)
        self._begin_watching()
        if self._take_over():
            self._is_stale = True
            self._process.write(encode_frame(b"seed", b"%d\n" % self._seed))
        else:
            offer = REUSE_VARIABLES if context.warm and self._may_stay else {}
            variables = seed_variables(self._seed) | option_variables(self._game.option) | offer
            self._run((), variables)
        self._process.feed_directly(self._reader.feed, self._refuse)
        self._process.write(encode_frame(b"players", b"%d\n" % len(self._seats)))

    def _begin_watching(self) -> None:
        game, context = self._game, self._context
        self._turn_watch = TurnLabelWatch(game.dialect, self._seats)
        if game.dialect.proof < Proof.HEARD and game.named_labels.may_want_other:
            from bomber.games.external.engine.action_label import ActionLabelWatch

            self._label_watch = ActionLabelWatch(game, context, len(self._seats), self._seed)
        self._is_watching = bool(self._label_watch or self._turn_watch.views)
        may_start_again = self._is_guess or (self._turn_watch.views and not game.numbered_turns)
        if may_start_again and not context.journal.debug:
            context.journal.hold()
            self._resources.callback(context.journal.release)

    def _watch_dialect(self, action: str | None) -> None:
        """Take the present seat's turn. The game stands still during any trial."""
        turn, index, journal = self._exchange.turn, self._exchange.seat - 1, self._context.journal
        view, labels = self._views[index], self._label_watch
        if self._turn_watch.needs_numbers(self._seats[index], view) or (
            labels and labels.takes_turns and labels.is_wrong_after(turn, index, view, action)
        ):
            journal.discard()  # The game starts again, so hide this try's errors.
            raise OtherDialectError
        if not self._is_guess and (turn > 2 or not self._turn_watch.views):
            journal.release()
            self._is_watching = bool((labels and labels.takes_turns) or self._turn_watch.views)

    def _note_no_action(self) -> None:
        silent = self._seats[self._exchange.seat - 1]
        self._silent[silent] = silent.moves
        if self._last_turn == inf and all(seat.status != "ok" for seat in self._seats):
            self._last_turn = self._exchange.turn + _DESERTED_TURNS

    def _put_label_on_trial(self) -> None:
        self._is_on_trial = True
        if not self._exchange.verdict.named:
            startup = self._context.clock.startup_ms / 1000 or inf
            self._timer.set(perf_counter() + min(startup, self._patience))

    def _accept_label(self) -> None:
        self._is_guess = self._is_on_trial = False
        self._game.dialect.proof = max(self._game.dialect.proof, Proof.TAKEN)
        self._on_taken()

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
        if label == b"options" and not (self._exchange.has_settings or self._is_stale):
            check_engine_options(self._game.option, body.decode(errors="replace").split())
            return
        if label == b"facts" and not self._is_stale:  # They have no place among the turns.
            self._take_facts(body)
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
        if self._is_on_trial and label.startswith(_KNOWN_LABELS):
            self._accept_label()
            if not self._turn_watch.views:
                self._context.journal.release()
        self._take(label, body)

    def _take_facts(self, body: bytes) -> None:
        try:
            self._facts = parse_facts(body.decode(errors="replace"), self._facts)
        except ValueError as error:
            self._facts_error = self._facts_error or error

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
        if exchange.turn > self._last_turn and not self.announcing:
            exchange.verdict.is_deserted, exchange.turns_played = True, exchange.turn - 1
            self._context.journal.declare(ALL_OUT, "")
            self._end()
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
            self._end_after_failure()

    def _end_after_failure(self) -> None:
        """The engine has gone with no result. In a contest, no bot may void its game that way."""
        message, labels = self._describe_failure(), self._label_watch
        culprits = self._culprits() if self._context.faults_last else []
        may_start_again = self._is_on_trial and not self._refusal
        if may_start_again and (labels.may_be_refused(bool(culprits)) if labels else not culprits):
            self._context.journal.discard()  # The game starts again, so hide this try's errors.
            raise FirstActionError(message)
        if not culprits:
            raise EngineError(message)
        for seat in culprits:
            seat.fail("timeout", "missed a deadline, and the engine then failed")
        self._log_scored_failure(message)
        self._context.journal.declare(FAILED, "")
        self._exchange.verdict.has_failed = True
        self._label_watch, self._is_on_trial = None, False  # Such a game shows nothing of labels.
        self._end()

    def _culprits(self) -> list[Seat]:
        """The seats that the engine knows to be out, and those that missed their latest turn."""
        return [
            seat
            for seat in self._seats
            if seat.status == "illegal"
            or (seat.status != "ok" and seat in self._silent)
            or (seat.strikes and self._silent.get(seat) == seat.moves)
        ]

    def _describe_failure(self) -> str:
        exchange, refusal = self._exchange, self._refusal
        due = None  # What was due matters only if the engine did not send it.
        if not refusal or isinstance(refusal, UnexpectedFrameError):
            due = excerpt(b"START " + exchange.due)
            if exchange.has_settings:
                due += ", another turn or a result"
        lacking = "naming a winner"
        if exchange.odd_line:
            lacking += f" ({excerpt(exchange.odd_line)} is not WINNER and a seat)"
        return self._failure(due, lacking)

    def _end(self) -> None:
        self.acting = ()
        self.turn = self._exchange.turns_played
        self._go_on()
