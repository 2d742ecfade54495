import secrets
from pathlib import Path
from time import sleep

import click

from bomber.cli.flags.common import FILE
from bomber.cli.flags.web import Address, address_options, open_page
from bomber.cli.terminal.output import log
from bomber.errors import InputError
from bomber.replay.redaction import EVERY_SEAT
from bomber.system.signals import wait_for_a_signal
from bomber.system.terminal import is_attended
from bomber.web.recording import read_recording
from bomber.web.site import PUBLIC_VIEW, ReplaySite, Site

_WAIT_SECONDS = 10  # for a run to make the folder, in a script, where a misspelt path must fail


@click.command()
@click.argument("path", type=FILE)
@click.option(
    "--export", "out", type=FILE, metavar="OUT", help="Write one self-contained page, and exit."
)
@click.option(
    "--for",
    "name",
    metavar="NAME",
    help="Export only what this entrant of a league may see. OUT may then be a new folder, which"
    " also gets all its replays and logs.",
)
@click.option("--with-logs", is_flag=True, help="Keep the bots' output in the export of a replay.")
@address_options
def view(path: Path, out: Path | None, name: str | None, with_logs: bool, address: Address) -> None:
    """Show a replay, a league, or the --out of a match or tournament, in a browser.

    \b
    Examples:
      bomber view game.jsonl.gz
      bomber view results/ --export standings.html
      bomber view class/ --export alice/ --for alice
    """
    if name is not None and not out:
        raise click.UsageError("--for needs --export")
    if with_logs and (not out or name is not None or path.is_dir()):
        raise click.UsageError("--with-logs is for the --export of one replay")
    if not out:
        _serve(path, address)
        return
    try:
        _export(path, out, name, with_logs)
    except OSError as error:
        raise InputError(f"--export {out}: {error.strerror}") from None


def _serve(path: Path, address: Address) -> None:
    from bomber.web.http.server import serving

    is_replay = not path.is_dir() and (path.exists() or path.suffix in (".jsonl", ".gz", ".json"))
    if is_replay:
        site: Site = ReplaySite(read_recording(path), path)
    else:
        from bomber.web.folder import FolderSite

        site = FolderSite(path)
    host_key = secrets.token_hex(16)
    with serving(site, open_page(address, host_key=host_key), address.host, host_key):
        if not is_replay and site.current() is site:
            log(f"waiting for a run with --out {path}")
            if not is_attended():
                sleep(_WAIT_SECONDS)
                if site.current() is site:
                    raise InputError(f"{path}: no replay, and no run has begun there")
        wait_for_a_signal()


def _published(path: Path, with_logs: bool) -> Site:
    if path.is_dir():
        from bomber.web.public import public_site
        from bomber.web.stored import ContestSite

        return public_site(ContestSite(path))
    recording = read_recording(path, EVERY_SEAT if with_logs else ())
    if not recording.result:
        log(f"warning: {path} is cut off before the result, and so is its export")
    site = ReplaySite(recording, path)
    site.home.left_out = None if with_logs else PUBLIC_VIEW
    return site


def _export(path: Path, out: Path, name: str | None, with_logs: bool) -> None:
    from bomber.web.export import export

    is_page = out.suffix.lower() in (".html", ".htm")
    if name is None:
        if not is_page:
            raise InputError(f"--export {out}: the name must end in .html")
        out.write_text(export(_published(path, with_logs)), encoding="utf-8")
        return
    from bomber.web.entrant_export import EntrantSite

    site = EntrantSite(path, name)
    if not is_page:
        out.mkdir(parents=True, exist_ok=True)
        if any(out.iterdir()):  # it could hold another entrant's files
            raise InputError(f"--export {out}: the folder must be new or empty")
        site.write_files(out)
        out /= "index.html"
    out.write_text(export(site), encoding="utf-8")
    for number, why in sorted(site.unread.items()):
        log(f"warning: the export lacks the replay of game {number}: {why}")
    if site.not_kept:
        log(f"note: the league keeps no replay of {site.not_kept:,} of these games")
