"""Runs a new-style CodinGame referee to its end, then takes its log through the match loop."""

import os
import re
import shlex
import tempfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from bomber.errors import EngineError
from bomber.games.external.codingame.game import RunnerGame
from bomber.games.external.codingame.runner_log import Move, RunnerLog, read_log
from bomber.games.external.codingame.turns import TurnCountingReferee, quote_stdout
from bomber.games.external.ranking import parse_scores, ranked
from bomber.match.blame import check_service, start_fault
from bomber.match.referee import Outcome
from bomber.match.seat import Seat
from bomber.match.seats.codingame import launcher
from bomber.match.seats.hints import crash_hint
from bomber.match.seats.seating import Seating
from bomber.system.piped import USUAL_VARIABLES, Launch
from bomber.system.process import guarded_command, start_error
from bomber.system.programs import CANNOT_START
from bomber.text import printable

_KEPT_BYTES = 1 << 16  # of the end of its stdout
_PUT_OUT = -1  # the score of a bot that crashed, was late or broke the rules
_LOST = re.compile(r"\b(lost|died|dead|killed|defeated)\b", re.IGNORECASE)
_GUICE_FAILURE = re.compile(r"com\.google\.inject|InaccessibleObject")
_GUICE = "\non Java 16 and later, try `java --add-opens java.base/java.lang=ALL-UNNAMED`"


class OverdueError(EngineError):
    """The runner was still running when the time for its game was up."""


class LoggedSeat(Seat):
    """A bot that the runner starts. Its moves come from the log."""

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating.context, seating.place, seating.bot.name)
        assert isinstance(seating.referee, RunnerReferee)
        self.bot, self._referee, self._cwd = seating.bot, seating.referee, seating.bot.cwd
        self._command = *launcher(), *seating.command

    def script(self, exit_file: Path) -> str:
        """A shell script that runs the bot, and notes its exit code if it ends before the runner.

        A runner would cut the command itself at its spaces, and takes a crash for a late answer.
        Bots exit when their input ends, as it does when the runner fails. So a `.crash` file shows
        that the input was still open, and `cat` still reading it, well after the bot had gone.
        """
        limits, command = self.context.limits, self._command
        sandbox, cores = self.context.sandbox, self.context.cores.get(self.index, ())
        steps = [f"cd {shlex.quote(str(Path(self._cwd).absolute()))}"] if self._cwd else []
        if sandbox or cores or limits.memory_mb:
            caps = limits.memory_mb, limits.task_limit
            launch = Launch(command, None, USUAL_VARIABLES, *caps, sandbox, cores)
            command = guarded_command(launch, exit_file.with_suffix(".start"))
        crash_file = shlex.quote(str(exit_file.with_suffix(".crash")))
        return (
            f"({' && '.join([*steps, f'exec {shlex.join(command)}'])})\n"
            f"code=$?; kill -0 $PPID 2>/dev/null && echo $code >{shlex.quote(str(exit_file))}\n"
            "exec 3<&0 2>/dev/null; cat <&3 >/dev/null & cat=$!\n"
            f"(sleep 0.1; kill -0 $cat && : >{crash_file} && kill $cat) >/dev/null &\n"
            "wait $cat\n"
            "exit 0\n"
        )

    def ask(self) -> None:
        move = self._referee.move
        self.stderr.write((move.errors or "").encode(errors="replace"))
        if move.output:
            self.account(move.output.rstrip("\r\n"), 0.0)


class RunnerReferee(TurnCountingReferee):
    announcing = True  # its game is over before the first turn here
    _has_ended_itself = True

    def __init__(self, game: RunnerGame, seats: int, seed: int) -> None:
        super().__init__(game, seats, seed, game.game_ms)
        self._game_ms = game.game_ms
        self._failure_kind = EngineError
        self._runner_log = RunnerLog()
        self._seed_words = {"data": ["-d", f"seed={seed}"], "flag": ["-seed", str(seed)]}.get(
            game.seed_as, []
        )
        self._printed = b""
        self._moves: deque[Move] = deque()
        self._summary = ""

    @property
    def move(self) -> Move:
        return self._moves[0]

    def record(self) -> str:
        return self._summary

    def outcome(self) -> Outcome:
        if self._places.is_decided:
            return self._places.outcome()
        return ranked(self._scores, (), "scores", are_scores=True)

    def play(self, actions: Sequence[str | None]) -> None:
        summary = self._moves.popleft().summary
        self._summary = f"The referee's summary after this move:\n{summary}" if summary else ""
        self._next_move()

    def _begin(self) -> None:
        # Not $TMPDIR if it has a space, at which the runner would cut the bots' commands.
        parent = "/tmp" if " " in tempfile.gettempdir() else None
        folder = tempfile.TemporaryDirectory(prefix="bomber-", dir=parent)
        self._folder, words = Path(self._resources.enter_context(folder)), []
        for number, seat in enumerate(self._seats, 1):
            assert isinstance(seat, LoggedSeat)
            script = self._folder / f"bot{number}"
            script.write_bytes(os.fsencode(seat.script(script.with_suffix(".exit"))))
            words += [f"-p{number}", f"sh {script}"]
        words += [*self._seed_words, "-l", str(self._folder / "log")]
        tasks = self._context.limits.task_limit * (len(self._seats) + 1)
        self._run(words, {}, tasks, [os.path.realpath(self._folder)])

    def _on_output(self, data: bytes) -> None:
        self._printed = (self._printed + data)[-_KEPT_BYTES:]

    def _on_overdue(self) -> None:
        self._failure_kind = OverdueError
        self._fail(f"it was still running after {self._game_ms} ms (--game-ms)")

    def _on_exit(self) -> None:
        for seat in self._seats:
            if failure := start_error(self._file(seat, "start")):
                start_fault(failure, seat.name)  # which raises if the host is to blame
        try:
            if not self._fault and not self._process.exit_code:
                self._runner_log = read_log(self._folder / "log", self._printed, len(self._seats))
                scores = (self._runner_log.scores[str(seat)] for seat in range(len(self._seats)))
                result = " ".join(map(str, ["SCORES", *scores]))
                self._scores = parse_scores(result, len(self._seats))
        except ValueError as error:
            self._fault = str(error)
        if self._fault or self._process.exit_code:
            message = self._failure("a score for each bot", "giving any")
            message += quote_stdout(self._printed)
            crashed = [seat for seat in self._seats if self._file(seat, "crash").exists()]
            if not (self._context.faults_last and 0 < len(crashed) < len(self._seats)):
                advice = _GUICE if _GUICE_FAILURE.search(message) else ""
                raise self._failure_kind(message + advice)
            for seat in crashed:
                self._put_out_as_exited(seat)
            self._end_after_failure(message)
            return
        self._context.journal.declare("settings", "".join(self._runner_log.uinput))
        self._context.journal.declare("result", result)
        self._moves += self._runner_log.moves(len(self._seats))
        self._next_move()
        self._go_on()

    def _next_move(self) -> None:
        if self._moves:
            self._let_act(self.move.seat)
            return
        self._end_turns()
        for seat in self._seats:
            self._judge(seat)

    def _judge(self, seat: Seat) -> None:
        # A game may also give this score to a bot that only lost, so it takes a second sign.
        is_lowest = self._scores[seat.index] == _PUT_OUT
        reason = self._runner_log.reason(seat.index)
        never_moved = self._runner_log.outputs and not seat.moves
        seat.log.flush()
        if is_lowest and reason and self._runner_log.answered_last(seat.index, len(self._seats)):
            if not _LOST.search(reason):
                seat.fail("illegal", printable(reason[:300]))
        elif self._exit_code(seat) is not None and (is_lowest or never_moved):
            self._put_out_as_exited(seat)
        elif is_lowest and (reason or never_moved):
            seat.fail("timeout", printable((reason or "gave no answer")[:300]))

    def _put_out_as_exited(self, seat: Seat) -> None:
        code, lines = self._exit_code(seat), seat.log.last_lines()
        assert isinstance(seat, LoggedSeat)
        check_service(seat, seat.bot, code)
        self._conditions.check(seat.log.label, code == 137, lines)
        seat.fail(
            "not_started" if code in CANNOT_START and not seat.moves else "crashed",
            f"exited with code {code}{crash_hint(lines, self._context.limits.memory_mb)}",
        )

    def _exit_code(self, seat: Seat) -> int | None:
        """That of a bot which ended before the runner did."""
        path = self._file(seat, "exit")
        code = path.read_text().strip() if path.exists() else ""
        return int(code) if code.isdecimal() else None

    def _file(self, seat: Seat, suffix: str) -> Path:
        return self._folder / f"bot{seat.index + 1}.{suffix}"
