"""The one match loop: it joins a referee, its seats and a clock."""

import sys
from abc import abstractmethod
from collections.abc import Callable, Generator, Sequence
from functools import partial
from itertools import repeat
from time import perf_counter

import msgspec

from bomber._core import Task, Timer
from bomber.errors import GameError
from bomber.match.blame import with_faults_last, with_forfeits
from bomber.match.facts import UNREAD, Facts
from bomber.match.referee import IllegalActionError, Outcome, Referee
from bomber.match.result import Result
from bomber.match.seat import Context, Seat
from bomber.match.spec import MatchSpec
from bomber.system.reactor import Steps

# Called after each turn with its number, the referee, the seats that acted, and their actions.
TurnListener = Callable[[int, Referee, Sequence[Seat], Sequence[str | None]], None]

_TURNS_BETWEEN_YIELDS = 16
_LOOK_SECONDS, _MOST_LOOKS = 0.001, 5000  # at whether a frozen bot has come to rest
_THINKING_SECONDS = 0.002  # a bot that never takes so long has no time that a rival could take


class RemoteReferee(Referee):
    """A referee that takes time to answer."""

    waiting = False  # the match loop goes on only once this is false
    ahead: list[int]  # seats whose next turns are known already; the loop takes them and asks them

    @property
    @abstractmethod
    def announcing(self) -> bool:
        """Whether the present turn only tells the seats the result, so no turn limit cuts it."""

    @abstractmethod
    def start(self, context: Context, seats: Sequence[Seat], wake: Callable[[], None]) -> None: ...

    @abstractmethod
    def forgive(self, seconds: float) -> None:
        """Extend the referee's deadline, since the host has stood still for `seconds`."""

    @abstractmethod
    def finish(self) -> None:
        """The game is over. A referee that needs time to leave sets `waiting`."""


class Match:
    """One game in progress. `on_end` gets its result; `close` must follow, however it went."""

    def __init__(
        self,
        spec: MatchSpec,
        context: Context,
        referee: Referee,
        seats: Sequence[Seat],
        listeners: Sequence[TurnListener],
        on_end: Callable[[Result], None],
    ) -> None:
        self.referee = referee
        self.seats = seats
        self.pace = 0.0  # seconds from turn to turn in real time; 0 goes on once all have answered
        self.hold: Callable[[], float] | None = None  # gives the time before which no turn begins
        # Takes the place of `referee.play`. It may wait for a seat, and replace that seat's action.
        self.play_turn: Callable[[list[str | None]], Steps] | None = None
        self._spec = spec
        self._context = context
        self._listeners = listeners
        self._on_end = on_end
        self._remote = referee if isinstance(referee, RemoteReferee) else None
        self._cut_off = False
        self._task = Task(context.reactor, self._play())
        self._tick_timer = Timer(context.reactor, self._task.wake)
        for seat in seats:
            seat.wake = self._task.wake

    def start(self) -> None:
        self._task.wake()

    def interrupt(self) -> None:
        """End the game as it stands, without waiting for the turn's actions."""
        self._cut_off = True
        self._tick_timer.set(perf_counter())
        for seat in self.seats:
            seat.proceed()

    def close(self) -> None:
        self._task.cancel()
        self._context.reactor.stall_listeners.discard(self._on_stall)
        self._tick_timer.discard()
        for seat in self.seats:
            seat.close()
        if self._remote:
            self._remote.close()

    def _play(self) -> Steps:
        if self._remote:
            self._remote.start(self._context, self.seats, self._task.wake)
        self._context.reactor.stall_listeners.add(self._on_stall)
        freezes = self._spec.limits.freezes and any(seat.can_freeze for seat in self.seats)
        yield from self._start_seats(freezes)
        yield from self._wait_for_all()
        for seat in self.seats:
            seat.begin()
            if freezes:
                seat.freeze()
        yield from self._play_turns()
        for seat in self.seats:
            seat.settle(may_wait=not self._cut_off)
        while not self._cut_off and any(seat.waiting for seat in self.seats):
            yield
        outcome = self._outcome()
        for seat in self.seats:
            seat.finish(outcome)
        if self._remote:
            self._remote.finish()
        yield from self._wait_for_all()
        players = tuple(map(Seat.result, self.seats, outcome.ranks, outcome.scores or repeat(None)))
        turns, facts = self.referee.turn, self._facts()
        self._on_end(Result(outcome.winner, turns, outcome.reason, self._spec.seed, players, facts))

    def _start_seats(self, freezes: bool) -> Steps:
        def on_proceed(seat: Seat) -> None:
            seat.freeze()
            self._task.wake()

        for seat in self.seats:
            if freezes:
                seat.wake = partial(on_proceed, seat)
            seat.start()
            if self._context.one_at_a_time:
                while seat.waiting:
                    yield
                seat.freeze()

    def _on_stall(self, seconds: float) -> None:
        for seat in self.seats:
            seat.forgive(seconds)
        if self._remote:
            self._remote.forgive(seconds)

    def _wait_for_all(self) -> Steps:
        while any(seat.waiting for seat in self.seats) or (self._remote and self._remote.waiting):
            yield

    def _play_turns(self) -> Steps:
        referee, remote, seats, listeners = self.referee, self._remote, self.seats, self._listeners
        spectators = [seat for seat in seats if seat.spectates]
        last_turn = self._spec.max_turns or sys.maxsize
        one_at_a_time = self._context.one_at_a_time
        has_retries = any(seat.context.clock.retries for seat in seats)
        ahead = remote.ahead if remote and not one_at_a_time else []
        asked_ahead: set[int] = set()
        next_tick = perf_counter()
        turns_without_yield = 0
        while referee.acting and not self._cut_off:
            turn = referee.turn + 1
            if turn > last_turn and not (remote and remote.announcing):
                return
            acting = []
            for index in referee.acting:
                seat = seats[index]
                acting.append(seat)
                if asked_ahead and index in asked_ahead:
                    asked_ahead.remove(index)
                    continue
                if one_at_a_time and _may_think(seat):
                    yield from self._await_stillness(seat)
                seat.clear_turn()
                if seat.status == "ok":
                    seat.ask()
                while one_at_a_time and seat.waiting:
                    yield
            for seat in spectators:
                if seat not in acting and seat.index not in asked_ahead:
                    seat.spectate()
                    while seat.waiting:
                        yield

            if self.pace and not self._cut_off:
                next_tick = yield from self._wait_for_tick(next_tick, acting)
            actions = []
            for seat in acting:
                while seat.waiting:
                    if ahead:
                        self._ask_ahead(ahead, asked_ahead)
                    yield
                actions.append(seat.collect())
            if has_retries:
                for place, seat in enumerate(acting):
                    actions[place] = yield from self._last_answer(seat, actions[place])
            if self._cut_off:
                return

            try:
                if self.play_turn:
                    yield from self.play_turn(actions)
                else:
                    referee.play(actions)
            except IllegalActionError as error:
                if error.for_host:
                    self._context.journal.warn("has a seat out", error.for_host)
                for index, fault in error.faults.items():
                    seats[index].fail("illegal", fault)
            for listener in listeners:
                listener(turn, referee, acting, actions)
            if has_retries:
                for seat in acting:
                    seat.refusals = ()

            while remote and remote.waiting:
                turns_without_yield = 0
                yield
            if self.hold and referee.acting and (due := self.hold()) > perf_counter():
                yield from self._wait_until(due)
            turns_without_yield += 1
            if turns_without_yield == _TURNS_BETWEEN_YIELDS:
                # Bots that answer at once must not keep other games from their turns.
                turns_without_yield = 0
                self._task.wake()
                yield

    def _last_answer(self, seat: Seat, action: str | None) -> Generator[None, None, str | None]:
        """Ask again while the seat's action is illegal, and it has retries left."""
        while seat.may_retry and not self._cut_off:
            if not (why := self.referee.why_illegal(seat.index, action)):
                break
            if self._context.one_at_a_time:
                yield from self._await_stillness(seat)
            took = seat.took
            seat.retry(action, why)
            while seat.waiting:
                yield
            action, seat.took = seat.collect(), seat.took + took
        return action

    def _await_stillness(self, thinker: Seat) -> Steps:
        for seat in self.seats:
            looks = 0
            while seat is not thinker and looks < _MOST_LOOKS and not seat.is_still():
                looks += 1
                yield from self._wait_until(perf_counter() + _LOOK_SECONDS)
            if looks == _MOST_LOOKS:
                seat.fail("protocol", "kept running for seconds after its turn", "excess")

    def _ask_ahead(self, ahead: list[int], asked: set[int]) -> None:
        """Ask seats early. Their answers wait for their turns, so the game stays the same."""
        for seat in [self.seats[index] for index in ahead]:
            asked.add(seat.index)
            seat.clear_turn()
            if seat.status == "ok":
                seat.ask()
        ahead.clear()

    def _wait_for_tick(
        self, last_tick: float, acting: Sequence[Seat]
    ) -> Generator[None, None, float]:
        # Counting from the schedule keeps turns from drifting. After a stall the schedule starts
        # again from now, since catching up would leave the players no time to answer.
        now = perf_counter()
        tick = last_tick + self.pace if now - last_tick < self.pace else now + self.pace
        yield from self._wait_until(tick)
        for seat in acting:
            if seat.waiting:
                seat.expire()
        return tick

    def _wait_until(self, time: float) -> Steps:
        self._tick_timer.set(time)
        while self._tick_timer.when == time and not self._cut_off:
            yield

    def _facts(self) -> Facts:
        """A bot's play may have made them wrong, and no bot may void its game in that way."""
        try:
            return self.referee.facts()
        except GameError as error:
            self._context.journal.warn("has no facts", str(error))
            return {UNREAD: 1}

    def _outcome(self) -> Outcome:
        outcome = self.referee.outcome()
        if self._cut_off and self.referee.acting:
            return msgspec.structs.replace(outcome, reason="interrupted")
        if self._spec.faults_last:
            return with_faults_last(outcome, self.seats)
        return with_forfeits(outcome, self.seats, always=False)


def _may_think(seat: Seat) -> bool:
    return not seat.moves or seat.longest > _THINKING_SECONDS or seat.took > _THINKING_SECONDS
