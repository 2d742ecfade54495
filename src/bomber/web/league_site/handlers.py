"""How a league's site answers: with data, with a file, or by taking an upload."""

import asyncio
import sqlite3
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import quote

import msgspec
from tornado.http1connection import HTTP1Connection
from tornado.web import Finish, stream_request_body

from bomber.contest.site.database import SiteDatabase, opening_site
from bomber.contest.site.uploads import add_upload, upload_of
from bomber.web.http.handler import Handler
from bomber.web.league_site.access import RefusedError, SiteAccess, as_entrant, signed_in
from bomber.web.league_site.pages import ListedUpload, listed_uploads
from bomber.web.league_site.receiving import Receipt
from bomber.web.league_site.requests import UPLOAD_BYTES, check_may_hand_in, full_disk
from bomber.web.league_site.views import View

_T = TypeVar("_T")

UPLOAD_SECONDS = 600
UPLOADS_AT_ONCE = 4  # of an entrant

_CHUNK = 1 << 18
_COOKIE_DAYS = 365


class Download(NamedTuple):
    name: str
    content: bytes | Path


class SiteHandler(Handler):
    access: SiteAccess
    site: View
    takes_programs = True

    async def work(self, work: Callable[[SiteDatabase], _T]) -> _T:
        """Do it on a thread, since it reads or writes the disk."""

        def run() -> _T:
            with opening_site(self.access.directory) as database:
                return work(database)

        with self.refusing_on_error():
            return await asyncio.to_thread(run)

    @contextmanager
    def refusing_on_error(self) -> Iterator[None]:
        try:
            with super().refusing_on_error():
                yield
        except RefusedError as error:
            raise self.refusal(error.status, f"{error}\n") from None

    def send_json(self, value: object) -> None:
        self.set_header("Content-Type", "application/json")
        self.write(msgspec.json.encode(value) + b"\n")


class Answer(SiteHandler):
    """`work` takes the view, the database and the numbers in the path; then a POST's body."""

    def initialize(self, method: str, work: Callable[..., object]) -> None:
        self._method, self._work = method, work

    def get(self, *numbers: str) -> Awaitable[None]:
        return self._answer(*map(int, numbers))

    def post(self, *numbers: str) -> Awaitable[None]:
        return self._answer(*map(int, numbers), self.request.body)

    async def _answer(self, *arguments: object) -> None:
        if self.request.method != self._method:
            raise self.refusal(405, f"this takes a {self._method}")
        answer = await self.work(lambda database: self._work(self.site, database, *arguments))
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
        with answer.content.open("rb") as file:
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


@stream_request_body
class HandIn(SiteHandler):
    """What can be refused is refused before the body is read."""

    def initialize(self, under_way: Counter[str]) -> None:
        self._under_way = under_way
        self._receipt: Receipt | None = None

    async def prepare(self) -> None:
        await super().prepare()
        headers, connection = self.request.headers, self.request.connection
        if self.request.method != "POST":
            raise self.refusal(405, "this takes a POST")
        with self.refusing_on_error():
            self._person = as_entrant(self.site)
            size = int(headers.get("Content-Length", "0"))
        await self.work(lambda database: self._check(database, size, time.time()))
        assert isinstance(connection, HTTP1Connection)
        with self.refusing_on_error():
            if self._under_way[self._person.entrant] >= UPLOADS_AT_ONCE:
                raise RefusedError(429, f"{UPLOADS_AT_ONCE} of your uploads are under way already.")
            if connection.stream.closed():
                raise Finish
            self._receipt = Receipt(self.access.directory, headers.get("Content-Type", ""))
        self._under_way[self._person.entrant] += 1
        connection.set_max_body_size(2 * UPLOAD_BYTES)  # so that our own refusal comes first
        connection.set_body_timeout(UPLOAD_SECONDS)

    def data_received(self, chunk: bytes) -> None:
        try:
            with self.refusing_on_error(), _disk_failures():
                if self._receipt:
                    self._receipt.feed(chunk)
        except Finish as refusal:  # Tornado takes one only from `prepare` and `post`.
            self.finish(*refusal.args)

    async def post(self) -> None:
        arrived, receipt = time.time(), self._release()
        if receipt:
            self.send_json(await self.work(lambda database: self._keep(database, receipt, arrived)))

    def on_finish(self) -> None:
        if receipt := self._release():
            receipt.discard()

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self.on_finish()

    def _release(self) -> Receipt | None:
        receipt, self._receipt = self._receipt, None
        if receipt:
            self._under_way[self._person.entrant] -= 1
        return receipt

    def _check(self, database: SiteDatabase, size: int, now: float) -> None:
        roster = self.site.whole.reading().board.roster
        check_may_hand_in(database, roster, self._person.entrant, size, now)

    def _keep(self, database: SiteDatabase, receipt: Receipt, arrived: float) -> ListedUpload:
        """It is acknowledged only once both its file and its row are on the disk."""
        person = self._person
        try:
            with _disk_failures():
                path = receipt.keep()
                self._check(database, receipt.size, arrived)
                about = receipt.name, path, receipt.size
                number = add_upload(database, person.entrant, person.name, arrived, *about)
        except BaseException:
            receipt.discard()
            raise
        upload = upload_of(database, number)
        return listed_uploads(database, [upload] if upload else [])[0]


@contextmanager
def _disk_failures() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError):
        raise full_disk() from None
