from pathlib import Path
from threading import Event

import click

from bomber.cli.flags.common import FILE
from bomber.cli.flags.web import Address, address_options, open_page
from bomber.errors import InputError
from bomber.viewer.recording import read_recording
from bomber.viewer.site import ReplaySite, Site, title_of


@click.command()
@click.argument("path", type=FILE)
@click.option("--export", "file", type=FILE, help="Write one self-contained page, and exit.")
@address_options
def view(path: Path, file: Path | None, address: Address) -> None:
    """Show a replay, or the standings in the --out of a match or tournament, in a browser.

    \b
    Examples:
      bomber view game.jsonl.gz
      bomber view league/ --export standings.html
    """
    if file and file.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--export {file}: the name must end in .html")
    site = _site(path)
    if file:
        from bomber.viewer.export import export

        try:
            file.write_text(export(site), encoding="utf-8")
        except OSError as error:
            raise InputError(f"--export {file}: {error.strerror}") from None
        return
    from bomber.viewer.http.server import serving

    with serving(site, open_page(address), address.host):
        Event().wait()


def _site(path: Path) -> Site:
    if not path.is_dir():
        return ReplaySite(read_recording(path), title_of(path))
    from bomber.viewer.standings import StandingsSite

    return StandingsSite(path)
