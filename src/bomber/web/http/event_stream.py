"""Turns any number of changes into a bounded rate of events."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress

import msgspec

_ROUND_SECONDS = 1 / 30
_HEARTBEAT_SECONDS = 1  # so that each side finds out when the other has gone
_PARTING_SECONDS = 0.5


class EventStream:
    def __init__(self) -> None:
        self.readers = 0
        self._loop = asyncio.get_running_loop()
        self._notified = self._closed = False
        self._round_began = 0.0
        self._events: dict[str, bytes] = {}  # of this round, by topic
        self._superseded = asyncio.Event()

    def notify(self) -> None:
        """Have the readers look again, since something has changed. Any thread may call this."""
        if not self._notified:
            self._notified = True
            due = self._round_began + _ROUND_SECONDS
            self._loop.call_soon_threadsafe(self._loop.call_at, due, self._next_round)

    async def follow(self, topic: str, report: Callable[[], object]) -> AsyncGenerator[bytes, None]:
        """An event now, and one whenever `report` has something else to say.

        Each is JSON, except that an empty one only shows that the stream is alive.
        """
        self.readers += 1
        try:
            sent, beat_at = b"", 0.0
            while True:
                superseded, last = self._superseded, self._closed
                if topic not in self._events:
                    self._events[topic] = msgspec.json.encode(report())
                if self._events[topic] != sent:
                    yield (sent := self._events[topic])
                    beat_at = self._loop.time() + _HEARTBEAT_SECONDS
                if last:
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(beat_at):
                        await superseded.wait()
                if self._loop.time() >= beat_at:
                    yield b""
                    beat_at = self._loop.time() + _HEARTBEAT_SECONDS
        finally:
            self.readers -= 1

    async def close(self) -> None:
        """Give the readers a moment to take the last events."""
        self._closed = True
        self._next_round()
        deadline = self._loop.time() + _PARTING_SECONDS
        while self.readers and self._loop.time() < deadline:
            await asyncio.sleep(0.01)

    def _next_round(self) -> None:
        self._notified = False
        self._round_began = self._loop.time()
        self._events.clear()
        self._superseded.set()
        self._superseded = asyncio.Event()
