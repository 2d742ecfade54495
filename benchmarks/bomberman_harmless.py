"""How often `search` beats a Bomberman bot that never plants.

Method: one on one on generated maps, with a new seed and the other seat each game, for 3,000 turns
at most. `search` has 2,000 nodes a turn, which is about 2 ms. Only the last one alive wins.

Target: 98% of 200 games against each habit, under both presets, on each size.
"""

import click
from measuring import judge

from bomber._core import Bomberman, BombermanSearch, Random, bomberman_simple_move
from bomber.games.bomberman.moves import Move
from bomber.games.bomberman.rules import PRESETS

SIZES = (11, 11), (31, 15), (51, 23)
NODES = 2000
MAX_TURNS = 3000


def idle(game: Bomberman, seat: int, rng: Random) -> int:
    return Move.STAY


def pacer(game: Bomberman, seat: int, rng: Random) -> int:
    return Move.STAY if game.turn % 20 else (Move.LEFT, Move.RIGHT)[game.turn // 20 % 2]


def shuttle(game: Bomberman, seat: int, rng: Random) -> int:
    return (Move.UP, Move.DOWN)[game.turn % 2]


def wanderer(game: Bomberman, seat: int, rng: Random) -> int:
    return rng.below(5)


def follower(game: Bomberman, seat: int, rng: Random) -> int:
    me, rival = game.player(seat), game.player(1 - seat)
    across = Move.LEFT if rival.x < me.x else Move.RIGHT
    return across if rng.below(2) else Move.UP if rival.y < me.y else Move.DOWN


def dodger(game: Bomberman, seat: int, rng: Random) -> int:
    """`simple` with no bombs."""
    return bomberman_simple_move(game, seat, rng) % Move.BOMB


HABITS = {habit.__name__: habit for habit in (idle, pacer, shuttle, wanderer, follower, dodger)}


def is_won(preset: str, size: tuple[int, int], habit: str, seed: int) -> bool:
    game, seat = Bomberman.generate(PRESETS[preset], 2, *size, seed), seed % 2
    search, rng = BombermanSearch(seed), Random(seed)
    while not game.over and game.turn < MAX_TURNS:
        moves = [search.choose(game, seat, nodes=NODES), HABITS[habit](game, 1 - seat, rng)]
        game.step(moves[::-1] if seat else moves)
    return game.living() == (seat,)


@click.command(help=__doc__)
@click.option("--games", default=200)
@click.option("--seed", default=0, help="Of the first game.")
@click.option("--habit", "habits", type=click.Choice(HABITS), multiple=True, default=[*HABITS])
def main(games: int, seed: int, habits: tuple[str, ...]) -> None:
    for habit in habits:
        for preset in PRESETS:
            for size in SIZES:
                won = sum(is_won(preset, size, habit, each) for each in range(seed, seed + games))
                judge(f"{habit}, {preset}, {size[0]}x{size[1]}", won / games, at_least=0.98)


if __name__ == "__main__":
    main()
