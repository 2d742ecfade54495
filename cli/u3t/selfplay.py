import sys
from typing import Literal

import click
import msgspec

from bomber._core import Random, U3tSearch
from bomber.cli.u3t.flags import MOST, rules_option, seed_option
from bomber.games.u3t.network import load_network
from bomber.games.u3t.selfplay import Ply, play_itself
from bomber.games.u3t.u3tp import MOVE_NAMES


class Labelled(msgspec.Struct):
    """One line of the output. Scores and results are for the side to move."""

    seed: int
    game: int
    position: str
    best: str
    score: float
    proved: Literal["win", "loss", "draw"] | None
    played: str
    result: int


@click.command()
@click.option("--games", type=click.IntRange(1, MOST), default=100, show_default=True)
@click.option(
    "--nodes",
    type=click.IntRange(1, MOST),
    default=10_000,
    show_default=True,
    help="Searched for each move.",
)
@click.option(
    "--random-moves",
    type=click.IntRange(0, 100),
    default=8,
    show_default=True,
    help="The moves in 100 that are random, after the opening.",
)
@rules_option
@seed_option
def selfplay(games: int, nodes: int, random_moves: int, rules: str, seed: int) -> None:
    """Let the u3t engine play itself, and print each position with its score as a line of JSON.

    \b
    Example:
      bomber selfplay --games 1000 --nodes 5000
    """
    search, encoder = U3tSearch(load_network()), msgspec.json.Encoder()
    for game in range(1, games + 1):
        search.clear()
        rng = Random(seed << 32 | game)
        plies = list(play_itself(search, rules == "codingame", nodes, random_moves, rng))
        result = _result_for_x(plies[-1])
        rows = [
            Labelled(
                seed,
                game,
                position.text(),
                MOVE_NAMES[best.pv[0]],
                round(best.expected, 4),
                best.proved,
                MOVE_NAMES[played],
                -result if position.to_move else result,
            )
            for position, best, played in plies
        ]
        sys.stdout.buffer.write(encoder.encode_lines(rows))
    sys.stdout.buffer.flush()


def _result_for_x(last: Ply) -> int:
    end = last.position.copy()
    end.play(last.played)
    if end.result is not None:
        return end.result
    for_mover = 1 if last.best.proved == "win" else -1
    return -for_mover if last.position.to_move else for_mover
