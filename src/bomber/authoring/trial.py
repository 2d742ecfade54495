"""Short games in which a bot's seats are watched more closely than a match needs."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from time import monotonic
from typing import Any

from msgspec.structs import replace

from bomber.adapters.engine_referee import EngineReferee, FirstActionError
from bomber.adapters.process_seat import ProcessSeat
from bomber.adapters.seating import make_referee, make_seat
from bomber.adapters.tcp_process_seat import TcpProcessSeat
from bomber.errors import EngineError
from bomber.games.referee import Referee
from bomber.match.journal import Journal
from bomber.match.loop import Match
from bomber.match.reactor import Reactor
from bomber.match.result import Result
from bomber.match.seat import Seat, Table
from bomber.match.spec import EngineSetup, MatchSpec

_KEPT_BYTES = 1024
_KEPT_LINES = 1000


class Witness:
    """What a program did in one seat of one game."""

    def __init__(self, seat: ProcessSeat, spec: MatchSpec, referee: Referee) -> None:
        self.seat = seat
        self.spec = spec
        self.referee = referee
        self.prompts = 0  # turns that it was asked to answer
        self.output = b""  # the end of what it wrote to stdout since the last of them
        self.actions: list[str] = []
        self.tcp_lines: list[bytes] = []
        self.was_killed = False
        _tap(seat, "start_clock", self._on_prompt)
        _tap(seat, "read", self._on_output)
        _tap(seat, "answer", self._on_answer)
        _tap(seat, "close", self._on_close)
        if isinstance(seat, TcpProcessSeat):
            _tap(seat, "on_lines", self._on_lines)

    def _on_prompt(self) -> None:
        self.prompts += 1
        self.output = b""

    def _on_output(self, data: bytes) -> None:
        self.output = (self.output + data)[-_KEPT_BYTES:]

    def _on_answer(self, action: str | None) -> None:
        self.actions.append((action or "")[:_KEPT_BYTES])

    def _on_lines(self, lines: list[bytes]) -> None:
        self.tcp_lines += lines[: _KEPT_LINES - len(self.tcp_lines)]

    def _on_close(self) -> None:
        self.was_killed = bool(self.seat.process and self.seat.process.killed)


def _tap(seat: Seat, method: str, hear: Callable[..., None]) -> None:
    """Call `hear` before the method, so that the seat under watch is the one that matches use."""
    original = getattr(seat, method)

    def tapped(*arguments: Any) -> None:
        hear(*arguments)
        original(*arguments)

    setattr(seat, method, tapped)


def watch_games(specs: Sequence[MatchSpec], seconds: float) -> list[Witness]:
    """Play the games at once. Each stops at a fault, or `seconds` after its first turn."""
    try:
        return _watch(specs, seconds, "action")
    except FirstActionError:
        return _watch(specs, seconds, "actions")


def _watch(specs: Sequence[MatchSpec], seconds: float, label: str) -> list[Witness]:
    witnesses: list[Witness] = []
    results: list[Result] = []
    reactor = Reactor()

    def on_end(result: Result) -> None:
        results.append(result)
        if len(results) == len(specs):
            reactor.stop()

    with ExitStack() as cleanup:
        cleanup.callback(reactor.close)
        for spec in specs:
            game = _WatchedGame(reactor, spec, seconds, label, on_end)
            cleanup.callback(game.match.close)
            witnesses += game.witnesses
            game.match.start()
        try:
            reactor.run()
        except EngineError:
            # An engine may die of a bot's fault, which is then the thing to report.
            if all(witness.seat.status == "ok" for witness in witnesses):
                raise
    return witnesses


class _WatchedGame:
    def __init__(
        self,
        reactor: Reactor,
        spec: MatchSpec,
        seconds: float,
        label: str,
        on_end: Callable[[Result], None],
    ) -> None:
        clock = replace(spec.clock, strikes=1)
        table = Table(reactor, Journal(lambda seat, line: None), clock, spec.limits)
        referee: Referee
        if isinstance(spec.game, EngineSetup):
            referee = EngineReferee(table, spec.game, len(spec.bots), label)
        else:
            referee = make_referee(spec.game, len(spec.bots), spec.seed)
        seats = [make_seat(table, spec, referee, index, None) for index in range(len(spec.bots))]
        self.witnesses = [
            Witness(seat, spec, referee) for seat in seats if isinstance(seat, ProcessSeat)
        ]
        self.match = Match(spec, table, referee, seats, [self._after_turn], on_end)
        self._seconds = seconds
        self._deadline = 0.0

    def _after_turn(self, *turn: object) -> None:
        seats = [witness.seat for witness in self.witnesses]
        if not self._deadline and all(witness.prompts for witness in self.witnesses):
            self._deadline = monotonic() + self._seconds
        if any(seat.status != "ok" for seat in seats) or 0 < self._deadline < monotonic():
            self.match.interrupt()
