"""Serves a site and the page over HTTP, from a thread of its own."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from pathlib import PurePath
from ssl import SSLContext
from threading import Thread

import msgspec
from tornado.routing import URLSpec
from tornado.web import Application

from bomber.contest.stats.counts import Count
from bomber.system.socket_loop import socket_loop
from bomber.web.analyst import MESSAGE_LIMIT, Analyst
from bomber.web.assets import MEDIA_TYPES, read_assets
from bomber.web.http.access import Access
from bomber.web.http.connections import LimitedServer
from bomber.web.http.event_stream import EventStream
from bomber.web.http.handler import Handler
from bomber.web.http.sockets import Feed, Search
from bomber.web.http.threads import Kind, Threads
from bomber.web.site import Home, Site

NUMBER = "([0-9]{1,9})"
_GAME = f"games/{NUMBER}"
_ENTRANTS = f"(?:/{NUMBER})?(?:/{NUMBER})?"  # none, one or two numbers
_KIND = "([a-z_]{1,20})"  # of count; one that is not known is a LookupError
_HEADER_BYTES = 32 << 10


@contextmanager
def serving(
    site: Site, listener: socket.socket, host: str, host_key: str | None = None
) -> Iterator[None]:
    """Serve `site` on `listener`, bound by the name `host`. `host_key` opens the host's link."""
    routes = [
        *stored_routes(),
        _get("overview", lambda site: site.overview()),
        _post("play", lambda site, body: site.command(body)),
        URLSpec("/api/overview/feed", Feed),
        URLSpec(f"/api/{_GAME}/feed", Feed),
        URLSpec("/api/replay", _Replay),
    ]
    with serving_routes(site, Access(site, listener, host, host_key), routes, Threads(), listener):
        yield


def stored_routes() -> list[URLSpec]:
    """What the page asks of games that are over."""
    return [
        URLSpec(r"/(?:assets/([\w.-]+))?", _Asset),
        _get("home", _visit),
        _get(
            f"results/{_KIND}/{NUMBER}{_ENTRANTS}",
            lambda site, kind, start, *of: site.results(Count(kind, *of), start),
            "list",
        ),
        _get(
            f"results/{_KIND}/{NUMBER}/{NUMBER}/by/{NUMBER}/{NUMBER}",
            lambda site, kind, start, n, *row: site.group_results(Count(kind, n), start, *row),
            "replay",  # as the report, which it may have to read
        ),
        _get(f"entrants/{NUMBER}", lambda site, number: site.entrant(number)),
        _get(f"report/{NUMBER}", lambda site, entrant: site.report(entrant), "replay"),
        _get(_GAME, lambda site, game: site.snapshot(game), "replay"),
        _get(
            f"{_GAME}/chunks/{NUMBER}",
            lambda site, game, n: site.recording(game).chunk(n),
            "replay",
        ),
        _get(
            f"{_GAME}/analysis/{NUMBER}",
            lambda site, game, turn: site.recording(game).evaluation(turn),
            "analysis",
        ),
        _post("analyst", lambda site, body: site.analyst().answer(body), "analysis"),
        URLSpec("/api/analyst/search", Search),
    ]


@contextmanager
def serving_routes(
    site: Site,
    access: Access,
    routes: list[URLSpec],
    threads: Threads,
    listener: socket.socket,
    tls: SSLContext | None = None,
) -> Iterator[None]:
    started: Future[Callable[[], object]] = Future()

    def run() -> None:
        with asyncio.Runner(loop_factory=socket_loop) as runner:
            runner.run(_serve(site, access, routes, threads, listener, tls, started))

    thread = Thread(target=run, daemon=True)
    thread.start()
    stop = started.result()
    try:
        yield
    finally:
        stop()
        thread.join(2)


async def _serve(
    site: Site,
    access: Access,
    routes: list[URLSpec],
    threads: Threads,
    listener: socket.socket,
    tls: SSLContext | None,
    started: Future[Callable[[], object]],
) -> None:
    logging.getLogger("tornado.general").setLevel(logging.ERROR)  # it reports every bad request
    stream, stopping, loop = EventStream(), asyncio.Event(), asyncio.get_running_loop()
    site.changed = stream.notify
    application = Application(
        [*routes, URLSpec(".*", _Missing)],
        log_function=lambda handler: None,
        access=access,
        stream=stream,
        assets=cache(read_assets),
        searches=(searches := set[Analyst]()),
        threads=threads,
        websocket_max_message_size=MESSAGE_LIMIT,
    )
    server = application.settings["server"] = LimitedServer(
        application,
        max_header_size=_HEADER_BYTES,
        max_body_size=MESSAGE_LIMIT,
        body_timeout=10,
        idle_connection_timeout=60,
        ssl_options=tls,
    )
    listener.setblocking(False)
    server.add_socket(listener)
    started.set_result(lambda: loop.call_soon_threadsafe(stopping.set))
    await stopping.wait()
    site.changed = lambda: None
    server.stop()
    for analyst in searches:
        analyst.stop()
    await stream.close()
    await server.close_all_connections()
    if handlers := asyncio.all_tasks() - {asyncio.current_task()}:
        await asyncio.wait(handlers, timeout=0.1)  # a page that is stuck never closes its socket


def _get(path: str, work: Callable[..., object], kind: Kind = "page") -> URLSpec:
    """A route whose `work` takes the site, and then the groups of `path`."""
    return URLSpec(f"/api/{path}", _Get, {"work": work, "kind": kind})


def _post(path: str, work: Callable[[Site, bytes], object], kind: Kind = "page") -> URLSpec:
    """A route whose `work` takes the site and the request's body."""
    return URLSpec(f"/api/{path}", _Post, {"work": work, "kind": kind})


def _visit(site: Site) -> Home:
    site.on_visit()
    return site.home


class _Json(Handler):
    """Answers with what `work` returns. That may read files or search, so it gets a thread."""

    def initialize(self, work: Callable[..., object], kind: Kind) -> None:
        self._work, self._kind = work, kind

    async def answer(self, *arguments: object) -> None:
        with self.refusing_on_error():
            body = await self.on_thread(
                self._kind, lambda: msgspec.json.encode(self._work(self.site, *arguments))
            )
        self.set_header("Content-Type", "application/json")
        self.write(body)


class _Get(_Json):
    def get(self, *groups: str | None) -> Awaitable[None]:
        return self.answer(*(int(each) if each.isdecimal() else each for each in groups if each))


class _Post(_Json):
    def post(self) -> Awaitable[None]:
        return self.answer(self.request.body)


class _Missing(Handler):
    def get(self) -> None:
        raise self.refusal(404, "no such page")

    post = get


class _Asset(Handler):
    def get(self, name: str | None) -> None:
        if not name and (keys := self.request.query_arguments.get("host")):
            self._admit_host(keys[0].decode(errors="replace"))
            return
        name, assets = name or "index.html", self.settings["assets"](self.site.page)
        if name not in assets:
            raise self.refusal(404, "no such file")
        self.set_header("Content-Type", MEDIA_TYPES[PurePath(name).suffix])
        marked = f'data-site="{self.site.identity}"'.encode()
        self.write(assets[name].replace(b'data-site=""', marked))

    def _admit_host(self, key: str) -> None:
        """Move the secret from the address, which a class may see on a screen, to a cookie."""
        if not self.access.is_host(key):
            raise self.refusal(
                403, "This is not the host's link. bomber prints a new one at each start."
            )
        self.set_cookie(self.access.cookie, key, httponly=True, samesite="Lax")
        self.redirect("./", status=303)


class _Replay(Handler):
    def get(self) -> None:
        with self.refusing_on_error():
            self.write(self.site.replay())
        self.set_header("Content-Type", "application/jsonl")
