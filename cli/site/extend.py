from pathlib import Path

import click

from bomber.cli.flags.common import DIRECTORY
from bomber.cli.terminal.output import log
from bomber.contest.site import deadlines
from bomber.contest.site.database import opening_site
from bomber.contest.site.finding import entrant_meant
from bomber.contest.store.opening import reading_league
from bomber.errors import InputError
from bomber.text import printable


@click.command()
@click.argument("directory", type=DIRECTORY, metavar="DIR")
@click.argument("name", metavar="ENTRANT")
@click.argument("time", metavar="TIME|none")
def extend(directory: Path, name: str, time: str) -> None:
    """Let ENTRANT hand in until TIME. A person's name or id stands for their entrant.

    \b
    Example: bomber league extend class alice 2027-02-03T18:00
    """
    until = deadlines.parse_time(time)
    with reading_league(directory) as league:
        roster = league.roster()
    with opening_site(directory) as site, site.transaction():
        entrant, common = entrant_meant(site, roster, name), deadlines.common_deadline(site)
        if until is not None and common is not None and until < common:
            raise InputError(
                f"{deadlines.shown_time(until)} is before everyone's deadline,"
                f" {deadlines.shown_time(common)}"
            )
        deadlines.extend(site, entrant, until)
    outcome = "no extension" if until is None else f"extended to {deadlines.shown_time(until)}"
    click.echo(printable(f"{entrant}: {outcome}"))
    if until is not None and common is None:
        log("note: it counts once there is a deadline, which `league set --deadline` sets")
