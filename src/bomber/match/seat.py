"""A place at a game, with its clock. Subclasses say how the bot in it is reached."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from bomber._core import SeatClock, Timer
from bomber.match.bot_facts import FactReader
from bomber.match.facts import Facts
from bomber.match.journal import Journal, Log, seat_label
from bomber.match.referee import Outcome
from bomber.match.result import PlayerResult, Status
from bomber.match.sizes import MOST_SCORE
from bomber.match.spec import Clock, Limits
from bomber.system.reactor import Reactor
from bomber.text import printable

if TYPE_CHECKING:
    from pathlib import Path

    from bomber.system.sandbox.settings import Sandbox
    from bomber.system.warm import WarmPrograms

# The faults that `bomber check` must tell apart from others of the same status.
Cause = Literal["unasked_answer", "no_handshake", "no_connection", "excess"]

_REFUSAL_CHARACTERS = 300


@dataclass(frozen=True, slots=True)
class Context:
    """What the seats and the referee of one game share."""

    reactor: Reactor
    journal: Journal
    clock: Clock
    limits: Limits
    warm: "WarmPrograms | None" = None  # if programs are kept from game to game
    one_at_a_time: bool = False  # whether bots start and think one after another
    cores: Mapping[int, Collection[int]] = field(default_factory=dict)  # of seats with their own
    private: "frozenset[Path]" = frozenset()  # in a contest, the files of all its programs
    sandbox: "Sandbox | None" = None  # as a confined seat sees it
    faults_last: bool = False  # as in MatchSpec


class Refusal(NamedTuple):
    """An illegal answer that a bot was allowed to replace."""

    action: str | None  # its start
    why: str  # as the bot was told, on one line


class Seat(SeatClock, ABC):
    spectates = False  # whether it is shown the turns in which it does not act
    can_freeze = False
    can_retry = False  # whether `ask` tells the bot of its latest refusal
    retries = 0
    refusals: tuple[Refusal, ...] = ()  # in the present turn
    cause: Cause | None = None
    _stderr: FactReader | None = None

    def __init__(self, context: Context, index: int, name: str) -> None:
        super().__init__(Timer(context.reactor, self.expire), context.clock)
        self.context = context
        self.index = index
        self.log = Log(context.journal, index + 1, "", context.limits.log_bytes)
        self.rename(name)
        self.status: Status = "ok"
        self.fault: str | None = None

    @property
    def stderr(self) -> FactReader:
        """Takes what its program writes there."""
        self._stderr = self._stderr or FactReader(self.log, self)
        return self._stderr

    def facts(self) -> Facts:
        """What its bot has told of this game. It is asked once no more can come."""
        return self._stderr.facts() if self._stderr else {}

    def rename(self, name: str) -> None:
        self.name = name
        self.log.label = seat_label(self.index + 1, name)

    def start(self) -> None:
        """Get the bot ready. One that needs time for it calls `await_ready`."""

    def begin(self) -> None:
        """Every seat and the referee are ready, and the first turn comes next."""

    @abstractmethod
    def ask(self) -> None:
        """Show the bot its turn. It answers through `answer`, now or later."""

    @property
    def may_retry(self) -> bool:
        """Whether it gave its latest answer in time, and may replace it if that is illegal."""
        has_answered = self.status == "ok" and not self.strikes
        return self.can_retry and has_answered and self.retries < self.context.clock.retries

    def retry(self, action: str | None, why: str) -> None:
        """Take back its illegal `action`, and ask again. It has a whole move's time."""
        why = printable(" ".join(why.split()))[:_REFUSAL_CHARACTERS]
        self.refusals += (Refusal(action and action[:_REFUSAL_CHARACTERS], why),)
        self.retries += 1
        self.log.remark(f"retry {self.retries} of {self.context.clock.retries}: {why}")
        self.moves -= 1
        # Its very first answer is not timed, since it may be starting. This one is.
        if self.moves + self.missed >= self.untimed or len(self.refusals) > 1:
            self.left -= self.increment
        self.clear_turn()
        self.ask()

    def spectate(self) -> None:
        """Show the bot a turn in which it does not act."""

    def freeze(self) -> None:
        """Keep the bot from running until it is asked again."""

    def is_still(self) -> bool:
        """Whether a frozen bot has come to rest, so that a rival can have its cores."""
        return True

    def settle(self, may_wait: bool) -> None:
        """The last turn is over. Put the bot out if it never ran; set `waiting` to find out."""

    def finish(self, outcome: Outcome) -> None:
        """Tell the bot how the game ended. One that needs time to leave sets `waiting`."""

    def close(self) -> None:
        """Free the seat's timers, and any process or connection, without waiting."""
        self.waiting = False
        self.timer.discard()

    def lift_deadlines(self) -> None:
        """Wait for the bot for as long as it takes, whatever it is told of its time."""
        self.timer.discard()

    def expire(self) -> None:
        """The deadline has passed."""
        self.count_miss()
        self.strikes += 1
        if self.left <= 0:
            self.fail("timeout", "used up its total time")
        elif self.strikes == self.context.clock.strikes == 1:
            self.fail("timeout", f"gave no answer in {self.took * 1000:.0f} ms")
        elif self.strikes == self.context.clock.strikes:
            self.fail("timeout", f"missed {self.strikes} deadlines in a row")
        else:
            self.left += self.increment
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
        if score is not None and score == int(score) and abs(score) <= MOST_SCORE:
            score = int(score)  # so that it is written without ".0"
        return PlayerResult(
            self.index + 1,
            self.name,
            rank,
            self.status,
            self.missed,
            self.moves,
            round(self.thought * 1000, 3),
            round(self.longest * 1000, 3),
            self.fault,
            score,
            self.moves + self.missed - self.untimed,
            self.facts(),
            self.retries,
        )
