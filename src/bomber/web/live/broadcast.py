"""A host's end of `--view`. The games' thread only queues each turn's actions.

Another process, `spectators`, plays them again and serves the page, so no spectator can take the
host's GIL or fill its sockets.
"""

import socket
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from time import perf_counter, sleep

import msgspec
from msgspec.structs import replace

from bomber.games.registry import game_part
from bomber.match.audience import Audience
from bomber.match.game import Game
from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.seat import Seat
from bomber.match.spec import MatchSpec
from bomber.replay.mirror import Mirror
from bomber.replay.notes import line_of, status_in, status_note
from bomber.replay.records import End, Event, Header, Note, Statement
from bomber.replay.writer import header_of, turn_of
from bomber.system.workers import start_own_server

BACKLOG_LIMIT = 200_000  # turns

_BATCH_SECONDS = 0.02
_BATCH_EVENTS = 256  # bounds how long the sender holds the GIL
_PULSE_SECONDS = 1
_PARTING_SECONDS = 3


class Showing(msgspec.Struct):
    """How the games are shown. It is the first line that the spectators' process reads."""

    host: str
    game: Game
    lone_game: bool
    reveal: bool
    waits: bool  # for the first spectator
    pace_ms: int


class Pulse(msgspec.Struct, tag="pulse"):
    """Tells the spectators' process that it has been sent all that happened before `time`."""

    time: float


Record = Header | Event | Pulse
TableEvent = tuple[int, Record]  # with its table's number


class Broadcast:
    def __init__(
        self, listener: socket.socket, showing: Showing, say: Callable[[str], None]
    ) -> None:
        with listener:
            self._process = start_own_server("bomber.web.live.spectators", listener)
        self._showing = showing
        self._say = say
        self._backlog: deque[TableEvent] = deque()
        self._pending = threading.Event()
        self._open = True
        self._sender = threading.Thread(target=self._send, daemon=True)
        self._sender.start()

    def await_spectator(self) -> None:
        """Returns at once unless the games are to wait, and as soon as the viewer has died."""
        assert self._process.stdout
        if self._showing.waits:
            self._say("waiting until the page is open; --no-view-wait starts at once")
            self._process.stdout.readline()

    def open_table(self, number: int, spec: MatchSpec, mirror: Mirror | None = None) -> Audience:
        header, send = header_of(spec), partial(self._queue, number)
        send(header)
        return _Relay(header, send, self._showing.pace_ms / 1000, mirror)

    def close(self) -> None:
        assert self._process.stdout
        self._open = False
        self._pending.set()
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_PARTING_SECONDS)
        finally:
            self._process.kill()
            self._process.wait()
            self._process.stdout.close()

    def _queue(self, number: int, record: Record) -> None:
        if not self._open:
            return
        self._backlog.append((number, record))
        if not self._pending.is_set():
            self._pending.set()
        if len(self._backlog) > BACKLOG_LIMIT:
            self._open = False
            self._backlog.clear()
            self._process.kill()
            self._say(f"the viewer fell {BACKLOG_LIMIT:,} turns behind, so it has been stopped")

    def _send(self) -> None:
        assert self._process.stdin
        backlog, encode_lines = self._backlog, msgspec.json.Encoder().encode_lines
        with suppress(OSError, IndexError), self._process.stdin as pipe:
            pipe.write(encode_lines([self._showing]))
            while self._open or backlog:
                backlog.append((0, Pulse(perf_counter())))
                for left in range(len(backlog), 0, -_BATCH_EVENTS):
                    count = min(left, _BATCH_EVENTS)
                    pipe.write(encode_lines([backlog.popleft() for _ in range(count)]))
                    pipe.flush()
                if self._open:
                    self._pending.wait(_PULSE_SECONDS)
                    sleep(_BATCH_SECONDS)
                    self._pending.clear()


class _Relay(Audience):
    """Turns what it hears of one game into a replay's records, for the spectators."""

    sets_pace = True

    def __init__(
        self, header: Header, send: Callable[[Event], None], pace: float, mirror: Mirror | None
    ) -> None:
        self._header, self._send, self._pace, self._mirror = header, send, pace, mirror
        # A game with no transcript is played again from its actions alone.
        self._needs_states = bool(game_part(header.game, "transcript", header))
        self._turn = 0
        self._ready_at = 0.0

    def on_turn(
        self, turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        record = turn_of(turn, seats, actions, referee.record() if self._needs_states else 0)
        shown = self._mirror.follow(record) if self._mirror else record
        if shown:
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
        turns = self._mirror.turns if self._mirror else result.turns
        self._send(End(replace(result, players=tuple(players), turns=turns)))

    def ready_at(self) -> float:
        return self._ready_at
