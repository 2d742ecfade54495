from pathlib import Path

import click

from bomber.cli.flags.common import DIRECTORY
from bomber.cli.terminal.output import log
from bomber.contest.league.copying import copy_league
from bomber.text import printable


@click.command()
@click.argument("directory", type=DIRECTORY, metavar="DIR")
@click.argument("destination", type=DIRECTORY, metavar="DEST")
def copy(directory: Path, destination: Path) -> None:
    """Copy the league to the new directory DEST, also while it runs or is served.

    \b
    Example: bomber league copy class backups/week-3
    """
    copy_league(directory, destination)
    log(printable(f"copied {directory} to {destination}"))
