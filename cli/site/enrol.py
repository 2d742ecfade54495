from pathlib import Path

import click

from bomber.cli.flags.common import DIRECTORY, FILE, json_option
from bomber.cli.flags.settings import locate_flag
from bomber.cli.site.links import print_links
from bomber.cli.terminal.output import log
from bomber.contest.league.adding import check_not_live
from bomber.contest.league.thinning import spare_games
from bomber.contest.site import enrolment
from bomber.contest.site.class_list import read_class_list
from bomber.contest.site.database import opening_site
from bomber.contest.site.people import checked_address, without_token
from bomber.contest.store.opening import reading_league
from bomber.text import printable


@click.command()
@click.argument("directory", type=DIRECTORY, metavar="DIR")
@click.argument("path", type=FILE, metavar="ROSTER.csv")
@click.option("--url", metavar="URL", help="The site's public address, for the links.")
@click.option("--new-ids", is_flag=True, help="Take a known name with a new id for that person.")
@click.option("--force", is_flag=True, help="Go on even if most people leave or teams are swapped.")
@json_option
def enrol(
    directory: Path, path: Path, url: str | None, new_ids: bool, force: bool, as_json: bool
) -> None:
    """Enrol the people of a class list, and print each new one's private link.

    The list has a column `name`, and may have `team`, `id` and `email`; or it is an export of
    Canvas, Moodle or Blackboard. Run it again with the whole list as people join, move or leave.

    \b
    Example: bomber league enrol class roster.csv --url https://bots.example.edu/
    """
    with locate_flag("url"):
        address = None if url is None else checked_address(url)
    with reading_league(directory) as league:
        check_not_live(league)
        roster, last_game = league.roster(), league.last_number()
    listed = read_class_list(path)
    with opening_site(directory) as site:
        with site.transaction():
            spare_games(site, last_game)
            changes = enrolment.enrol(site, roster, listed.people, new_ids, force)
            if address:
                site.set("url", address)
        total = f"{len(listed.people):,} enrolled, from the columns {', '.join(listed.titles)}"
        for line in *changes, total:
            log(printable(line))
        print_links(site, without_token(site), as_json)
