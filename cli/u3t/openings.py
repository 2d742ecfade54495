import sys
from itertools import islice

import click

from bomber.cli.terminal.progress import Progress
from bomber.cli.u3t.flags import rules_option, seed_option
from bomber.errors import BomberError
from bomber.games.u3t.doubtful import doubtful_openings
from bomber.games.u3t.game import MAX_OPENING_PLIES


@click.command()
@click.option(
    "--count",
    type=click.IntRange(1, 100_000),
    default=5000,
    show_default=True,
    help="A match uses one for every two games.",
)
@click.option(
    "--plies",
    type=click.IntRange(1, MAX_OPENING_PLIES),
    default=20,
    show_default=True,
    help="The random moves in each.",
)
@click.option(
    "--nodes",
    type=click.IntRange(1, 1_000_000),
    default=4000,
    show_default=True,
    help="Searched to judge each.",
)
@rules_option
@seed_option
def openings(count: int, plies: int, nodes: int, rules: str, seed: int) -> None:
    """Print u3t openings whose result is in doubt, one a line, for --openings.

    Their games are shorter and less often drawn, so a match tells two bots apart sooner. No two
    are the same position, even when turned or mirrored.

    \b
    Example:
      bomber openings > openings.txt
    """
    found = 0
    progress = Progress(lambda: f"openings {found:,}/{count:,}")
    try:
        for moves in islice(doubtful_openings(plies, rules == "codingame", nodes, seed), count):
            if sys.stdout.isatty():
                progress.clear()
            click.echo(" ".join(moves))
            found += 1
            progress.update()
    finally:
        progress.clear()
    if found < count:
        raise BomberError(f"found only {found:,} of {count:,} openings; try more --plies")
