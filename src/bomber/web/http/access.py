"""Decides who gets a whole site, and who gets its public view."""

from functools import lru_cache
from hmac import compare_digest

from bomber.web.site import Site


class Access:
    """Whoever shows `host_key` is the host. With no key, the site is the same for everyone."""

    def __init__(self, site: Site, host_key: str | None, is_local: bool, port: int) -> None:
        self._site, self._host_key, self._is_local = site, host_key, is_local
        # A browser sends a machine's cookies to all its ports, where other viewers may be.
        self.cookie = f"bomber-host-{port}"

    def is_host(self, key: str) -> bool:
        return self._host_key is not None and compare_digest(
            key.encode(errors="replace"), self._host_key.encode()
        )

    def site_for(self, key: str) -> Site:
        """The site that a request with this key gets: the whole one, or its public view.

        Call it for each request, since a league may take the place of the run in a folder. It may
        read the store.
        """
        site = self._site.current()
        is_open = self._host_key is None or (self._is_local and not site.has_hand_ins)
        return site if is_open or self.is_host(key) else _public_view(site)


@lru_cache(1)
def _public_view(whole: Site) -> Site:
    from bomber.web.public import public_site  # slow to import, and seldom needed

    return public_site(whole)
