"""Bomberman's figures in `bomber bench`."""

from collections.abc import Iterator
from time import perf_counter

from bomber._core import Bomberman, bomberman_playouts
from bomber.bench import Workload
from bomber.games.bomberman.bots import make_bot
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.referee import BombermanReferee
from bomber.games.bomberman.rules import CLASSIC
from bomber.games.bomberman.tcp.wire import update_encoder


def play_steps(seed: int) -> tuple[int, float, int]:
    games = [Bomberman.generate(CLASSIC, 4, 11, 11, 16 * seed + n) for n in range(16)]
    start = perf_counter()
    steps = bomberman_playouts(games, seed, 800)
    return steps, perf_counter() - start, steps


def encode_updates(seed: int) -> tuple[int, float, int]:
    referee = BombermanReferee(BombermanGame(), 4, seed)
    bots = [make_bot("simple", seed, seat) for seat in range(4)]
    encoder = update_encoder(referee.game, 200)
    size, took = 0, 0.0
    while referee.acting and referee.turn < 200:
        referee.play([bots[seat].choose(referee.game, 0, 0) for seat in referee.acting])
        start = perf_counter()
        size += len(encoder.encode(0, "playing"))
        took += perf_counter() - start
    return referee.turn, took, size


def workloads() -> Iterator[tuple[str, str, Workload]]:
    yield "bomberman_steps", "steps", play_steps
    yield "bomberman_updates", "updates", encode_updates
