"""Serves a site and the page over HTTP, from a thread of its own."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from ipaddress import ip_address
from pathlib import PurePath
from threading import Thread

from tornado.httpserver import HTTPServer
from tornado.web import Application

from bomber.system.cores import give_way_on_thread
from bomber.web.analyst import MESSAGE_LIMIT, Analyst
from bomber.web.assets import MEDIA_TYPES, read_assets
from bomber.web.http.access import Access
from bomber.web.http.event_stream import EventStream
from bomber.web.http.handler import Handler
from bomber.web.http.sockets import SEARCH_LIMIT, Feed, Search
from bomber.web.site import Site

_NUMBER = "([0-9]{1,9})"
_ENTRANTS = "((?:/[0-9]{1,9}){0,2})"


@contextmanager
def serving(
    site: Site, listener: socket.socket, host: str, host_key: str | None = None
) -> Iterator[None]:
    """`host` is the name that `listener` was bound by. `host_key` is the host's link's secret."""
    access = Access(site, host_key, is_local(listener), listener.getsockname()[1])
    started: Future[Callable[[], object]] = Future()
    thread = Thread(
        target=asyncio.run, args=[_serve(site, access, listener, host, started)], daemon=True
    )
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
    listener: socket.socket,
    host: str,
    started: Future[Callable[[], object]],
) -> None:
    logging.getLogger("tornado.general").setLevel(logging.ERROR)  # it reports every bad request
    stream, stopping, loop = EventStream(), asyncio.Event(), asyncio.get_running_loop()
    site.changed = stream.notify
    application = Application(
        [
            (r"/(?:assets/([\w.-]+))?", _Asset),
            ("/api/home", _Home),
            ("/api/overview", _Overview),
            ("/api/overview/feed", Feed),
            (f"/api/results/{_NUMBER}{_ENTRANTS}", _Results),
            (f"/api/latest/(all|lost|faulted)/{_NUMBER}{_ENTRANTS}", _Latest),
            (f"/api/entrants/{_NUMBER}", _Entrant),
            (f"/api/games/{_NUMBER}", _Snapshot),
            (f"/api/games/{_NUMBER}/feed", Feed),
            (f"/api/games/{_NUMBER}/chunks/{_NUMBER}", _Chunk),
            (f"/api/games/{_NUMBER}/analysis/{_NUMBER}", _Analysis),
            ("/api/analyst", _Analyst),
            ("/api/analyst/search", Search),
            ("/api/play", _Play),
            ("/api/replay", _Replay),
            (".*", _Missing),
        ],
        log_function=lambda handler: None,
        access=access,
        stream=stream,
        assets=cache(read_assets),
        searches=(searches := set[Analyst]()),
        # A run that is being timed may share this machine.
        engine_threads=ThreadPoolExecutor(SEARCH_LIMIT + 1, "engine", give_way_on_thread),
        websocket_max_message_size=MESSAGE_LIMIT,
        knows_host=_host_check(listener, host),
    )
    server = HTTPServer(
        application, max_body_size=MESSAGE_LIMIT, body_timeout=10, idle_connection_timeout=60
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


def is_local(listener: socket.socket) -> bool:
    """Whether only this machine can reach it."""
    return ip_address(listener.getsockname()[0]).is_loopback


def _host_check(listener: socket.socket, host: str) -> Callable[[str], bool]:
    """Which Host headers to accept. A stranger's site could point its own name at this machine."""
    local = is_local(listener)
    machine = socket.gethostname().lower()
    names = {"localhost", host.lower(), *([] if local else [machine, f"{machine}.local"])}

    def knows(name: str) -> bool:
        with suppress(ValueError):
            return ip_address(name.strip("[]")).is_loopback or not local
        return name in names

    return knows


class _Missing(Handler):
    def get(self) -> None:
        raise self.refusal(404, "no such page")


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


class _Home(Handler):
    def get(self) -> Awaitable[None]:
        self.site.on_visit()
        return self.answer(lambda: self.site.home)


class _Overview(Handler):
    def get(self) -> Awaitable[None]:
        return self.answer(self.site.overview)


class _Results(Handler):
    def get(self, first: str, entrants: str) -> Awaitable[None]:
        wanted = set(map(int, entrants.split("/")[1:]))
        return self.answer(lambda: self.site.results(int(first), wanted))


class _Latest(Handler):
    def get(self, kind: str, before: str, entrants: str) -> Awaitable[None]:
        wanted = list(map(int, entrants.split("/")[1:]))
        return self.answer(lambda: self.site.latest(kind, int(before), wanted))


class _Entrant(Handler):
    def get(self, number: str) -> Awaitable[None]:
        return self.answer(lambda: self.site.entrant(int(number)))


class _Snapshot(Handler):
    def get(self, number: str) -> Awaitable[None]:
        return self.answer(lambda: self.site.snapshot(int(number)))


class _Chunk(Handler):
    def get(self, number: str, chunk: str) -> Awaitable[None]:
        return self.answer(lambda: self.site.recording(int(number)).chunk(int(chunk)))


class _Analysis(Handler):
    def get(self, number: str, turn: str) -> Awaitable[None]:
        return self.answer(
            lambda: self.site.recording(int(number)).evaluation(int(turn)), searches=True
        )


class _Analyst(Handler):
    def post(self) -> Awaitable[None]:
        return self.answer(lambda: self.site.analyst().answer(self.request.body), searches=True)


class _Play(Handler):
    def post(self) -> Awaitable[None]:
        return self.answer(lambda: self.site.command(self.request.body))


class _Replay(Handler):
    def get(self) -> None:
        try:
            self.write(self.site.replay())
        except LookupError as error:
            raise self.refusal(404, str(error)) from None
        self.set_header("Content-Type", "application/jsonl")
