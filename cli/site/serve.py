import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from bomber.cli.flags.common import FILE, PORT
from bomber.cli.flags.settings import locate_flag
from bomber.cli.terminal.output import log
from bomber.contest.league.adding import check_not_live
from bomber.contest.site.database import opening_site
from bomber.contest.site.people import HOST, USUAL_PORT, checked_address, link_of, renew_token
from bomber.contest.store.opening import running_league
from bomber.errors import InputError
from bomber.system.cores import usable_cores
from bomber.system.sockets import format_address, is_loopback_name, listen

_NEEDS_TLS = (
    "beyond this machine, tokens need TLS. Give --cert and --key, or put the site behind a proxy"
    " that has TLS and give its address, as in --url https://bots.example.edu/"
)


def serve_command(run: click.Command) -> click.Command:
    """`league serve`, which is `run` with a web server beside it."""

    @click.command(params=list(run.params))
    @click.option(
        "--host",
        default="127.0.0.1",
        show_default=True,
        metavar="H",
        help="Where to listen; 0.0.0.0 lets other machines in.",
    )
    @click.option(
        "--port",
        type=PORT,
        default=USUAL_PORT,
        show_default=True,
        metavar="N",
        help="0 picks one.",
    )
    @click.option(
        "--url",
        metavar="PUBLIC_URL",
        help="The address that people use.  [default: the last that was given]",
    )
    @click.option("--cert", type=FILE, help="The TLS certificate, with its chain, in PEM.")
    @click.option("--key", type=FILE, help="Its private key.")
    def serve(
        host: str, port: int, url: str | None, cert: Path | None, key: Path | None, **values: Any
    ) -> None:
        """Run the league, with a site on which people hand in, practise and see their results.

        Unless --workers says otherwise, games leave one core to the site.

        \b
        Example: bomber league serve class --url https://bots.example.edu/
        """
        if key and not cert:
            raise click.UsageError("--key needs --cert")
        if not (values["workers"] or values["scheduler"]):
            values["workers"] = max(1, usable_cores() - 1)
        with _serving(values["directory"], host, port, url, cert, key):
            assert run.callback
            run.callback(**values)

    return serve


@contextmanager
def _serving(
    directory: Path, host: str, port: int, url: str | None, cert: Path | None, key: Path | None
) -> Iterator[None]:
    from bomber.web.http.access import is_local
    from bomber.web.league_site.server import Serving, serving_site

    # A second server must be refused before it ends the first one's link.
    with running_league(directory, lambda warning: None) as league:
        check_not_live(league)
    with closing(listen(host, port)) as listener, opening_site(directory) as site:
        own = checked_address(_own_address(listener, bool(cert)))
        # An earlier --url is no sign that a proxy is there now.
        if not (url or cert or is_local(listener)):
            raise InputError(_NEEDS_TLS)
        # Our own address may change with each start, so only one that was given is used again.
        stored = site.setting("url") != site.setting("own_url") and site.setting("url")
        with locate_flag("url"):
            given = checked_address(url) if url else str(stored or "")
        url = given or own
        is_private = is_local(listener) and is_loopback_name(urlsplit(url).hostname or "")
        if not url.startswith("https:") and (cert or not is_private):
            raise InputError(
                _NEEDS_TLS if not cert else f"with --cert, {url} must start with https"
            )
        files = (str(path.absolute()) if path else None for path in (cert, key))
        serving = Serving(str(site.directory), host, url, *files)
        serving.tls()
        site.set("url", url)
        site.set("own_url", None if given else own)
        token = renew_token(site, HOST)
        with serving_site(serving, listener, log):
            log(f"viewer on {own}")
            log(f"the host's link, which shows everything: {link_of(site, token)}")
            yield


def _own_address(listener: socket.socket, has_tls: bool) -> str:
    host, port = listener.getsockname()[:2]
    host = socket.gethostname().lower() if ip_address(host).is_unspecified else host
    return f"{'https' if has_tls else 'http'}://{format_address((host, port))}/"
