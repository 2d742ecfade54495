"""WebSockets, of which a browser keeps many open, while it allows only six plain connections."""

import asyncio
from contextlib import aclosing, suppress
from functools import partial

import msgspec
from tornado.iostream import StreamClosedError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from bomber.errors import BomberError
from bomber.web.http.event_stream import EventStream
from bomber.web.http.handler import Handler
from bomber.web.http.threads import SEARCH_LIMIT

SPECTATOR_LIMIT = 500

_DONE, _REFUSED = 1000, 1008  # the codes that a WebSocket closes with


class _Socket(Handler, WebSocketHandler):
    def on_connection_close(self) -> None:
        super().on_connection_close()
        if self.get_status() == 101:
            self.server.forget(self.stream)

    def on_ping(self, data: bytes) -> None:
        if self.stream.writing():  # it reads no answers, which would pile up
            self.stream.close()


class Feed(_Socket):
    """Sends a game or the overview whole at each change. The page asks for each, so none queue."""

    def initialize(self) -> None:
        self._is_asked = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    async def prepare(self) -> None:
        await super().prepare()
        self._stream: EventStream = self.settings["stream"]
        if self._stream.readers >= SPECTATOR_LIMIT:
            raise self.refusal(503, f"{SPECTATOR_LIMIT} spectators are watching already")

    def open(self, *numbers: str, **_: str) -> None:
        self._task = asyncio.create_task(self._run(numbers[0] if numbers else None))

    def on_message(self, message: str | bytes) -> None:
        self._is_asked.set()

    def on_close(self) -> None:
        if self._task:  # a socket may close before it has opened
            self._task.cancel()

    async def _run(self, number: str | None) -> None:
        report = partial(self.site.snapshot, int(number)) if number else self.site.overview
        topic = f"{self.site.identity} {number}"  # the host and a visitor never share an event
        try:
            with suppress(StreamClosedError, WebSocketClosedError):
                async with aclosing(self._stream.follow(topic, report)) as events:
                    async for event in events:
                        await self._send(event)
        except (LookupError, BomberError) as error:
            self.close(_REFUSED, _reason(self.site.explain(error)))
        else:
            self.close()

    async def _send(self, event: bytes) -> None:
        self._is_asked.clear()
        about = self.site.identity.encode(), self.site.lag(), event or b"null"
        await self.write_message(b'{"site":"%b","lag":%d,"news":%b}' % about)
        await self._is_asked.wait()


class Search(_Socket):
    """One search of the game's analyst. It ends with its socket."""

    def initialize(self) -> None:
        self._task: asyncio.Task[None] | None = None

    async def prepare(self) -> None:
        await super().prepare()
        with self.refusing_on_error():
            self._analyst = self.site.analyst()

    def on_message(self, message: str | bytes) -> None:
        order = message.encode() if isinstance(message, str) else message
        self._task = self._task or asyncio.create_task(self._run(order))

    def on_close(self) -> None:
        if self._task:
            self._analyst.stop()

    async def _run(self, order: bytes) -> None:
        loop, running = asyncio.get_running_loop(), self.settings["searches"]
        if len(running) >= SEARCH_LIMIT:
            self.close(_REFUSED, f"{SEARCH_LIMIT} searches are running already")
            return
        running.add(self._analyst)

        def search() -> None:
            self._analyst.search(order, lambda found: loop.call_soon_threadsafe(self._tell, found))

        try:
            await self.settings["threads"].run("search", self.site.identity, search)
        except ValueError as error:
            self.close(_REFUSED, _reason(self.site.explain(error)))
        else:
            self.close(_DONE)
        finally:
            running.remove(self._analyst)

    def _tell(self, finding: object) -> None:
        with suppress(WebSocketClosedError):
            # The failure of a write that is under way is not worth a report.
            self.write_message(msgspec.json.encode(finding)).add_done_callback(
                asyncio.Future.exception
            )


def _reason(text: str) -> str:
    """`text`, cut to fit in a WebSocket's closing frame."""
    return text.encode(errors="replace")[:120].decode(errors="ignore")
