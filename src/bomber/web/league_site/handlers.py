"""How a league's site answers: with data or with a file."""

import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import quote

import msgspec
from tornado.iostream import StreamClosedError

from bomber.contest.site.database import SiteDatabase
from bomber.errors import BomberError, InputError
from bomber.web.http.handler import Handler
from bomber.web.http.threads import Kind
from bomber.web.league_site.access import RefusedError, SiteAccess, signed_in
from bomber.web.league_site.shared import Encoded, own_database
from bomber.web.league_site.views import View

_T = TypeVar("_T")

_CHUNK = 1 << 16
_COOKIE_DAYS = 365


class Download(NamedTuple):
    name: str
    content: bytes | Path


class SiteHandler(Handler):
    access: SiteAccess
    site: View
    takes_programs = True

    async def work(self, kind: Kind, work: Callable[[SiteDatabase], _T]) -> _T:
        with self.refusing_on_error():
            return await self.on_thread(kind, lambda: work(own_database(self.access.directory)))

    @contextmanager
    def refusing_on_error(self) -> Iterator[None]:
        with super().refusing_on_error():
            try:
                yield
            except RefusedError as error:
                raise self.refusal(error.status, f"{error}\n") from None
            except InputError:
                raise
            except (BomberError, OSError, sqlite3.DatabaseError) as error:
                why = self.site.explain(BomberError(error))
                raise self.refusal(503, f"The server's files have failed it. {why}\n") from None

    def send_json(self, value: object) -> None:
        self.set_header("Content-Type", "application/json")
        if not isinstance(value, Encoded):
            self.write(msgspec.json.encode(value) + b"\n")
        elif "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(value.gzipped)
        else:
            self.write(value.json)


class Answer(SiteHandler):
    """`work` takes the view, the database and the numbers in the path; then a POST's body."""

    def initialize(self, method: str, work: Callable[..., object], kind: Kind) -> None:
        self._method, self._work, self._kind = method, work, kind

    def get(self, *numbers: str) -> Awaitable[None]:
        return self._answer(*map(int, numbers))

    def post(self, *numbers: str) -> Awaitable[None]:
        return self._answer(*map(int, numbers), self.request.body)

    async def _answer(self, *arguments: object) -> None:
        if self.request.method != self._method:
            raise self.refusal(405, f"this takes a {self._method}")
        answer = await self.work(
            self._kind, lambda database: self._work(self.site, database, *arguments)
        )
        if isinstance(answer, Download):
            await self._send_file(answer)
        else:
            self.send_json(answer)

    async def _send_file(self, answer: Download) -> None:
        # Whatever it holds, no browser shows or runs it.
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{quote(answer.name)}")
        if isinstance(answer.content, bytes):
            self.write(answer.content)
            return
        with suppress(StreamClosedError), answer.content.open("rb") as file:
            self.set_header("Content-Length", answer.content.stat().st_size)
            while chunk := file.read(_CHUNK):
                self.write(chunk)
                await self.flush()


class SignIn(SiteHandler):
    """The page sends its link's token once, and gets a cookie that its scripts cannot read."""

    def post(self, way: str) -> None:
        url = self.access.url
        if way == "in":
            with self.refusing_on_error():
                signed_in(self.site)
        self.set_cookie(
            self.access.cookie,
            self.key if way == "in" else "",
            path=url.path,
            expires_days=_COOKIE_DAYS if way == "in" else -1,
            httponly=True,
            secure=url.scheme == "https",
            samesite="Lax",
        )
        self.send_json(None)
