from collections.abc import Callable
from typing import Any

import click

from bomber.cli.flags.common import SEED, number
from bomber.cli.flags.games import game_flags, suggest_setting
from bomber.games.bomberman.choices import chosen_game
from bomber.games.bomberman.frames import SampleBodies
from bomber.games.bomberman.game import SAMPLE, BombermanGame
from bomber.games.bomberman.referee import BombermanReferee
from bomber.match.stdio_engine import Hosted, Setup


@click.command()
@click.option(
    "--format",
    "frame_format",
    type=click.Choice(["sample", "full"], case_sensitive=False),
    default="sample",
    show_default=True,
    help="`full` also shows rocks, fuses, flames and power-ups.",
)
@click.option(
    "--rules",
    metavar="classic|modern|FILE",
    help="[default: by the format]",
    shell_complete=suggest_setting("rules", "bomberman"),
)
@game_flags("map", "size")
@click.option(
    "--seed",
    type=SEED,
    metavar="N",
    help="Seeds the map.  [default: the dispatcher's seed, or random]",
)
@number(
    "--max-turns", BombermanGame.max_turns, "End the game as a draw after N turns; 0 is no limit."
)
def bomberman(
    frame_format: str,
    rules: str | None,
    settings: dict[str, Any],
    seed: int | None,
    max_turns: int,
) -> Setup:
    """Bomberman for 2 to 4 bots.

    The sample format comes with the rules that its bots expect: a 20x20 board with no rocks. The
    full format comes with the classic rules.

    \b
    Example, in a config:
      bomber engine bomberman --size 15x13 --seed 7
    """
    full = frame_format == "full"

    def set_up(seats: int, given_seed: Callable[[], int]) -> Hosted:
        usual = None if full else SAMPLE
        game = chosen_game(rules, settings.get("map"), settings.get("size"), seats, usual)
        map_seed = given_seed() if seed is None else seed
        referee = BombermanReferee(game, seats, map_seed)
        bodies = referee if full else SampleBodies(referee.game)
        return Hosted(game, map_seed, referee, bodies, max_turns)

    return set_up
