"""A host's end of `--view`. The games' thread only queues each turn's actions.

Another process, `spectators`, plays them again and serves the page, so no spectator can take the
host's GIL or fill its sockets.
"""

import socket
import subprocess
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event, Thread
from time import perf_counter, sleep

import msgspec

from bomber.match.audience import Audience
from bomber.match.game import Game
from bomber.match.spec import MatchSpec
from bomber.replay import records
from bomber.replay.mirror import Mirror
from bomber.replay.writer import header_of
from bomber.system.workers import start_own_server
from bomber.web.live.feed import Feed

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
    """All that happened before this time has been sent."""

    time: float


Record = records.Header | records.Event | Pulse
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
        self._pending = Event()
        self._open = True
        self._sender = Thread(target=self._send, daemon=True)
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
        return Feed(header, send, self._showing.pace_ms / 1000, mirror)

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
