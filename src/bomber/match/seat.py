"""A place at a game, with its clock. Subclasses say how the bot in it is reached."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import Literal

from bomber.match.journal import Journal, Log
from bomber.match.referee import Outcome
from bomber.match.result import PlayerResult, Status
from bomber.match.spec import Clock, Limits
from bomber.system.reactor import Reactor, Timer

# The faults that `bomber check` must tell apart from others of the same status.
Cause = Literal["unasked_answer", "no_handshake", "no_connection", "too_many_tasks"]


@dataclass(frozen=True, slots=True)
class Table:
    """What the seats and the referee of one game share."""

    reactor: Reactor
    journal: Journal
    clock: Clock
    limits: Limits

    def with_clock(self, clock: Clock | None) -> "Table":
        """As a seat with a clock of its own sees it."""
        return Table(self.reactor, self.journal, clock, self.limits) if clock else self


class Seat(ABC):
    # Past 30 attributes in its dictionary, CPython stops taking its fast path to any of them.
    __slots__ = (
        "__dict__",
        "_increment",
        "_longest",
        "_per_move",
        "_startup",
        "_strikes",
        "_thought",
        "_timer",
        "_untimed",
        "cut_action",
    )

    spectates = False  # whether it is shown the turns in which it does not act
    cause: Cause | None = None
    score: float | None = None  # what its bot thought of the position, with the latest action

    def __init__(self, table: Table, index: int, name: str) -> None:
        self.table = table
        self.index = index
        self.log = Log(table.journal, index + 1, "", table.limits.log_bytes)
        self.rename(name)
        self.wake: Callable[[], None] = lambda: None
        self.waiting = False  # the match loop goes on only once this is false
        self.action: str | None = None
        self.cut_action: str | None = None  # what a replay keeps in place of this turn's
        self.took = 0.0  # seconds, for the latest action
        self.status: Status = "ok"
        self.fault: str | None = None
        self.moves = self.missed = 0
        self.warm = True  # a bot with no handshake is still starting during its first turn
        self.left = table.clock.total_ms / 1000 or inf
        self._per_move = table.clock.move_ms / 1000 or inf
        self.margin = 0.0
        self._increment = table.clock.increment_ms / 1000
        self._startup = table.clock.startup_ms / 1000 or inf
        self._strikes = self._untimed = 0
        self.asked_at = self._thought = self._longest = 0.0
        self._timer = Timer(table.reactor, self.expire)

    def rename(self, name: str) -> None:
        self.name = name
        self.log.label = f"seat {self.index + 1} {name if len(name) <= 40 else '...' + name[-37:]}"

    def start(self) -> None:  # noqa: B027
        """Get the bot ready. One that needs time for it calls `await_ready`."""

    def begin(self) -> None:  # noqa: B027
        """Every seat and the referee are ready, and the first turn comes next."""

    @abstractmethod
    def ask(self) -> None:
        """Show the bot its turn. It answers through `answer`, now or later."""

    def spectate(self) -> None:  # noqa: B027
        """Show the bot a turn in which it does not act."""

    def freeze(self) -> None:  # noqa: B027
        """Keep the bot from running until it is asked again."""

    def settle(self, may_wait: bool) -> None:  # noqa: B027
        """The last turn is over. Put the bot out if it never ran; set `waiting` to find out."""

    def finish(self, outcome: Outcome) -> None:  # noqa: B027
        """Tell the bot how the game ended. One that needs time to leave sets `waiting`."""

    def close(self) -> None:
        """Let go of everything, at once."""
        self.waiting = False
        self._timer.discard()

    def lift_deadlines(self) -> None:
        """Wait for the bot for as long as it takes, whatever it is told of its time."""
        self._timer.discard()

    def await_ready(self) -> None:
        self.waiting = True
        self._timer.set(monotonic() + self._startup)

    def proceed(self) -> None:
        """Let the match loop go on."""
        self.waiting = False
        self._timer.when = inf
        self.wake()

    def start_clock(self) -> None:
        self.waiting = True
        allowed = self._per_move if self._per_move < self.left else self.left
        if not self.warm and allowed < self._startup:
            allowed = self._startup
        self.asked_at = now = monotonic()
        self._timer.set(now + allowed + self.margin)

    def forgive(self, seconds: float) -> None:
        """The host has stood still for so long, and perhaps the bot with it."""
        if self.waiting:
            seconds = min(seconds, self.table.reactor.polled_at - self.asked_at)
            self.asked_at += seconds if self.asked_at else 0.0
            self._timer.set(self._timer.when + seconds)

    def answer(self, action: str | None) -> None:
        self.account(action, self.table.reactor.waited_since(self.asked_at))
        self.proceed()

    def account(self, action: str | None, took: float) -> None:
        self.action = action
        self.took = took
        self.moves += 1
        self._strikes = 0
        if self.warm:
            self.left += self._increment - took
            self._thought += took
            if took > self._longest:
                self._longest = took
        else:
            self.warm, self._untimed = True, 1

    def collect(self) -> str | None:
        """The action for the turn that is ending."""
        action, self.action = self.action, None
        return action

    def count_miss(self) -> None:
        self.took = self.table.reactor.polled_at - self.asked_at
        self.missed += 1
        if self.warm:
            self.left -= self.took
            self._thought += self.took
            self._longest = max(self._longest, self.took)
        else:
            self.warm, self._untimed = True, 1

    def expire(self) -> None:
        """The deadline has passed."""
        self.count_miss()
        self._strikes += 1
        if self.left <= 0:
            self.fail("timeout", "used up its total time")
        elif self._strikes == self.table.clock.strikes == 1:
            self.fail("timeout", f"gave no answer in {self.took * 1000:.0f} ms")
        elif self._strikes == self.table.clock.strikes:
            self.fail("timeout", f"missed {self._strikes} deadlines in a row")
        else:
            self.left += self._increment
            self.proceed()

    def fail(self, status: Status, fault: str, cause: Cause | None = None) -> None:
        """Put the bot out. The game goes on without it, and its first fault stands."""
        if self.status == "ok":
            self.status, self.fault, self.cause = status, fault, cause
            self.dismiss()
        self.proceed()

    def dismiss(self) -> None:
        """The bot is out: let it go, and report why."""
        self.log.remark(f"{self.status}: {self.fault}")

    def result(self, rank: int, score: float | None = None) -> PlayerResult:
        return PlayerResult(
            self.index + 1,
            self.name,
            rank,
            self.status,
            self.missed,
            self.moves,
            round(self._thought * 1000, 3),
            round(self._longest * 1000, 3),
            self.fault,
            int(score)
            if score is not None and score == int(score) and abs(score) <= 2**53
            else score,
            self.moves + self.missed - self._untimed,
        )
