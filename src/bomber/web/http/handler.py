"""What every answer shares: its headers, and the checks of who asks."""

import asyncio
from collections.abc import Callable

import msgspec
from tornado.web import Finish, RequestHandler

from bomber.errors import BomberError
from bomber.web.http.access import Access
from bomber.web.site import Site

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Handler(RequestHandler):
    site: Site

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def compute_etag(self) -> None:
        return None

    async def prepare(self) -> None:
        request = self.request
        if not self.settings["knows_host"](request.host_name):
            raise self.refusal(403, "unknown host name; use the address that bomber printed")
        if request.method != "GET" and request.headers.get("Origin") != f"http://{request.host}":
            raise self.refusal(403, "only the viewer's own page may act")
        self.access: Access = self.settings["access"]
        key = self.get_cookie(self.access.cookie) or ""
        self.site = await asyncio.to_thread(self.access.site_for, key)
        self.set_header("Bomber-Site", self.site.identity)

    def refusal(self, status: int, reason: str) -> Finish:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        return Finish(reason.encode(errors="replace"))

    async def answer(self, work: Callable[[], object], *, searches: bool = False) -> None:
        """Work that may read files or search keeps off the thread that serves."""
        threads = self.settings["engine_threads"] if searches else None
        try:
            body = await asyncio.get_running_loop().run_in_executor(
                threads, lambda: msgspec.json.encode(work())
            )
        except LookupError as error:
            raise self.refusal(404, self.site.explain(error)) from None
        except (BomberError, ValueError) as error:
            raise self.refusal(422, self.site.explain(error)) from None
        self.set_header("Content-Type", "application/json")
        self.write(body)
