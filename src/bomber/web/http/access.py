"""Decides who is answered at all, who gets a whole site, and who gets its public view."""

import asyncio
import socket
from contextlib import suppress
from functools import lru_cache
from hmac import compare_digest
from ipaddress import ip_address

from bomber.web.site import Site


def is_local(listener: socket.socket) -> bool:
    """Whether only this machine can reach `listener`."""
    return ip_address(listener.getsockname()[0]).is_loopback


class Access:
    """Whoever shows `host_key` is the host. With no key, the site is the same for everyone."""

    def __init__(
        self, site: Site, listener: socket.socket, bound_name: str, host_key: str | None
    ) -> None:
        self._site, self._host_key, self._is_local = site, host_key, is_local(listener)
        self._own_names = {"localhost", bound_name.lower()}
        if not self._is_local:
            machine = socket.gethostname().lower()
            self._own_names |= {machine, f"{machine}.local"}
        # A browser sends a machine's cookies to all its ports, where other viewers may be.
        self.cookie = f"bomber-host-{listener.getsockname()[1]}"

    def is_own_name(self, name: str) -> bool:
        """Whether to accept this Host header. A stranger could point a name at this machine."""
        with suppress(ValueError):
            return ip_address(name.strip("[]")).is_loopback or not self._is_local
        return name in self._own_names

    def is_own_origin(self, origin: str | None, host: str) -> bool:
        """Whether a request with these headers comes from our own page."""
        return origin == f"http://{host}"

    def is_host(self, key: str) -> bool:
        return self._host_key is not None and compare_digest(
            key.encode(errors="replace"), self._host_key.encode()
        )

    async def site_for(self, key: str) -> Site:
        """The site that a request with this key gets: the whole one, or its public view.

        Call it for each request, since a league may take the place of the run in a folder.
        """
        return await asyncio.to_thread(self._site_for, key)

    def _site_for(self, key: str) -> Site:
        site = self._site.current()
        is_open = self._host_key is None or (self._is_local and not site.has_hand_ins)
        return site if is_open or self.is_host(key) else _public_view(site)


@lru_cache(1)
def _public_view(whole: Site) -> Site:
    from bomber.web.public import public_site  # slow to import, and seldom needed

    return public_site(whole)
