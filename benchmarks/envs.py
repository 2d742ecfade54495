"""Steps a second of the environments, beside Pommerman's, its Cython version's and OpenSpiel's.

    python benchmarks/envs.py [--pommerman COMMAND] [--cython COMMAND]
        [--openspiel COMMAND] [--openspiel-observing COMMAND]

Targets, at 11x11 with observations for all four agents: the batch at 200 times Pommerman's
`env.step` and 10 times the Cython version on one core, and 1.7 times itself on two; the PettingZoo
environment at 10 times Pommerman. u3t through Python at least as fast as OpenSpiel's bindings.

Method: moves are uniformly random, and Bomberman's are drawn beforehand. Our figures include the
time of resets, and the batch's step that only resets a game is not counted; the Bomberman peers'
resets are not timed. A u3t move is listing the legal moves, drawing one and playing it; observing
adds the planes and the reward. All but the two-thread batch runs on one core, in alternating
rounds, and each figure is the median round. A COMMAND is a driver that does the same with its peer
for the seconds given as its last argument, and prints `STEPS SECONDS_TIMED`.
"""

import argparse
import os
import random
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle

import numpy as np
from bomberman_steps import peer_rate
from measuring import judge, median_rounds

from bomber import U3tState
from bomber.envs import bomberman, u3t

CORES = sorted(os.sched_getaffinity(0))
TARGETS = (
    ("batch", "pommerman", 200),
    ("batch", "cython", 10),
    ("batch on two cores", "batch", 1.7),
    ("pettingzoo", "pommerman", 10),
    ("u3t", "openspiel", 1),
    ("u3t observing", "openspiel_observing", 1),
)

Work = Callable[[], int]  # does a little, and counts the steps


def batch(games: int, threads: int) -> Work:
    env = bomberman.vector_env(games, players=["agent"] * 4, threads=threads)
    actions = cycle(np.random.default_rng(0).integers(6, size=(251, games, 4), dtype=np.uint8))
    env.reset(seed=0)

    def work() -> int:
        _, _, terminated, truncated, _ = env.step(next(actions))
        return games - np.count_nonzero(terminated | truncated)  # these reset in the next step

    return work


def pettingzoo() -> Work:
    env = bomberman.parallel_env()
    drawn = np.random.default_rng(0).integers(6, size=(4099, 4)).tolist()
    actions = cycle([dict(zip(env.possible_agents, moves, strict=True)) for moves in drawn])
    env.reset(seed=0)

    def work() -> int:
        env.reset()
        steps = 0
        while env.agents:
            env.step(next(actions))
            steps += 1
        return steps

    return work


def u3t_game(choice: Callable[[list[int]], int]) -> int:
    state, moves = U3tState(), 0
    while not state.over:
        state.step(choice(state.legal_moves()))
        moves += 1
    return moves


def u3t_observing() -> Work:
    env, choice = u3t.env(), random.Random(0).choice

    def work() -> int:
        env.reset()
        moves = 0
        while not (last := env.last())[2]:
            env.step(choice(last[0]["action_mask"].nonzero()[0].tolist()))
            moves += 1
        return moves

    return work


def our_rate(work: Work, seconds: float) -> float:
    steps, start = 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < seconds:
        steps += work()
    return steps / spent


def two_core_rate(games: int, seconds: float) -> float:
    os.sched_setaffinity(0, CORES[-2:])  # the batch's own thread inherits this
    rate = our_rate(batch(games, 2), seconds)
    os.sched_setaffinity(0, CORES[-1:])
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    peers = "pommerman", "cython", "openspiel", "openspiel_observing"
    for peer in peers:
        parser.add_argument(f"--{peer.replace('_', '-')}", metavar="COMMAND")
    parser.add_argument("--games", type=int, default=2048, help="in the batch")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.5, help="of each round")
    options = parser.parse_args()
    os.sched_setaffinity(0, CORES[-1:])

    runs: dict[str, Callable[[float], float]] = {
        "batch": lambda seconds: our_rate(batch(options.games, 1), seconds),
        "batch on two cores": partial(two_core_rate, options.games),
        "pettingzoo": partial(our_rate, pettingzoo()),
        "u3t": partial(our_rate, partial(u3t_game, random.Random(0).choice)),
        "u3t observing": partial(our_rate, u3t_observing()),
    }
    for peer in peers:
        if command := getattr(options, peer):
            runs[peer] = partial(peer_rate, command)
    rates = median_rounds(runs, options.rounds, options.seconds)

    for name, rate in rates.items():
        print(f"{name:20} {rate:12,.0f} steps/s")
    for ours, other, target in TARGETS:
        if other in rates:
            judge(f"{ours} / {other}", rates[ours] / rates[other], at_least=target)


if __name__ == "__main__":
    main()
