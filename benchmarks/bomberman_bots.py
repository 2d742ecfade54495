"""The win rates of the built-in Bomberman bots.

Method: one bot plays three of another on generated maps, a new seed and the next seat each game.
Only the last one alive wins; a game that reaches the turn limit is not won. A death is by the
bot's own bomb if one of its own blasts covers the cell where it died, even if a rival shut it in.

Targets, under both presets, on 51x23 with 3000 turns: `search` wins 85% of 200 games against
`simple` at 10 ms a turn and dies by its own bomb in under 2%; `simple` wins 90% against `random`.
Four `simple` bots have no target; their line shows how often such a game has a winner.
"""

import math
import time
from collections import Counter
from itertools import pairwise

import click
from measuring import judge

from bomber._core import Bomberman, BombermanBomb
from bomber.games.bomberman.bots import make_bot
from bomber.games.bomberman.moves import MOVE_OF_ACTION
from bomber.games.bomberman.rules import PRESETS

SEATS = 4
MAX_TURNS = 3000
RIVALS_AND_TARGETS = {"simple": ("random", 0.90), "search": ("simple", 0.85)}
OWN_BOMB_TARGET = 0.02


def burnt_by_own_bomb(history: list[Bomberman], seat: int) -> bool:
    """`history` is the game's latest states, up to the one in which the seat is dead."""
    before, end = history[-2:]
    # A player who steps into a flame dies where it stood, so the cells beside it count too.
    x, y = end.player(seat)[1:3]
    fire = {(flame.x, flame.y) for flame in end.flames()}
    cells = {(x, y)} & fire or {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} & fire
    if end.rows()[y][x] == "#":
        return False

    def reaches(bomb: BombermanBomb, x: int, y: int) -> bool:
        xs, ys = sorted((bomb.x, x)), sorted((bomb.y, y))
        line = "".join(row[xs[0] : xs[1] + 1] for row in before.rows()[ys[0] : ys[1] + 1])
        in_line = bomb.x == x or bomb.y == y
        return in_line and len(line) <= bomb.radius and not set(line) & set("#R")

    for state, following in pairwise(history):
        ticking = {(bomb.x, bomb.y) for bomb in following.bombs()}
        for bomb in state.bombs():
            gone = bomb.owner == seat and (bomb.x, bomb.y) not in ticking
            if gone and any(reaches(bomb, *cell) for cell in cells):
                return True
    return False


def play(game: Bomberman, names: list[str], seat: int, seed: int, move_ms: int, nodes: int) -> str:
    """How the game ends for `seat`. It is played no further than that seat's death."""
    bots = [make_bot(name, seed, number) for number, name in enumerate(names)]
    history = [game.copy()]
    while game.alive(seat) and not game.over and game.turn < MAX_TURNS:
        game.step([MOVE_OF_ACTION[bot.choose(game, move_ms, nodes) or ""] for bot in bots])
        history = [*history[-game.rules.flame_time :], game.copy()]
    if game.alive(seat):
        return "won" if game.over else "turn limit"
    return "own bomb" if burnt_by_own_bomb(history, seat) else "other death"


def has_winner(game: Bomberman, seed: int) -> bool:
    bots = [make_bot("simple", seed, seat) for seat in range(SEATS)]
    while not game.over and game.turn < MAX_TURNS:
        game.step([MOVE_OF_ACTION[bot.choose(game, 0, 0) or ""] for bot in bots])
    return len(game.living()) == 1


@click.command(help=__doc__)
@click.option("--games", default=200)
@click.option("--move-ms", default=10)
@click.option("--nodes", default=0, help="Limit search by nodes instead, which is repeatable.")
@click.option("--size", type=(int, int), default=(51, 23), help="Width and height.")
@click.option("--seed", default=0, help="Of the first game.")
@click.option("--rules", "presets", type=click.Choice(PRESETS), multiple=True, default=[*PRESETS])
@click.option(
    "--bot",
    "bots",
    type=click.Choice(RIVALS_AND_TARGETS),
    multiple=True,
    default=[*RIVALS_AND_TARGETS],
)
def main(
    games: int,
    move_ms: int,
    nodes: int,
    size: tuple[int, int],
    seed: int,
    presets: tuple[str, ...],
    bots: tuple[str, ...],
) -> None:
    seeds = range(seed, seed + games)
    for preset in presets:
        starts = {seed: Bomberman.generate(PRESETS[preset], SEATS, *size, seed) for seed in seeds}
        for bot in bots:
            rival, target = RIVALS_AND_TARGETS[bot]
            started, ends = time.process_time(), Counter[str]()
            for seed, start in starts.items():
                names = [bot if seat == seed % SEATS else rival for seat in range(SEATS)]
                limits = 0 if nodes else move_ms, nodes
                ends[play(start.copy(), names, seed % SEATS, seed, *limits)] += 1
            shares = ", ".join(
                f"{end} {ends[end] / games:.1%}"
                for end in ("won", "own bomb", "other death", "turn limit")
            )
            seconds = time.process_time() - started
            print(f"{preset}: {bot} against three {rival}: {shares} ({seconds:.0f} s)")
            judge("  share won", ends["won"] / games, at_least=target)
            if bot == "search":
                most = math.ceil(OWN_BOMB_TARGET * games) - 1
                judge("  deaths by its own bomb", ends["own bomb"], at_most=most)
        if "simple" in bots:
            finished = [(has_winner(game, seed), game.turn) for seed, game in starts.items()]
            winners, turns = zip(*finished, strict=True)
            share, median = sum(winners) / games, sorted(turns)[games // 2]
            print(f"{preset}: four simple: a winner in {share:.1%}, median {median} turns")


if __name__ == "__main__":
    main()
