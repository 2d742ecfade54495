import sys
from pathlib import Path

import click

from bomber.cli.flags.common import FILE
from bomber.cli.terminal.output import log
from bomber.text import printable
from bomber.web.league_site.client import SiteClient


@click.command()
@click.argument("url")
@click.argument("path", type=FILE)
@click.option("--token", metavar="T", help="Yours.  [default: the one in URL, or $BOMBER_TOKEN]")
def submit(url: str, path: Path, token: str | None) -> None:
    """Hand in a file, a folder or a zip to a league's site, and wait for its build and check.

    URL may be your own link, which holds your token. It exits with 0 if the version is in, with 1
    if it failed, and with 2 if it was refused.

    \b
    Example: bomber submit https://bots.example.edu/ mybot/ --token t0123...
    """
    client = SiteClient(url, token)
    number = client.hand_in(path, log)
    log("It has arrived, and counts from now, even if you stop waiting.")
    upload = client.follow(number, lambda line: log(printable(line)))
    outcome = "is in" if upload.state == "in" else "failed"
    version = f"version {upload.version}" if upload.version else "the hand-in"
    click.echo(printable(f"{upload.entrant}: {version} {outcome}"))
    sys.exit(upload.state != "in")
