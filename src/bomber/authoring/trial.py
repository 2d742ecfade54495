"""Short games in which a bot's seats are watched more closely than a match needs."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from time import monotonic

from msgspec.structs import replace

from bomber.errors import EngineError
from bomber.match.journal import Journal
from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.seat import Seat, Table
from bomber.match.spec import MatchSpec
from bomber.runner.run import make_match, with_either_label
from bomber.seats.process import ProcessSeat
from bomber.system.reactor import Reactor

_KEPT_BYTES = 1024
_KEPT_LINES = 1000


class SeatTrace:
    """What a program did in one seat of one game."""

    def __init__(self, seat: ProcessSeat, spec: MatchSpec, referee: Referee) -> None:
        self.seat = seat
        self.spec = spec
        self.referee = referee
        self.protocol = spec.bots[seat.index].protocol
        self.output = b""  # the end of what it wrote to stdout since it was last written to
        self.actions: list[str] = []
        self.tcp_lines: list[bytes] = []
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
        elif len(self.tcp_lines) < _KEPT_LINES:
            self.tcp_lines.append(data)


def watch_games(specs: Sequence[MatchSpec], seconds: float) -> list[SeatTrace]:
    """Play the games at once. Each stops at a fault, or `seconds` after its first turn."""
    return with_either_label(partial(_watch, specs, seconds))


def _watch(specs: Sequence[MatchSpec], seconds: float, auto_label: str) -> list[SeatTrace]:
    traces: list[SeatTrace] = []
    results: list[Result] = []
    reactor = Reactor()

    def on_end(result: Result) -> None:
        results.append(result)
        if len(results) == len(specs):
            reactor.stop()

    with ExitStack() as cleanup:
        cleanup.callback(reactor.close)
        for spec in specs:
            game = _WatchedGame(reactor, spec, seconds, auto_label, on_end)
            cleanup.enter_context(closing(game))
            traces += game.traces.values()
            game.match.start()
        try:
            reactor.run()
        except EngineError:
            # An engine may die of a bot's fault, which is then the thing to report.
            if all(trace.seat.status == "ok" for trace in traces):
                raise
    return traces


class _WatchedGame:
    def __init__(
        self,
        reactor: Reactor,
        spec: MatchSpec,
        seconds: float,
        auto_label: str,
        on_end: Callable[[Result], None],
    ) -> None:
        clock = replace(spec.clock, strikes=1)
        table = Table(reactor, Journal(lambda seat, line: None), clock, spec.limits)
        self.match = make_match(table, spec, auto_label, None, [self._after_turn], on_end)
        self.traces: dict[Seat, SeatTrace] = {
            seat: SeatTrace(seat, spec, self.match.referee)
            for seat in self.match.seats
            if isinstance(seat, ProcessSeat)
        }
        self._seconds = seconds
        self._deadline = 0.0

    def close(self) -> None:
        for trace in self.traces.values():
            trace.note_ending()
        self.match.close()

    def _after_turn(
        self, turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        traces = self.traces
        for seat, action in zip(seats, actions, strict=True):
            if seat in traces:
                traces[seat].actions.append((action or "")[:_KEPT_BYTES])
        if not self._deadline and all(trace.was_asked for trace in traces.values()):
            self._deadline = monotonic() + self._seconds
        if any(seat.status != "ok" for seat in traces) or 0 < self._deadline < monotonic():
            self.match.interrupt()
