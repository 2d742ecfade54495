"""Short games in which a bot's seats are watched more closely than a match needs."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from time import perf_counter

from msgspec.structs import replace

from bomber._core import Timer
from bomber.entries.pauses import is_pause_due, pause_if_due
from bomber.errors import GameError
from bomber.match.game import RefereeMaker
from bomber.match.journal import Journal
from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.run import make_match
from bomber.match.seat import Context, Seat
from bomber.match.seats.frames import FramesSeat
from bomber.match.seats.process import ProcessSeat
from bomber.match.seats.seating import Seating, make_seat
from bomber.match.spec import MatchSpec
from bomber.system.reactor import Reactor
from bomber.system.warm import WarmPrograms

OTHER_LABELS = "other labels"  # a wire for trials: frames, with or without the number in `turn T`

_KEPT_BYTES = 1024
_KEPT_LINES = 1000
_GAME_LINES = 10
_LOOK_SECONDS = 0.5
_MOST_RESTARTS = 3  # of a game, for pauses


class SeatTrace:
    """What a program did in one seat of one game."""

    def __init__(
        self, seat: ProcessSeat, spec: MatchSpec, referee: Referee, game_lines: list[str]
    ) -> None:
        self.seat = seat
        self.game_lines = game_lines  # the first that the referee's program printed
        self.spec = spec
        self.referee = referee
        self.protocol = spec.bots[seat.index].protocol
        self.output = b""  # the end of what it wrote to stdout since it was last written to
        self.actions: list[str] = []
        self.socket_lines: list[bytes] = []
        self.was_killed = False
        self.exit_code: int | None = None
        self.ending: str | None = None  # in words, if the program ever ran
        seat.log.tap = self._on_traffic

    @property
    def was_asked(self) -> bool:
        return bool(self.seat.asked_at)

    def note_ending(self) -> None:
        if process := self.seat.process:
            self.was_killed, self.exit_code = process.killed, process.exit_code
            self.ending = process.describe_end()

    def _on_traffic(self, arrow: str, data: bytes) -> None:
        if self.seat.status != "ok":
            return
        if arrow == "<":
            self.output = b""
        elif arrow == ">":
            self.output = (self.output + data)[-_KEPT_BYTES:]
        elif len(self.socket_lines) < _KEPT_LINES:
            self.socket_lines.append(data)


def watch_games(
    specs: Sequence[MatchSpec],
    seconds: float,
    warm: WarmPrograms | None = None,
    is_strict: bool = True,
) -> list[SeatTrace]:
    """Play the games of `specs` at once. They differ only in their bots.

    Each stops at a fault, or `seconds` after its first turn. If it `is_strict`, one missed move is
    a fault. If not, bots are timed as in a contest.
    """
    restarts = 0
    while True:
        pause_if_due()
        play = partial(_watch, specs, seconds, warm, is_strict, restarts < _MOST_RESTARTS)
        try:
            return specs[0].game.attempt(play, None)
        except _PauseError:  # A bot's clock would run on, so the game starts again.
            restarts += 1


class _PauseError(Exception):
    pass


def _watch(
    specs: Sequence[MatchSpec],
    seconds: float,
    warm: WarmPrograms | None,
    is_strict: bool,
    may_pause: bool,
    make_referee: RefereeMaker,
) -> list[SeatTrace]:
    traces: list[SeatTrace] = []
    results: list[Result] = []

    def on_end(result: Result) -> None:
        results.append(result)
        if len(results) == len(specs):
            reactor.stop()

    def look() -> None:
        if may_pause and is_pause_due():
            raise _PauseError
        timer.set(perf_counter() + _LOOK_SECONDS)

    with closing(Reactor()) as reactor, ExitStack() as cleanup:
        timer = Timer(reactor, look)
        timer.set(perf_counter() + _LOOK_SECONDS)
        for spec in specs:
            referee = make_referee(len(spec.bots), spec.seed)
            game = _WatchedGame(reactor, spec, seconds, warm, is_strict, referee, on_end)
            cleanup.enter_context(closing(game))
            traces += game.traces.values()
            game.match.start()
        try:
            reactor.run()
        except GameError:
            # A game may fail because of a bot's fault, which is then the thing to report.
            if all(trace.seat.status == "ok" for trace in traces):
                raise
    return traces


def _other_labels_seat(seating: Seating) -> Seat:
    seat = make_seat(seating._replace(bot=replace(seating.bot, protocol="frames")))
    assert isinstance(seat, FramesSeat)
    seat.numbered_turns = not seat.numbered_turns
    return seat


class _WatchedGame:
    def __init__(
        self,
        reactor: Reactor,
        spec: MatchSpec,
        seconds: float,
        warm: WarmPrograms | None,
        is_strict: bool,
        referee: Referee,
        on_end: Callable[[Result], None],
    ) -> None:
        may_miss = spec.game.may_pass and not is_strict
        clock = spec.clock if may_miss else replace(spec.clock, strikes=1)
        one_at_a_time = not is_strict and spec.limits.freezes
        self._game_lines: list[str] = []
        context = Context(reactor, Journal(self._on_line), clock, spec.limits, warm, one_at_a_time)
        makers = {OTHER_LABELS: _other_labels_seat}
        self.match = make_match(context, spec, referee, None, [self._after_turn], on_end, makers)
        self.traces: dict[Seat, SeatTrace] = {
            seat: SeatTrace(seat, spec, referee, self._game_lines)
            for seat in self.match.seats
            if isinstance(seat, ProcessSeat)
        }
        self._seconds = seconds
        self._deadline = 0.0

    def close(self) -> None:
        for trace in self.traces.values():
            trace.note_ending()
        self.match.close()

    def _on_line(self, seat: int, line: str) -> None:
        if not seat and len(self._game_lines) < _GAME_LINES:
            self._game_lines.append(line[:300])

    def _after_turn(
        self, turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        traces = self.traces
        for seat, action in zip(seats, actions, strict=True):
            if seat in traces:
                traces[seat].actions.append((action or "")[:_KEPT_BYTES])
        if not self._deadline and all(trace.was_asked for trace in traces.values()):
            self._deadline = perf_counter() + self._seconds
        if any(seat.status != "ok" for seat in traces) or 0 < self._deadline < perf_counter():
            self.match.interrupt()
