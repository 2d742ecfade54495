from pathlib import Path

import click

from bomber.cli.flags.common import DIRECTORY, json_option
from bomber.cli.site.links import print_links
from bomber.contest.site.database import opening_site
from bomber.contest.site.finding import person_meant
from bomber.contest.site.people import HOST, everyone
from bomber.contest.store.opening import reading_league


@click.command()
@click.argument("directory", type=DIRECTORY, metavar="DIR")
@click.argument("names", nargs=-1, metavar="[PERSON]...")
@click.option("--all", "for_all", is_flag=True, help="For everyone who is enrolled.")
@click.option("--host", is_flag=True, help="For the host.")
@json_option
def renew(
    directory: Path, names: tuple[str, ...], for_all: bool, host: bool, as_json: bool
) -> None:
    """Print a new link for each PERSON, a name or an id. The old one stops working.

    \b
    Example: bomber league renew class "Ada Lovelace"
    """
    if not (names or for_all or host) or (names and for_all):
        raise click.UsageError("give either names or --all, or --host")
    with reading_league(directory):  # so that no site is made where there is no league
        pass
    with opening_site(directory) as site:
        people = list(dict.fromkeys(person_meant(site, name) for name in names))
        if for_all:
            people = [person for person in everyone(site) if not person.has_left]
        print_links(site, [*people, HOST] if host else people, as_json)
