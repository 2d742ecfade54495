"""This machine's speed at each hot path, with a signature that a pure speed-up never changes."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from time import perf_counter

import msgspec

from bomber._core import Bomberman, Random, U3t, U3tSearch, bomberman_playouts
from bomber.games.bomberman.bots import make_bot
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.referee import BombermanReferee
from bomber.games.bomberman.rules import CLASSIC
from bomber.games.bomberman.tcp.wire import UpdateEncoder
from bomber.games.u3t.bots import load_network
from bomber.games.u3t.referee import U3tGame, U3tReferee
from bomber.match.commands import parse_bot
from bomber.match.spec import MatchSpec
from bomber.runner.run import run_match

# Does one seeded batch of work. Gives how many units that was, the seconds that they took, and
# a number that depends on everything that was computed.
Workload = Callable[[int], tuple[int, float, int]]


class Figure(msgspec.Struct, frozen=True):
    name: str
    unit: str
    per_second: int
    signature: int


def measure(seconds: float) -> Iterator[Figure]:
    """Each figure in turn, from `seconds` of work on one core."""
    workloads: list[tuple[str, str, Workload]] = [
        ("bomberman_steps", "steps", _bomberman_steps),
        ("bomberman_updates", "updates", _bomberman_updates),
        ("u3t_playouts", "playouts", _u3t_playouts),
        ("u3t_search", "nodes", partial(_u3t_search, U3tSearch(load_network()))),
        ("u3t_games", "games", _u3t_games),
    ]
    for name, unit, workload in workloads:
        end = perf_counter() + seconds
        units, took, signature = workload(0)
        seeds = count(1)
        while perf_counter() < end:
            more, longer, _ = workload(next(seeds))
            units, took = units + more, took + longer
        yield Figure(name, unit, round(units / took), signature)


def _bomberman_steps(seed: int) -> tuple[int, float, int]:
    games = [Bomberman.generate(CLASSIC, 4, 11, 11, 16 * seed + n) for n in range(16)]
    start = perf_counter()
    steps = bomberman_playouts(games, seed, 800)
    return steps, perf_counter() - start, steps


def _bomberman_updates(seed: int) -> tuple[int, float, int]:
    referee = BombermanReferee(BombermanGame(), 4, seed)
    bots = [make_bot("simple", seed, seat) for seat in range(4)]
    encoder = UpdateEncoder(referee.game, 200)
    size, took = 0, 0.0
    while referee.acting and referee.turn < 200:
        referee.play([bots[seat].choose(referee.game, 0, 0) for seat in referee.acting])
        start = perf_counter()
        size += len(encoder.encode(0, "playing"))
        took += perf_counter() - start
    return referee.turn, took, size


def _u3t_playouts(seed: int) -> tuple[int, float, int]:
    start = perf_counter()
    results = U3t().playouts(10_000, Random(seed))
    return sum(results), perf_counter() - start, results[0]


def _u3t_search(search: U3tSearch, seed: int) -> tuple[int, float, int]:
    position = U3tReferee(U3tGame(opening_plies=8), seed).position
    search.clear()
    start = perf_counter()
    nodes = search.run(position, depth=14).nodes
    return nodes, perf_counter() - start, nodes


def _u3t_games(seed: int) -> tuple[int, float, int]:
    bots = (parse_bot("random"),) * 2
    start = perf_counter()
    turns = sum(run_match(MatchSpec(U3tGame(), bots, 20 * seed + n)).turns for n in range(20))
    return 20, perf_counter() - start, turns
