"""What every seat that is a child process shares: starting, crashing, and being let go."""

from collections.abc import Callable, Sequence

from bomber.errors import ProtocolError
from bomber.match.referee import Outcome
from bomber.match.result import Status
from bomber.match.seat import Cause, Seat, Table
from bomber.match.spec import BotSpec
from bomber.system.process import Process
from bomber.system.programs import missing_files

_GRACE_SECONDS = 0.5  # to exit by itself once its input has ended
_SHELL_CANNOT_START = (126, 127)
_FLUSH_HINT = "it has never answered; the likely cause is output that is not flushed"


class UnaskedAnswerError(ProtocolError):
    """The bot answered more often than it was asked."""


class ProcessSeat(Seat):
    def __init__(self, table: Table, index: int, bot: BotSpec, command: Sequence[str]) -> None:
        super().__init__(table, index, bot.name)
        self.process: Process | None = None
        self.released = False  # its game is over, so nothing it does is a fault any more
        self.has_answered = False
        # Takes the next bytes of its stdout; b"" is the end. May raise ProtocolError.
        self.read: Callable[[bytes], None] = self.log.write
        self._bot = bot
        self._command = command
        self._output_ended = False

    def start(self) -> None:
        table = self.table
        try:
            self.process = Process(
                table.reactor,
                self._command,
                self._bot.cwd,
                self.log,
                self._on_output,
                self._on_exit,
                most_unread=table.limits.frame_bytes,
                memory_mb=table.limits.memory_mb,
            )
        except OSError as error:
            self.fail("not_started", f"cannot start {self._bot.command[0]!r}: {error.strerror}")

    def send(self, data: bytes) -> None:
        if self.process:
            try:
                self.process.write(data)
            except ProtocolError as error:
                self.fail("protocol", str(error))

    def prompt(self, data: bytes) -> None:
        """Start its clock, and send what it must answer."""
        if self._output_ended:
            self.fail("crashed", "")
        else:
            self.start_clock()
            self.send(data)

    def expire(self) -> None:
        strikes = self.table.clock.strikes
        if not self.missed and strikes != 1:
            hint = "" if self.has_answered else f"; {_FLUSH_HINT}"
            self.log.remark(f"missed a deadline{hint}")
        super().expire()

    def fail(self, status: Status, fault: str, cause: Cause | None = None) -> None:
        super().fail(status, fault, cause)
        # Wait for its exit code, so that the report has it and lands in this turn of the replay.
        self.waiting = self.process is not None and self.process.exit_code is None

    def dismiss(self) -> None:
        if self.status == "timeout" and not self.has_answered:
            self.fault = f"{self.fault}; {_FLUSH_HINT}"
        if not self.process or self.process.exit_code is not None:
            self._report()
        elif self.status in ("crashed", "disconnected"):
            self.process.stop(_GRACE_SECONDS)
        else:
            self.process.kill()

    def release(self) -> None:
        if not self.released and self.status == "ok":
            self.released = True
            # Many bots crash when their input ends, and that traceback would only mislead.
            self.log.flush()
            self.log.hold()

    def finish(self, outcome: Outcome) -> None:
        if self.missed and not self.has_answered:
            self.fail("timeout", f"missed all its {self.missed} deadlines")
        self.release()
        if self.process and self.process.exit_code is None:
            self.waiting = True
            self.process.stop(_GRACE_SECONDS)

    def close(self) -> None:
        super().close()
        if self.process:
            self.process.close()
            self.process = None

    def _on_output(self, data: bytes) -> None:
        if not data:
            self._output_ended = True
        if self.released or self.status != "ok":
            return
        try:
            self.read(data)
        except UnaskedAnswerError as error:
            self.fail("protocol", str(error), "unasked_answer")
        except ProtocolError as error:
            self.fail("protocol", str(error))
        # A bot that exits between turns is at fault only if it is asked for another move.
        if not data and (self.waiting or not self.has_answered):
            self.fail("crashed", "")

    def _on_exit(self) -> None:
        assert self.process
        if self.status != "ok":
            self._report()
        elif not self.released or not self.process.exit_code or self.process.killed:
            self.log.flush()
        self.proceed()

    def _report(self) -> None:
        # A crash also closes a client's connection. Its exit code tells the two apart.
        if self.status == "disconnected" and self.process and not self.process.killed:
            self.status = "crashed" if self.process.exit_code else self.status
        if self.status == "crashed" and self.process:
            self.fault = self.process.describe_end()
            if not self.has_answered and (
                self.process.exit_code in _SHELL_CANNOT_START
                or missing_files(self._bot.command[1:2], self._bot.cwd)
            ):
                self.status = "not_started"
        self.log.flush()
        self.log.remark(f"{self.status}: {self.fault}{self.log.quote()}")
        if self.status in ("crashed", "not_started") and (last := self.log.last_lines()):
            self.fault = f"{self.fault} after printing {last[-1]!r}"
