"""What every answer shares: its headers, and the checks of who asks."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from tornado.http1connection import HTTP1Connection
from tornado.web import Finish, RequestHandler

from bomber.errors import BomberError
from bomber.web.http.access import Access
from bomber.web.http.connections import LimitedServer
from bomber.web.http.threads import Kind, Threads, TooManyError
from bomber.web.site import Site

_T = TypeVar("_T")

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Handler(RequestHandler):
    site: Site
    takes_programs = False  # whether it may be sent a POST by something that is no browser
    _written = 0  # bytes, since the last flush
    _waiting: asyncio.Task[object] | None = None

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def compute_etag(self) -> None:
        return None

    async def prepare(self) -> None:
        request = self.request
        self.access: Access = self.settings["access"]
        self.server: LimitedServer = self.settings["server"]
        assert isinstance(request.connection, HTTP1Connection)
        self.stream = request.connection.stream
        self.server.note_request(self.stream)
        if not self.access.is_own_name(request.host_name):
            raise self.refusal(403, "unknown host name; use the address that bomber printed")
        # A browser adds its cookies to any page's request, but never this header.
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        token, origin = (
            token.strip() if scheme.lower() == "bearer" else "",
            request.headers.get("Origin"),
        )
        may_act = self.check_origin(origin) if origin else bool(token) or not request.cookies
        if request.method != "GET" and not (may_act and (origin or self.takes_programs)):
            raise self.refusal(403, "only the viewer's own page may act")
        self.key = token or self.get_cookie(self.access.cookie) or ""
        try:
            self.site = await self.access.site_for(self.key)
        except BomberError:
            raise self.refusal(503, "The server cannot read its files just now.") from None
        self.set_header("Bomber-Site", self.site.identity)

    async def on_thread(self, kind: Kind, work: Callable[[], _T]) -> _T:
        """Do `work` in its turn, unless nobody waits for it by then."""

        def begin() -> _T:
            self._waiting = None  # from now on it keeps its reader's turn, whoever waits
            return work()

        if kind != "write":
            if self.stream.closed():
                raise Finish
            self._waiting = asyncio.current_task()
        threads: Threads = self.settings["threads"]
        try:
            return await threads.run(kind, self.site.identity, begin)
        except TooManyError:
            raise self.refusal(429, "Too many of your requests are waiting.") from None
        except asyncio.CancelledError:
            raise Finish from None
        finally:
            self._waiting = None

    def on_connection_close(self) -> None:
        super().on_connection_close()
        if waiting := self._waiting:  # or requests would pile up, whatever the limit on connections
            waiting.cancel()

    def write(self, chunk: str | bytes | dict[Any, Any]) -> None:
        self._written += len(chunk)
        super().write(chunk)

    def flush(self, include_footers: bool = False) -> asyncio.Future[None]:
        sent = super().flush(include_footers)
        if size := self._written:
            connection = self.request.connection
            assert isinstance(connection, HTTP1Connection)
            self._written = 0
            self.settings["server"].note_answer(connection.stream, size)
        return sent

    def check_origin(self, origin: str) -> bool:
        """Tornado asks this of a WebSocket too."""
        return self.access.is_own_origin(origin, self.request.host)

    def refusal(self, status: int, reason: str) -> Finish:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        return Finish(reason.encode(errors="replace"))

    @contextmanager
    def refusing_on_error(self) -> Iterator[None]:
        """Turn the site's errors into refusals, in the words that its reader may see."""
        try:
            yield
        except LookupError as error:
            raise self.refusal(404, self.site.explain(error)) from None
        except RecursionError:
            raise self.refusal(422, "it is nested too deeply") from None
        except (BomberError, ValueError) as error:
            raise self.refusal(422, self.site.explain(error)) from None
