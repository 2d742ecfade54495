import secrets
import sys
from pathlib import Path
from typing import Literal

import click

from bomber.adapters.frame_bodies import SampleBodies
from bomber.cli.flags.common import SEED, bomberman_options, number
from bomber.cli.flags.games import suggest_rules
from bomber.games.bomberman.choices import bomberman_setup
from bomber.games.bomberman.game import SAMPLE
from bomber.games.bomberman.referee import BombermanReferee
from bomber.games.u3t.referee import U3tGame
from bomber.runner.seating import make_referee
from bomber.runner.stdio_engine import Dispatcher


@click.group()
def engine() -> None:
    """Be the game engine on the first line of a dispatch config.

    \b
    Example, in a config:
      bomber engine bomberman --rules modern --format full
    """


@engine.command()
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
    shell_complete=suggest_rules,
)
@bomberman_options
@click.option("--seed", type=SEED, metavar="N", help="Seeds the map.  [default: random]")
@number("--max-turns", 3000, "End the game as a draw after N turns; 0 is no limit.")
def bomberman(
    frame_format: str,
    rules: str | None,
    map_path: Path | None,
    size: str | None,
    seed: int | None,
    max_turns: int,
) -> None:
    """Bomberman for 2 to 4 bots.

    The sample format comes with the rules that its bots expect: a 20x20 board with no rocks. The
    full format comes with the classic rules.

    \b
    Example, in a config:
      bomber engine bomberman --size 15x13 --seed 7
    """
    dispatcher = _dispatcher()
    seats, full = dispatcher.read_seats(), frame_format == "full"
    setup = bomberman_setup(rules, map_path, size, seats, None if full else SAMPLE)
    seed = secrets.randbits(32) if seed is None else seed
    referee = BombermanReferee(setup, seats, seed)
    dispatcher.referee(referee, referee if full else SampleBodies(referee.game), seats, max_turns)


@engine.command()
@click.option(
    "--rules",
    type=click.Choice(["standard", "codingame"], case_sensitive=False),
    default="standard",
    show_default=True,
    help="`codingame` gives a game with no line to whoever won more boards.",
)
def u3t(rules: Literal["standard", "codingame"]) -> None:
    """Ultimate Tic-Tac-Toe for 2 bots.

    \b
    Example, in a config:
      bomber engine u3t
    """
    dispatcher = _dispatcher()
    seats = dispatcher.read_seats()
    referee = make_referee(U3tGame(rules), seats, 0)
    dispatcher.referee(referee, referee, seats, 0)


def _dispatcher() -> Dispatcher:
    return Dispatcher(sys.stdin.fileno(), sys.stdout.buffer)
