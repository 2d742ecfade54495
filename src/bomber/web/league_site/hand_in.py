"""Takes an upload, or refuses it in a way that reaches a client that is still sending."""

import asyncio
import errno
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tornado.http1connection import HTTP1Connection
from tornado.web import Finish, stream_request_body

from bomber.contest.site.database import SiteDatabase
from bomber.contest.site.uploads import add_upload, upload_of
from bomber.web.league_site.access import as_entrant
from bomber.web.league_site.handlers import SiteHandler
from bomber.web.league_site.pages import ListedUpload, listed_uploads
from bomber.web.league_site.receiving import Receipt
from bomber.web.league_site.requests import check_may_hand_in, full_disk
from bomber.web.league_site.shared import own_database

UPLOAD_SECONDS = 600
UPLOADS_AT_ONCE = 4  # of an entrant

_DRAIN_SECONDS = 30  # for which the rest of a refused upload is read and dropped


@stream_request_body
class HandIn(SiteHandler):
    """What can be refused is refused before the body is read."""

    def initialize(self, under_way: dict[str, list["HandIn"]]) -> None:
        self._under_way = under_way
        self._receipt: Receipt | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._heard_at = time.perf_counter()

    async def prepare(self) -> None:
        connection = self.request.connection
        assert isinstance(connection, HTTP1Connection)
        # Tornado's own limits would end the connection without a word.
        connection.set_max_body_size(2**62)
        connection.set_body_timeout(UPLOAD_SECONDS + _DRAIN_SECONDS)
        try:
            await super().prepare()
            self._begin()
        except Finish as refusal:
            self._refuse(refusal)

    def data_received(self, chunk: bytes) -> None:
        self._heard_at = time.perf_counter()
        try:
            with self.refusing_on_error(), _noticing_full_disk():
                if self._receipt and chunk:
                    self._receipt.feed(chunk)
        except Finish as refusal:
            self._refuse(refusal)

    async def post(self) -> None:
        arrived = time.time()
        if not (receipt := self._release()):
            return
        self.server.spared.add(self.stream)
        try:
            kept = await self.work("write", lambda site: self._keep(site, receipt, arrived))
        finally:
            self.server.spared.discard(self.stream)
            receipt.discard()
        self.send_json(kept)

    get = head = put = patch = delete = options = post  # they have been refused

    def on_finish(self) -> None:
        if receipt := self._release():
            receipt.discard()

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self.on_finish()

    def _begin(self) -> None:
        headers = self.request.headers
        if self.request.method != "POST":
            raise self.refusal(405, "this takes a POST")
        with self.refusing_on_error():
            self._person = as_entrant(self.site)
            size = int(headers.get("Content-Length", "0"))
            self._check(own_database(self.access.directory), size, time.time())
            if self.stream.closed():
                raise Finish
            self._receipt = Receipt(self.access.directory, headers.get("Content-Type", ""))
        own = self._under_way.setdefault(self._person.entrant, [])
        own.append(self)
        self.server.spared.add(self.stream)
        why = f"It did not arrive within {UPLOAD_SECONDS // 60} minutes.\n"
        self._timer = asyncio.get_running_loop().call_later(
            UPLOAD_SECONDS, lambda: self._refuse(self.refusal(408, why))
        )
        # To refuse the new one would let a few dead connections cost an entrant its deadline.
        if len(own) > UPLOADS_AT_ONCE:
            quietest = min(own[:-1], key=lambda each: each._heard_at)
            why = f"The limit is {UPLOADS_AT_ONCE} uploads at once, and a newer one has begun.\n"
            quietest._refuse(quietest.refusal(429, why))

    def _refuse(self, refusal: Finish) -> None:
        """Answer now, but go on reading: closing on unread bytes could destroy the answer."""
        self.on_finish()
        reason = b"".join(refusal.args)
        self.request.headers.pop("Expect", None)  # or Tornado would ask for the body
        self.set_header("Connection", "close")
        self.set_header("Content-Length", len(reason))
        self.write(reason)
        self.flush().add_done_callback(asyncio.Future.exception)
        connection = self.request.connection
        assert isinstance(connection, HTTP1Connection)
        connection.stream.set_nodelay(True)
        self._timer = asyncio.get_running_loop().call_later(_DRAIN_SECONDS, connection.stream.close)

    def _release(self) -> Receipt | None:
        if self._timer:
            self._timer.cancel()
        receipt, self._receipt = self._receipt, None
        if receipt:
            self._under_way[self._person.entrant].remove(self)
            self.server.spared.discard(self.stream)
        return receipt

    def _check(self, site: SiteDatabase, size: int, now: float) -> None:
        check_may_hand_in(site, self.site.roster, self._person.entrant, size, now)

    def _keep(self, site: SiteDatabase, receipt: Receipt, arrived: float) -> ListedUpload:
        """It is acknowledged only once both its file and its row are on the disk."""
        person = self._person
        with _noticing_full_disk():
            path = receipt.sync()
            with site.transaction():  # or teammates could pass a limit together
                self._check(site, receipt.size, arrived)
                about = receipt.name, path, receipt.size
                number = add_upload(site, person.entrant, person.name, arrived, *about)
        receipt.is_kept = True
        upload = upload_of(site, number)
        return listed_uploads(site, [upload] if upload else [])[0]


@contextmanager
def _noticing_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise full_disk() from None
        raise
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_FULL:
            raise full_disk() from None
        raise
