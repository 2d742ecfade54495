"""Sends one game's records to its spectators."""

from collections.abc import Callable, Sequence
from time import perf_counter

from msgspec.structs import replace

from bomber.games.registry import game_part
from bomber.match.audience import Audience
from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.seat import Seat
from bomber.replay.mirror import Mirror
from bomber.replay.notes import line_of, status_in, status_note
from bomber.replay.records import End, Event, Header, Note, Statement
from bomber.replay.writer import turn_of


class Feed(Audience):
    """Turns what it hears into a replay's records."""

    sets_pace = True

    def __init__(
        self, header: Header, send: Callable[[Event], None], pace: float, mirror: Mirror | None
    ) -> None:
        self._header, self._send, self._pace, self._mirror = header, send, pace, mirror
        self._needs_states = bool(
            game_part(header.game, "transcript", header)
        )  # else the actions are enough
        self._turn = 0
        self._ready_at = 0.0

    def on_turn(
        self, turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        record = turn_of(turn, seats, actions, referee.record() if self._needs_states else 0)
        if shown := self._mirror.follow(record) if self._mirror else record:
            self._send(shown)
            if self._pace and shown.turn > self._turn:
                self._turn, self._ready_at = shown.turn, perf_counter() + self._pace

    def on_note(self, seat: int, line: str) -> None:
        if status := status_in(line_of(Note(seat, line), self._header)):
            self._send(status_note(seat, status, self._header))

    def on_statement(self, label: str, body: str) -> None:
        self._send(Statement(label, body))

    def on_end(self, result: Result) -> None:
        # To the dispatcher, a bot that broke the game's rules was only told that it lost.
        faults = self._mirror.faults if self._mirror else {}
        players = (
            replace(each, status="illegal", fault=faults[seat])
            if seat in faults and each.status == "ok"
            else each
            for seat, each in enumerate(result.players)
        )
        self._send(End(replace(result, players=tuple(players))))

    def ready_at(self) -> float:
        return self._ready_at
