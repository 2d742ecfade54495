from typing import Literal

import click

from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.referee import U3tReferee
from bomber.match.stdio_engine import Hosted, Setup


@click.command()
@click.option(
    "--rules",
    type=click.Choice(["standard", "codingame"], case_sensitive=False),
    default="standard",
    show_default=True,
    help="`codingame` gives a game with no line to whoever won more boards.",
)
def u3t(rules: Literal["standard", "codingame"]) -> Setup:
    """Ultimate Tic-Tac-Toe for 2 bots.

    \b
    Example, in a config:
      bomber engine u3t
    """

    def set_up(seats: int, _seed: object) -> Hosted:
        game = U3tGame(rules)
        game.check_seat_count(seats)
        referee = U3tReferee(game, 0)
        return Hosted(game, 0, referee, referee, 0)

    return set_up
