"""A server whose clients cannot use up its descriptors or its memory."""

from collections import defaultdict
from typing import Any

from tornado.http1connection import HTTP1ServerConnection
from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream

from bomber.system.resources import allow_open_files

MOST_CONNECTIONS = 2000
MOST_UNSENT_BYTES = 32 << 20  # of all answers but the newest

_OTHER_FILES = 100


class LimitedServer(HTTPServer):
    """At a limit it closes old connections. Refusing new ones would let a client lock out all."""

    def initialize(self, *arguments: Any, **options: Any) -> None:
        super().initialize(*arguments, **options)
        files = allow_open_files(2 * MOST_CONNECTIONS + _OTHER_FILES)  # each may have a file open
        self._most = max(1, (files - _OTHER_FILES) // 2)
        self._addresses: dict[IOStream, str] = {}
        # Each address's, from the one that has gone longest without a request.
        self._by_address: dict[str, dict[IOStream, None]] = defaultdict(dict)
        self._unsent: dict[IOStream, int] = {}
        self.spared: set[IOStream] = set()  # never closed to make room

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        self._addresses[stream] = address[0]
        self._by_address[address[0]][stream] = None
        super().handle_stream(stream, address)
        if len(self._addresses) > self._most:
            crowds = sorted(self._by_address.values(), key=len, reverse=True)
            oldest = next(each for crowd in crowds for each in crowd if each not in self.spared)
            self.forget(oldest)
            oldest.close()

    def on_close(self, server_conn: object) -> None:
        super().on_close(server_conn)
        assert isinstance(server_conn, HTTP1ServerConnection)
        if server_conn.stream.closed():  # or else it has become a WebSocket
            self.forget(server_conn.stream)

    def forget(self, stream: IOStream) -> None:
        if (address := self._addresses.pop(stream, None)) is not None:
            del self._by_address[address][stream]
            if not self._by_address[address]:
                del self._by_address[address]

    def note_request(self, stream: IOStream) -> None:
        if (address := self._addresses.get(stream)) is not None:
            crowd = self._by_address[address]
            crowd[stream] = crowd.pop(stream)

    def note_answer(self, stream: IOStream, size: int) -> None:
        """Call it after each write. What a client does not read stays in memory."""
        self._unsent.pop(stream, None)
        if stream.closed() or not stream.writing():
            return
        unsent = {
            each: n for each, n in self._unsent.items() if not each.closed() and each.writing()
        }
        excess = sum(unsent.values()) - MOST_UNSENT_BYTES
        while excess > 0:
            excess -= unsent.pop(oldest := next(iter(unsent)))
            oldest.close()
        self._unsent = unsent | {stream: size}
