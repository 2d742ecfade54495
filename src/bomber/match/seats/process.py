"""What every seat that is a child process shares: starting, crashing, and being let go."""

from collections.abc import Callable, Sequence
from math import inf
from time import perf_counter

from bomber._core import Timer
from bomber.errors import ProtocolError
from bomber.match.blame import Conditions, check_service, start_fault
from bomber.match.facts import Facts
from bomber.match.function_call import RETRIES_VARIABLE
from bomber.match.referee import Outcome
from bomber.match.result import Status
from bomber.match.seat import Cause, Seat
from bomber.match.seats.hints import crash_hint, silence_hint
from bomber.match.seats.seating import Seating
from bomber.match.seats.shares import Inspector, excess_fault, task_limit
from bomber.system.process import USUAL_OUTPUT, Process
from bomber.system.programs import CANNOT_START, missing_files
from bomber.system.tree import CAN_SEE_TREES
from bomber.system.warm import REUSE_VARIABLES, Kept

SHORT_ACTION = 32  # longer than any move of a game whose replays are played again

_GRACE_SECONDS = 0.5  # to exit by itself once its input has ended
_LOOK_SECONDS = 0.005  # between looks at whether it has read its input
_THAW_SECONDS = 0.002
_REST_SECONDS = 0.25  # for a program that is to be kept to come back to reading its input
_EAGER_SECONDS = 0.001  # of those, in which it is looked at without a pause
_FLOOD_REST = 20  # times as long as reading took


class UnaskedAnswerError(ProtocolError):
    """The bot answered more often than it was asked."""


class ProcessSeat(Seat):
    """The seat of a program. It runs the bot's own command, unless it is given another."""

    can_freeze = True
    can_start_anew = False  # whether its program can play another game
    is_reused = False  # whether its program has played one before
    _is_finished = False
    _shows_rest = True  # as in `Kept`
    _thaw_pause = _THAW_SECONDS
    farewell = b""  # what asks the program to exit
    # Set before the start, it takes all that the program would be sent, and none is run.
    sink: Callable[[bytes], None] | None = None

    def __init__(self, seating: Seating, command: Sequence[str] = ()) -> None:
        context = seating.context
        super().__init__(context, seating.place, seating.bot.name)
        self.process: Process | None = None
        self.released = False  # its game is over, so nothing it does is a fault any more
        self.has_answered = False
        self.has_read = True  # as of its first missed deadline
        # Takes the next bytes of its stdout; b"" is the end. May raise ProtocolError.
        self.read: Callable[[bytes], None] = self.log.write
        self._bot = seating.bot
        self._command = command or seating.command
        self._output_ended = False
        self._room = context.limits.action_bytes  # in the replay, for long actions
        self._conditions = Conditions()
        self._inspector: Inspector | None = None
        self._output_timer = Timer(context.reactor, self._resume_output)
        self._look_timer = Timer(context.reactor, self._look_for_life)
        self._thaw_timer = Timer(context.reactor, self._thaw_again)
        self._rest_timer = Timer(context.reactor, self._look_for_rest)

    def start(self) -> None:
        context, limits = self.context, self.context.limits
        cores = context.cores.get(self.index, ())
        if self.sink:
            self.has_answered = True
            return
        variables = dict(REUSE_VARIABLES) if context.warm else {}
        if context.clock.retries:
            variables[RETRIES_VARIABLE] = str(context.clock.retries)
        try:
            self.process = self._take_over() or Process(
                context.reactor,
                self._command,
                self._bot.cwd,
                self.stderr,
                self._on_output,
                self._on_exit,
                most_unread=limits.frame_bytes,
                memory_mb=limits.memory_mb,
                tasks=limits.task_limit,
                variables=variables,
                sandbox=context.sandbox,
                cores=cores,
            )
        except OSError as error:
            self.fail("not_started", start_fault(error, self._bot.command[0]))
            return
        if (
            CAN_SEE_TREES
            and not context.sandbox
            and (limits.freezes or cores or task_limit(limits))
        ):
            self._inspector = Inspector(
                context.reactor, self.process, limits, cores, self._on_excess
            )
        if self.is_reused and context.cores:
            self.process.inspect(cores)  # its last game may have given it other cores
        if self.is_reused or not self._inspector:
            self.process.feed_directly(self.read, self._refuse)

    def begin(self) -> None:
        if self.process and self.is_reused and not self._shows_rest:
            # It gave no facts in its last game, so any by now have come too late for that one.
            self.process.catch_up()
            if self.stderr.has_any and self.context.warm:
                self.stderr.discard("it came too late for the last game; the bot is kept no more")
                self.context.warm.refused.add(self._bot.name)

    def send(self, data: bytes) -> None:
        if self.process:
            try:
                self.process.write(data)
            except ProtocolError as error:
                self.fail("protocol", str(error))
        elif self.sink:
            self.sink(data)

    def prompt(self, data: bytes) -> None:
        """Start its clock, and send what it must answer."""
        if self._output_ended:
            self.let_run()
            self.fail("crashed", "")
            return
        if self._output_timer.when != inf:
            self._resume_output()
        self.start_clock()
        self.send(data)
        self._thaw()  # last, so that it wakes only once

    def freeze(self) -> None:
        if self.process and self.status == "ok" and not self._is_finished:
            self.process.freeze()

    def is_still(self) -> bool:
        process = self.process
        if not process or not (process.is_frozen or process.killed):
            return True
        # Looking takes as long as several quick turns. It is spared a trusted bot with one task,
        # which the signal stops as soon as any system call returns.
        is_lone = self._inspector and process.inspected_tasks <= 1
        return bool(is_lone) or process.is_still()

    def let_run(self) -> None:
        """Undo `freeze`, and any pause in reading its output."""
        self._resume_output()
        self._thaw()

    def spend_room(self, action: str, size: int) -> None:
        """Count an action longer than SHORT_ACTION against --action-kb, and cut it past that."""
        self._room -= size
        if self._room < 0:
            if self._room + size >= 0:
                kb = self.context.limits.action_bytes >> 10
                self.log.remark(
                    f"its actions passed {kb} KiB (--action-kb);"
                    " the replay keeps only the start of long ones"
                )
            text = action.strip() or " "
            self.cut_action = text if len(text) <= SHORT_ACTION else f"{text[:SHORT_ACTION]}..."

    @property
    def has_shown_life(self) -> bool:
        return self.has_answered or bool(self.process and self.process.has_read())

    def expire(self) -> None:
        if self._look_timer.when != inf:
            self._fail_unseen("not_started", "never read its input")
            return
        if not self.has_answered:
            self.has_read = self.has_shown_life
        if not self.missed and self.context.clock.strikes != 1:
            self.log.remark("missed a deadline")
        super().expire()

    def fail(self, status: Status, fault: str, cause: Cause | None = None) -> None:
        super().fail(status, fault, cause)
        # Wait for its exit code, so that the report has it and lands in this turn of the replay.
        self.waiting = self.process is not None and self.process.exit_code is None

    def dismiss(self) -> None:
        self._look_timer.set(inf)
        self._stop_reading()
        if self.status == "timeout" and not self.has_answered:
            self.fault = f"{self.fault}; {silence_hint(self.has_read)}"
        if not self.process or self.process.exit_code is not None:
            self._report()
        elif self.status in ("crashed", "disconnected") and not self.process.is_frozen:
            self._resume_output()
            self.process.stop(_GRACE_SECONDS)
        else:
            self.process.kill()

    def release(self) -> None:
        if not self.released and self.status == "ok":
            self.released = True
            self._stop_reading()
            self._resume_output()
            # Many bots crash when their input ends, and that traceback would only mislead.
            self.log.flush()
            self.log.hold()

    def sample_input(self) -> bytes:
        """Input for a bot that has had no turn, so that it can show by reading that it runs."""
        return b""

    def settle(self, may_wait: bool) -> None:
        if self.status == "ok" and not self.asked_at and (sample := self.sample_input()):
            # Only reading something shows that it runs.
            self.release()
            self.send(sample)
        if self.status != "ok" or self.has_answered:
            return
        if self.missed:
            self.fail("timeout", f"missed all its {self.missed} deadlines")
        elif may_wait and not self.has_shown_life:
            # The game ended before its turn. It must not win if it could never have played.
            self.let_run()
            self.await_ready()
            self._look_for_life()

    def finish(self, outcome: Outcome) -> None:
        self.release()
        self._is_finished = True
        if self._may_be_kept():
            self._await_rest()
        else:
            self._see_off()

    def facts(self) -> Facts:
        if self.process:  # of a game that is broken off
            self.process.catch_up()
        return super().facts()

    def close(self) -> None:
        super().close()
        self._output_timer.discard()
        self._look_timer.discard()
        self._thaw_timer.discard()
        self._rest_timer.discard()
        self._stop_inspecting()
        if self.process:
            self.process.close()
            self.process = None

    def _thaw(self) -> None:
        if self.process and self.process.is_frozen:
            self._thaw_pause = _THAW_SECONDS
            self._thaw_timer.set(perf_counter() + _THAW_SECONDS)
            self.process.thaw()

    def _thaw_again(self) -> None:
        """Ever more rarely, for as long as the game waits for the bot."""
        if self.process and self.waiting:
            self.process.thaw_again()
            self._thaw_pause *= 2
            self._thaw_timer.set(perf_counter() + self._thaw_pause)

    def _take_over(self) -> Process | None:
        warm = self.context.warm
        if not (warm and (kept := warm.take(self._bot.name, self._command))):
            return None
        kept.process.attach(self.context.reactor, self.stderr, self._on_output, self._on_exit)
        self.is_reused, self._shows_rest = True, kept.shows_rest
        self._thaw_timer.set(perf_counter() + _THAW_SECONDS)  # it was frozen while it was kept
        return kept.process

    def _may_be_kept(self) -> bool:
        """Whether its program may play the next game, having played this one without a fault."""
        warm = self.context.warm
        is_faultless = self.status == "ok" and self.has_answered and not self.missed
        is_wanted = warm and self._bot.name not in warm.refused
        return bool(is_wanted and self.process and self.can_start_anew and is_faultless)

    def _await_rest(self) -> None:
        """Let a program finish with this game, or its last facts would count for the next."""
        assert self.process
        self._was_frozen, self._finished_at = self.process.is_frozen, perf_counter()
        self.waiting = True
        if self._shows_rest:
            self._thaw()
        self._look_for_rest()

    def _look_for_rest(self) -> None:
        process, warm, now = self.process, self.context.warm, perf_counter()
        assert process
        assert warm
        waited = now - self._finished_at
        rests = self._shows_rest and process.awaits_input()
        if self._shows_rest and not rests and waited < _REST_SECONDS and process.is_idle:
            self._rest_timer.set(now if waited < _EAGER_SECONDS else now + _EAGER_SECONDS)
            return
        process.catch_up()
        self.proceed()
        kept = Kept(self._bot.name, self._command, process, self.farewell, rests)
        # Only its exit shows that a program which is not seen to rest has no more facts to give.
        if (rests or not self.stderr.has_any) and warm.keep(kept):
            if self._was_frozen:
                process.freeze()
            self.process = None
            self._stop_inspecting()
        else:
            self._see_off()

    def _see_off(self) -> None:
        if self.farewell:
            self.send(self.farewell)
        if self.process and self.process.exit_code is None:
            self.waiting = True
            self.process.stop(_GRACE_SECONDS)

    def _stop_inspecting(self) -> None:
        if self._inspector:
            self._inspector.close()

    def _look_for_life(self) -> None:
        assert self.process
        self._look_timer.set(inf)
        if self.has_shown_life:
            self.proceed()
        elif self.process.exit_code is not None:
            self._fail_unseen("crashed", "")
        else:
            self._look_timer.set(perf_counter() + _LOOK_SECONDS)

    def _fail_unseen(self, status: Status, fault: str) -> None:
        self.released = False
        self.fail(status, fault)

    def _on_excess(self, fault: str) -> None:
        if not self.released:
            self.fail("protocol", fault, "excess")
        elif self.process:
            self.process.kill()

    def _on_output(self, data: bytes) -> None:
        if not data:
            self._output_ended = True
        elif self._inspector and self.waiting and self.status == "ok" and not self.has_answered:
            self._inspector.look()  # a quick game could end before the first look
        if self.released or self.status != "ok":
            return
        try:
            if len(data) <= USUAL_OUTPUT:
                self.read(data)
            else:
                self._read_flood(data)
        except ProtocolError as error:
            self._refuse(error)
        if self.process and self.has_answered and self.status == "ok" and not self.released:
            self.process.feed_directly(self.read, self._refuse)
        # A bot that exits between turns is at fault only if it is asked for another move.
        if not data and (self.waiting or not self.has_answered):
            self.fail("crashed", "")

    def _refuse(self, error: ProtocolError) -> None:
        cause: Cause | None = "unasked_answer" if isinstance(error, UnaskedAnswerError) else None
        self.fail("protocol", str(error), cause)

    def _stop_reading(self) -> None:
        if self.process:
            self.process.feed_directly(self._on_output, self._refuse)

    def _read_flood(self, data: bytes) -> None:
        """Outside its own turn, a bot's output gets only a small part of the host's time."""
        began = perf_counter()
        self.read(data)
        if self.process and self.status == "ok" and not self.waiting:
            self.process.pause_output()
            self._output_timer.set(began + _FLOOD_REST * (perf_counter() - began))

    def _resume_output(self) -> None:
        self._output_timer.set(inf)
        if self.process:
            self.process.resume_output()

    def _on_exit(self) -> None:
        assert self.process
        self._stop_inspecting()
        self.stderr.end()
        if (fault := self._excess_fault()) and self.status == "ok" and not self.released:
            self.fail("protocol", fault, "excess")
            return
        if self._look_timer.when != inf:
            self._look_for_life()
            return
        if self.status != "ok":
            self._report()
        elif not self.released or not self.process.exit_code or self.process.killed:
            self.log.flush()
        self.proceed()

    def _excess_fault(self) -> str | None:
        process, sandbox = self.process, self.context.sandbox
        if process and process.excess and sandbox:
            return excess_fault(process.excess, sandbox, self.context.limits)
        return None

    def _report(self) -> None:
        process = self.process
        if process and self.status in ("crashed", "disconnected"):
            check_service(self, self._bot, process.exit_code)
        if self.status in ("crashed", "disconnected") and (fault := self._excess_fault()):
            self.status, self.fault, self.cause = "protocol", fault, "excess"
        if process and self.status != "illegal" and self.cause != "excess":
            self._conditions.check(
                self.log.label, process.was_killed_by_another, self.log.last_lines()
            )
        # A crash also closes a client's connection. Its exit code tells the two apart.
        if self.status == "disconnected" and process and not process.killed:
            self.status = "crashed" if process.exit_code else self.status
        if self.status == "crashed" and process:
            self.fault = process.describe_end()
            if not self.has_answered and (
                process.exit_code in CANNOT_START
                or missing_files(self._bot.command[1:2], self._bot.cwd)
            ):
                self.status = "not_started"
        self.log.flush()
        lines = self.log.last_lines() if self.status in ("crashed", "not_started") else []
        self.log.remark(f"{self.status}: {self.fault}{self.log.quote()}")
        hint = crash_hint(lines, self.context.limits.memory_mb, bool(self.context.sandbox))
        self.fault = f"{self.fault}{hint}"
