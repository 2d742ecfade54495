"""Who may see and do what on a league's site. Nothing else decides that.

| Reader | Gets |
|---|---|
| a visitor | the public view, the rules and the starters |
| an entrant | also its own uploads, logs, faults and practice games; may hand in and analyse |
| the host | everything, and may retire, set deadlines and renew links |
"""

import asyncio
import socket
import sqlite3
from pathlib import Path
from urllib.parse import urlsplit

from bomber.contest.site.people import Person, is_hosts, person_with
from bomber.errors import BomberError
from bomber.web.folder import FolderSite
from bomber.web.http.access import Access
from bomber.web.latest import Latest
from bomber.web.league_site.shared import Shared, own_database
from bomber.web.league_site.views import EntrantView, HostView, View, VisitorView
from bomber.web.stored import ContestSite

_RATINGS_SECONDS = 0.05  # for which a page waits for new ratings, before it gets the last


class RefusedError(Exception):
    def __init__(self, status: int, why: str) -> None:
        super().__init__(why)
        self.status = status


class SiteAccess(Access):
    """`url` is the site's public address."""

    def __init__(self, directory: Path, listener: socket.socket, host: str, url: str) -> None:
        self.folder = FolderSite(directory, _RATINGS_SECONDS)
        super().__init__(self.folder, listener, host, None)
        self.directory, self.url = directory, urlsplit(url)
        self._own_names.add(self.url.hostname or "")
        self._shared = self._read_shared(None)
        self._current = Latest(lambda: self._read_shared(self._shared))
        self._checking: asyncio.Task[None] | None = None
        # With this prefix, a browser lets no neighbouring domain set it to a rival's token.
        prefix = "__Host-" if (self.url.scheme, self.url.path) == ("https", "/") else ""
        self.cookie = f"{prefix}bomber-token-{listener.getsockname()[1]}"

    def is_own_name(self, name: str) -> bool:
        return name.strip("[]") == self.url.hostname or super().is_own_name(name)

    def is_own_origin(self, origin: str | None, host: str) -> bool:
        # The page may have been opened by another of our names. But a proxy may have left the
        # port out of the public one, and without its port that is another site.
        hosts = [self.url.netloc] + [host] * (host.strip("[]").lower() != self.url.hostname)
        return origin in [f"{self.url.scheme}://{each}" for each in hosts]

    async def site_for(self, key: str) -> View:
        if not self._current.is_fresh:  # new settings need new ratings, which are slow to fit
            self._checking = self._checking or asyncio.create_task(self._check())
            await asyncio.shield(self._checking)
        if key:
            try:
                site = own_database(self.directory)  # its readers never wait for its writers
                if person := person_with(site, key):
                    return EntrantView(self._shared, person)
                if is_hosts(site, key):
                    return HostView(self._shared)
            except sqlite3.DatabaseError as error:
                raise BomberError(error) from None
        return VisitorView(self._shared)

    async def _check(self) -> None:
        try:
            self._shared = await asyncio.to_thread(self._current.get)
        finally:
            self._checking = None

    def _read_shared(self, last: Shared | None) -> Shared:
        if not isinstance(whole := self.folder.current(), ContestSite):
            raise BomberError(f"{self.directory}: the league is gone")
        return last if last and last.whole is whole else Shared(whole)


def signed_in(view: View) -> None:
    if not isinstance(view, EntrantView | HostView):
        raise RefusedError(401, "This needs your token or link, and a renewed one ends the last.")


def as_entrant(view: View) -> Person:
    signed_in(view)
    if not isinstance(view, EntrantView):
        raise RefusedError(403, "This is for entrants. The host adds bots with `league add`.")
    return view.person


def as_host(view: View) -> None:
    signed_in(view)
    if not isinstance(view, HostView):
        raise RefusedError(403, "This is for the host.")


def as_owner(view: View, entrant: str | None) -> None:
    """For what belongs to `entrant`. What is another's looks the same as what does not exist."""
    signed_in(view)
    is_own = isinstance(view, EntrantView) and view.person.entrant == entrant
    if entrant is None or not (is_own or isinstance(view, HostView)):
        raise RefusedError(404, "You have no such thing here.")
