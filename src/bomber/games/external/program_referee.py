"""What the referees that are child processes share: starting, waiting, failing and ending."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from math import inf
from time import perf_counter

from bomber._core import Timer
from bomber.errors import EngineError
from bomber.games.external.program_game import ProgramGame, with_own_variables
from bomber.match.blame import Conditions, start_fault
from bomber.match.journal import Log
from bomber.match.loop import RemoteReferee
from bomber.match.seat import Context, Seat
from bomber.system.process import Process
from bomber.system.programs import runnable
from bomber.system.warm import REFEREE, Kept

EXIT_SECONDS = 2.0  # for a program whose game is over, or whose stdout has ended


class ProgramReferee(RemoteReferee):
    """A referee in a child process. Once that has exited, the reactor raises any EngineError."""

    # As for Seat: few attributes in the dictionary keep all of them quick to reach.
    __slots__ = (
        "_command",
        "_conditions",
        "_confinement",
        "_cwd",
        "_kept_as",
        "_log",
        "_resources",
        "_seats",
        "_seed",
        "_title",
    )

    announcing = False
    has_own_settings = True
    _can_start_anew = _is_kept = False

    def __init__(self, game: ProgramGame, seats: int, seed: int, patience_ms: int) -> None:
        self.waiting = True
        self.ahead = []
        self._title, self._cwd, self._confinement = game.name, game.cwd, game.confinement
        self._command, self._seed = game.seeded_command(seed), seed
        self._kept_as = self._command  # a kept program serves only games with the same
        self._patience = patience_ms / 1000 or inf
        self._views = [b""] * seats
        self._answered_view = b""  # what the seat that acted last had been shown
        self._fault: str | None = None
        self._resources = ExitStack()

    def start(self, context: Context, seats: Sequence[Seat], wake: Callable[[], None]) -> None:
        self._context, self._seats, self._wake = context, seats, wake
        self._conditions = Conditions()
        self._log = Log(context.journal, 0, self._title, context.limits.log_bytes)
        self._timer = Timer(context.reactor, self._on_overdue)
        self._resources.callback(self._timer.discard)
        self._begin()
        self._timer.set(perf_counter() + self._patience)

    def settings(self) -> bytes:
        return b""

    def view(self, seat: int) -> bytes:
        return self._views[seat]

    def record(self) -> str:
        return self._answered_view.decode(errors="replace")

    def forgive(self, seconds: float) -> None:
        self._timer.set(self._timer.when + seconds)

    def finish(self) -> None:
        self._log.flush()
        self._log.hold()
        self._timer.discard()
        self.acting = ()
        if self._can_start_anew and self._has_ended_itself and not self._fault:
            kept = Kept(REFEREE, self._kept_as, self._process)
            self._is_kept = bool(self._context.warm and self._context.warm.keep(kept))
        self.waiting = self._process.exit_code is None and not self._is_kept
        if self._is_kept:
            return
        if self._has_ended_itself:
            self._process.stop(EXIT_SECONDS)
        else:
            self._process.kill()

    def close(self) -> None:
        self._resources.close()

    @property
    @abstractmethod
    def _has_ended_itself(self) -> bool: ...

    @abstractmethod
    def _begin(self) -> None:
        """Call `_run`, and send what the program first reads."""

    @abstractmethod
    def _on_output(self, data: bytes) -> None: ...

    @abstractmethod
    def _on_exit(self) -> None: ...

    def _run(
        self,
        more_words: Sequence[str],
        variables: Mapping[str, str],
        tasks: int = 0,
        writable: Sequence[str] = (),
    ) -> None:
        """A confined copy may write in the `writable` folders."""
        sandbox = self._confinement(*writable)
        try:
            self._process = Process(
                self._context.reactor,
                runnable([*self._command, *more_words]),
                self._cwd,
                self._log,
                self._on_output,
                self._on_exit,
                most_unread=self._context.limits.frame_bytes,
                tasks=tasks,
                variables=with_own_variables(variables) if sandbox else variables,
                sandbox=sandbox,
            )
        except OSError as error:
            raise EngineError(start_fault(error, self._command[0], f"the {self._title} ")) from None
        self._resources.callback(self._close_process)

    def _take_over(self) -> Kept | None:
        """Use the program that the last game left running, if there is one, in place of `_run`."""
        warm = self._context.warm
        if kept := warm.take(REFEREE, self._kept_as) if warm else None:
            self._process = kept.process
            self._resources.callback(self._close_process)
            kept.process.attach(self._context.reactor, self._log, self._on_output, self._on_exit)
        return kept

    def _close_process(self) -> None:
        if not self._is_kept:
            self._process.close()

    def _go_on(self) -> None:
        self.waiting = False
        self._timer.when = inf
        self._wake()

    def _on_overdue(self) -> None:
        self._fail("it fell silent: is its output flushed?")

    def _fail(self, fault: str) -> None:
        self._fault = self._fault or fault
        if self._process.exit_code is None:
            self._process.kill()
        elif self.waiting:
            self._on_exit()

    def _log_scored_failure(self, message: str) -> None:
        self._log.flush()
        self._log.remark(f"{message}\na bot was out by then, so it is last, and the others tie")

    def _failure(self, expected: str | None, lacking: str) -> str:
        """The message for a program that has gone too soon. It raises if the host is to blame."""
        self._conditions.check(f"the {self._title}", self._process.was_killed_by_another)
        came = self._fault or f"it {self._process.describe_end()} without {lacking}"
        why = f"expected {expected}, but {came}" if expected else came
        return f"the {self._title} failed: {why}{self._log.quote()}"
