"""Who may see and do what on a league's site. Nothing else decides that.

| Reader | Gets |
|---|---|
| a visitor | the public view, the rules and the starters |
| an entrant | also its own uploads, logs, faults and practice games, and may hand in |
| the host | everything, and may retire, set deadlines and renew links |
"""

import socket
from pathlib import Path
from threading import Lock
from urllib.parse import urlsplit

from bomber.contest.site.database import opening_site
from bomber.contest.site.people import Person, is_hosts, person_with
from bomber.web.folder import FolderSite
from bomber.web.http.access import Access
from bomber.web.league_site.views import EntrantView, HostView, Shared, View, VisitorView
from bomber.web.stored import ContestSite


class RefusedError(Exception):
    def __init__(self, status: int, why: str) -> None:
        super().__init__(why)
        self.status = status


class SiteAccess(Access):
    """`url` is the site's public address."""

    def __init__(self, directory: Path, listener: socket.socket, host: str, url: str) -> None:
        self.folder = FolderSite(directory)
        super().__init__(self.folder, listener, host, None)
        self.directory, self.url = directory, urlsplit(url)
        self._own_names.add(self.url.hostname or "")
        self._shared: Shared | None = None
        self._lock = Lock()
        self.cookie = f"bomber-token-{listener.getsockname()[1]}"

    def is_own_name(self, name: str) -> bool:
        return name.strip("[]") == self.url.hostname or super().is_own_name(name)

    def is_own_origin(self, origin: str | None, host: str) -> bool:
        # A proxy may pass on its own name for this server, in the place of the public one.
        return origin in [f"{self.url.scheme}://{each}" for each in (self.url.netloc, host)]

    def site_for(self, key: str) -> View:
        shared = self._current()
        if not key:
            return VisitorView(shared)
        with opening_site(self.directory) as site:
            if person := person_with(site, key):
                return EntrantView(shared, person)
            return HostView(shared) if is_hosts(site, key) else VisitorView(shared)

    def _current(self) -> Shared:
        if not isinstance(whole := self.folder.current(), ContestSite):
            raise LookupError("the league is gone")
        with self._lock:
            if not (self._shared and self._shared.whole is whole):
                self._shared = Shared(whole)
            return self._shared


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
