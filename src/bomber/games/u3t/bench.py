"""u3t's figures in `bomber bench`."""

from collections.abc import Iterator
from functools import partial
from time import perf_counter

from bomber._core import Random, U3t, U3tSearch
from bomber.bench import Workload
from bomber.games.choice import parse_bot
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.network import load_network
from bomber.games.u3t.referee import U3tReferee
from bomber.match.run import run_match
from bomber.match.spec import MatchSpec


def play_out(seed: int) -> tuple[int, float, int]:
    start = perf_counter()
    results = U3t().playouts(10_000, Random(seed))
    return sum(results), perf_counter() - start, results[0]


def search_position(search: U3tSearch, seed: int) -> tuple[int, float, int]:
    position = U3tReferee(U3tGame(opening_plies=8), seed).position
    search.clear()
    start = perf_counter()
    nodes = search.run(position, depth=14).nodes
    return nodes, perf_counter() - start, nodes


def play_games(seed: int) -> tuple[int, float, int]:
    bots = (parse_bot("random"),) * 2
    start = perf_counter()
    turns = sum(run_match(MatchSpec(U3tGame(), bots, 20 * seed + n)).turns for n in range(20))
    return 20, perf_counter() - start, turns


def workloads() -> Iterator[tuple[str, str, Workload]]:
    yield "u3t_playouts", "playouts", play_out
    yield "u3t_search", "nodes", partial(search_position, U3tSearch(load_network()))
    yield "u3t_games", "games", play_games
