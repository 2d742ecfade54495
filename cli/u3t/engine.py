import click

from bomber.cli.u3t.flags import rules_option
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.referee import U3tReferee
from bomber.games.u3t.rules import U3tRules
from bomber.match.stdio_engine import Hosted, Setup


@click.command()
@rules_option
def u3t(rules: U3tRules) -> Setup:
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
