"""Turns changes, however many, into a bounded rate of server-sent events for any audience."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress

import msgspec

_EDITION_SECONDS = 1 / 30
_HEARTBEAT_SECONDS = 15  # only a write finds out that a reader has gone
_PARTING_SECONDS = 0.5


class Newsroom:
    def __init__(self) -> None:
        self.readers = 0
        self._loop = asyncio.get_running_loop()
        self._rung = self._closed = False
        self._printed_at = 0.0
        self._events: dict[str, bytes] = {}  # of this edition, by topic
        self._superseded = asyncio.Event()

    def ring(self) -> None:
        """Something has changed. Any thread may call this."""
        if not self._rung:
            self._rung = True
            due = self._printed_at + _EDITION_SECONDS
            self._loop.call_soon_threadsafe(self._loop.call_at, due, self._new_edition)

    async def follow(self, topic: str, report: Callable[[], object]) -> AsyncGenerator[bytes, None]:
        """An event now, and one whenever `report` has something else to say."""
        self.readers += 1
        try:
            sent = b""
            while True:
                superseded, last = self._superseded, self._closed
                if topic not in self._events:
                    self._events[topic] = b"data: %b\n\n" % msgspec.json.encode(report())
                if self._events[topic] != sent:
                    yield (sent := self._events[topic])
                if last:
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(_HEARTBEAT_SECONDS):
                        await superseded.wait()
                    continue
                yield b":\n\n"
        finally:
            self.readers -= 1

    async def close(self) -> None:
        """Give the readers a moment to take the last news."""
        self._closed = True
        self._new_edition()
        deadline = self._loop.time() + _PARTING_SECONDS
        while self.readers and self._loop.time() < deadline:
            await asyncio.sleep(0.01)

    def _new_edition(self) -> None:
        self._rung = False
        self._printed_at = self._loop.time()
        self._events.clear()
        self._superseded.set()
        self._superseded = asyncio.Event()
