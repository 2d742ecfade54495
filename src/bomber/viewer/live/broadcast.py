"""A host's end of `--view`. The games' thread only queues each turn's actions.

Another process, `spectators`, plays them again and serves the page, so no spectator can take the
host's GIL or fill its sockets.
"""

import socket
import subprocess
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Event, Thread
from time import sleep

import msgspec

from bomber.match.game import Game
from bomber.match.loop import TurnListener
from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.seat import Seat
from bomber.match.spec import MatchSpec
from bomber.replay.records import End, Header, Statement, Turn
from bomber.replay.writer import header_of, turn_of
from bomber.system.process import start_own_module

BACKLOG_LIMIT = 200_000  # turns

TableEvent = tuple[int, Header | Turn | Statement | End]  # with its table's number

_BATCH_SECONDS = 0.02
_BATCH_EVENTS = 256  # bounds how long the sender holds the GIL
_PARTING_SECONDS = 3


class Channel(msgspec.Struct):
    """What the spectators' process is started with."""

    listener: int
    host: str
    page: str | None
    lone_game: bool
    reveal: bool


class Broadcast:
    def __init__(
        self,
        listener: socket.socket,
        host: str,
        game: Game,
        say: Callable[[str], None],
        *,
        lone_game: bool,
        reveal: bool,
    ) -> None:
        page = str(game.page) if game.page else None
        channel = msgspec.json.encode(Channel(listener.fileno(), host, page, lone_game, reveal))
        with listener:
            self._process = start_own_module(
                "bomber.viewer.live.spectators", channel.decode(), listener.fileno()
            )
        self._say = say
        self._backlog: deque[TableEvent] = deque()
        self._pending = Event()
        self._open = True
        self._sender = Thread(target=self._send, daemon=True)
        self._sender.start()

    def open_table(self, number: int, spec: MatchSpec) -> TurnListener:
        header = header_of(spec)
        self._queue((number, header))
        needs_states = bool(spec.game.transcript(header))  # else the actions are enough

        def on_turn(
            turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
        ) -> None:
            state = referee.record() if needs_states else 0
            self._queue((number, turn_of(turn, seats, actions, state)))

        return on_turn

    def pass_on(self, number: int, statement: Statement) -> None:
        self._queue((number, statement))

    def close_table(self, number: int, result: Result) -> None:
        self._queue((number, End(result)))

    def close(self) -> None:
        self._open = False
        self._pending.set()
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_PARTING_SECONDS)
        finally:
            self._process.kill()
            self._process.wait()

    def _queue(self, event: TableEvent) -> None:
        if not self._open:
            return
        self._backlog.append(event)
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
            while self._open or backlog:
                self._pending.wait()
                sleep(_BATCH_SECONDS)
                self._pending.clear()
                while count := min(len(backlog), _BATCH_EVENTS):
                    pipe.write(encode_lines([backlog.popleft() for _ in range(count)]))
                    pipe.flush()
