"""The flags that several u3t commands share."""

import click

from bomber.games.u3t.rules import RULES

MOST = 2**31 - 1

rules_option = click.option(
    "--rules",
    type=click.Choice(RULES, case_sensitive=False),
    default="standard",
    show_default=True,
    help="`codingame` gives a game with no line to whoever won more boards.",
)
seed_option = click.option("--seed", type=click.IntRange(0, MOST), default=0, show_default=True)
