"""Serves a site and the page over HTTP, from a thread of its own."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import aclosing, contextmanager, suppress
from functools import partial
from ipaddress import ip_address
from pathlib import PurePath
from threading import Thread

import msgspec
from tornado.httpserver import HTTPServer
from tornado.iostream import StreamClosedError
from tornado.web import Application, Finish, RequestHandler

from bomber.errors import BomberError
from bomber.viewer.assets import MEDIA_TYPES, read_assets
from bomber.viewer.http.event_stream import EventStream
from bomber.viewer.site import Site

BODY_LIMIT = 4096
SPECTATOR_LIMIT = 500

_NUMBER = "([0-9]{1,9})"
_ENTRANTS = "((?:/[0-9]{1,9}){0,2})"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@contextmanager
def serving(site: Site, listener: socket.socket, host: str) -> Iterator[None]:
    """`host` is the name that `listener` was bound by."""
    started: Future[Callable[[], object]] = Future()
    thread = Thread(target=asyncio.run, args=[_serve(site, listener, host, started)], daemon=True)
    thread.start()
    stop = started.result()
    try:
        yield
    finally:
        stop()
        thread.join(2)


async def _serve(
    site: Site, listener: socket.socket, host: str, started: Future[Callable[[], object]]
) -> None:
    logging.getLogger("tornado.general").setLevel(logging.ERROR)  # it reports every bad request
    stream, stopping, loop = EventStream(), asyncio.Event(), asyncio.get_running_loop()
    site.changed = stream.notify
    application = Application(
        [
            (r"/(?:assets/([\w.-]+))?", _Asset),
            ("/api/home", _Home),
            ("/api/overview", _Overview),
            ("/api/overview/events", _Events),
            (f"/api/results/{_NUMBER}{_ENTRANTS}", _Results),
            (f"/api/latest/(all|lost|faulted)/{_NUMBER}{_ENTRANTS}", _Latest),
            (f"/api/entrants/{_NUMBER}", _Entrant),
            (f"/api/games/{_NUMBER}", _Snapshot),
            (f"/api/games/{_NUMBER}/events", _Events),
            (f"/api/games/{_NUMBER}/chunks/{_NUMBER}", _Chunk),
            (f"/api/games/{_NUMBER}/analysis/{_NUMBER}", _Analysis),
            ("/api/play", _Play),
            ("/api/replay", _Replay),
            (".*", _Missing),
        ],
        log_function=lambda handler: None,
        site=site,
        stream=stream,
        assets=read_assets(site.page),
        knows_host=_host_check(listener, host),
    )
    server = HTTPServer(
        application, max_body_size=BODY_LIMIT, body_timeout=10, idle_connection_timeout=60
    )
    listener.setblocking(False)
    server.add_socket(listener)
    started.set_result(lambda: loop.call_soon_threadsafe(stopping.set))
    await stopping.wait()
    site.changed = lambda: None
    server.stop()
    await stream.close()
    await server.close_all_connections()
    if handlers := asyncio.all_tasks() - {asyncio.current_task()}:
        await asyncio.wait(handlers)


def _host_check(listener: socket.socket, host: str) -> Callable[[str], bool]:
    """Which Host headers to accept. A stranger's site could point its own name at this machine."""
    local = ip_address(listener.getsockname()[0]).is_loopback
    machine = socket.gethostname().lower()
    names = {"localhost", host.lower(), *([] if local else [machine, f"{machine}.local"])}

    def knows(name: str) -> bool:
        with suppress(ValueError):
            return ip_address(name.strip("[]")).is_loopback or not local
        return name in names

    return knows


class _Handler(RequestHandler):
    @property
    def site(self) -> Site:
        site: Site = self.settings["site"]
        return site

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def compute_etag(self) -> None:
        return None

    def prepare(self) -> None:
        request = self.request
        if not self.settings["knows_host"](request.host_name):
            raise self.refusal(403, "unknown host name; use the address that bomber printed")
        if request.method != "GET" and request.headers.get("Origin") != f"http://{request.host}":
            raise self.refusal(403, "only the viewer's own page may act")

    def refusal(self, status: int, reason: str) -> Finish:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        return Finish(reason.encode(errors="replace"))

    async def answer(self, work: Callable[[], object]) -> None:
        """Work that may read files or search keeps off the thread that serves."""
        try:
            body = await asyncio.to_thread(lambda: msgspec.json.encode(work()))
        except LookupError as error:
            raise self.refusal(404, str(error)) from None
        except (BomberError, ValueError) as error:
            raise self.refusal(422, str(error)) from None
        self.set_header("Content-Type", "application/json")
        self.write(body)


class _Missing(_Handler):
    def get(self) -> None:
        raise self.refusal(404, "no such page")


class _Asset(_Handler):
    def get(self, name: str | None) -> None:
        name = name or "index.html"
        if name not in self.settings["assets"]:
            raise self.refusal(404, "no such file")
        self.set_header("Content-Type", MEDIA_TYPES[PurePath(name).suffix])
        self.write(self.settings["assets"][name])


class _Home(_Handler):
    def get(self) -> Awaitable[None]:
        return self.answer(lambda: self.site.home)


class _Overview(_Handler):
    def get(self) -> Awaitable[None]:
        return self.answer(self.site.overview)


class _Results(_Handler):
    def get(self, first: str, entrants: str) -> Awaitable[None]:
        wanted = set(map(int, entrants.split("/")[1:]))
        return self.answer(lambda: self.site.results(int(first), wanted))


class _Latest(_Handler):
    def get(self, kind: str, before: str, entrants: str) -> Awaitable[None]:
        wanted = list(map(int, entrants.split("/")[1:]))
        return self.answer(lambda: self.site.latest(kind, int(before), wanted))


class _Entrant(_Handler):
    def get(self, number: str) -> Awaitable[None]:
        return self.answer(lambda: self.site.entrant(int(number)))


class _Snapshot(_Handler):
    def get(self, number: str) -> Awaitable[None]:
        return self.answer(lambda: self.site.snapshot(int(number)))


class _Chunk(_Handler):
    def get(self, number: str, chunk: str) -> Awaitable[None]:
        return self.answer(lambda: self.site.recording(int(number)).chunk(int(chunk)))


class _Analysis(_Handler):
    def get(self, number: str, turn: str) -> Awaitable[None]:
        return self.answer(lambda: self.site.recording(int(number)).evaluation(int(turn)))


class _Play(_Handler):
    def post(self) -> Awaitable[None]:
        return self.answer(lambda: self.site.command(self.request.body))


class _Replay(_Handler):
    def get(self) -> None:
        try:
            self.write(self.site.replay())
        except LookupError as error:
            raise self.refusal(404, str(error)) from None
        self.set_header("Content-Type", "application/jsonl")


class _Events(_Handler):
    """Each event is the whole of the present, so a slow spectator just gets fewer of them."""

    async def get(self, number: str | None = None) -> None:
        stream: EventStream = self.settings["stream"]
        if stream.readers >= SPECTATOR_LIMIT:
            raise self.refusal(503, f"{SPECTATOR_LIMIT} spectators are watching already")
        report = partial(self.site.snapshot, int(number)) if number else self.site.overview
        self.set_header("Content-Type", "text/event-stream")
        with suppress(StreamClosedError, LookupError, BomberError):
            async with aclosing(stream.follow(self.request.path, report)) as events:
                async for event in events:
                    self.write(event)
                    await self.flush()
