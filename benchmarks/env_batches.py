"""Batches as they are used in training: against `simple`, with events and masks, and for u3t.

    python benchmarks/env_batches.py [--old PYTHON] [--peer COMMAND]...

Targets: one agent against three `simple` steps 3 times as fast as in 84fca98, and events with legal
masks cost at most 15%. The u3t batch stands beside a batched board-game library.

Method: batches of 1,024 games on one core, in alternating rounds; each figure is the median round.
Bomberman is 11x11 under the modern rules, with moves drawn beforehand, and a step that only resets
a game is not counted. u3t has the agent on both sides. Its time includes drawing a legal move for
each game from the mask. PYTHON is an interpreter with 84fca98 installed. COMMAND does the same as
the u3t batch with its peer, for the seconds given as its last argument, and prints `STEPS SECONDS`.
"""

import argparse
import os
import shlex
import sys
import time
from functools import partial
from itertools import cycle

import numpy as np
from measuring import judge, median_rounds

from bomber.envs import bomberman, u3t

GAMES = 1024
TOLD = {"events": True, "masks": "legal"}
FOUR = {"players": ["agent"] * 4}


def timed(env, choose, seconds: float) -> tuple[int, float]:
    _, info = env.reset(seed=0)
    steps, start = 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < seconds:
        _, _, terminated, truncated, info = env.step(choose(info))
        steps += GAMES - np.count_nonzero(terminated | truncated)
    return steps, spent


def bomberman_steps(seconds: float, **options) -> tuple[int, float]:
    env = bomberman.vector_env(GAMES, **options)
    shape = 251, *env.action_space.shape
    actions = cycle(np.random.default_rng(0).integers(6, size=shape, dtype=np.uint8))
    return timed(env, lambda info: next(actions), seconds)


def u3t_steps(seconds: float) -> tuple[int, float]:
    noise = cycle(np.random.default_rng(0).integers(1, 256, (61, GAMES, 81), np.uint8))
    env = u3t.vector_env(GAMES, opponent=None)
    return timed(env, lambda info: (next(noise) * info["action_mask"]).argmax(axis=1), seconds)


def rate(work, seconds: float, **options) -> float:
    steps, spent = work(seconds, **options)
    return steps / spent


def main() -> None:
    from bomberman_steps import peer_rate

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--old", metavar="PYTHON")
    parser.add_argument("--peer", metavar="COMMAND", action="append", default=[])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.5, help="of each round")
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-1:])
    runs = {
        "usual": partial(rate, bomberman_steps),
        "usual, told": partial(rate, bomberman_steps, **TOLD),
        "usual, safe masks": partial(rate, bomberman_steps, masks="safe"),
        "four agents": partial(rate, bomberman_steps, **FOUR),
        "four agents, told": partial(rate, bomberman_steps, **FOUR, **TOLD),
        "u3t": partial(rate, u3t_steps),
    }
    if options.old:
        runs["84fca98"] = partial(peer_rate, shlex.join([options.old, __file__, "usual"]))
    for number, command in enumerate(options.peer, 1):
        runs[f"peer {number}"] = partial(peer_rate, command)
    rates = median_rounds(runs, options.rounds, options.seconds)
    for name, figure in rates.items():
        print(f"{name:20} {figure:12,.0f} steps/s")
    if options.old:
        judge("usual / 84fca98", rates["usual"] / rates["84fca98"], at_least=3)
    for name in "usual", "four agents":
        judge(
            f"time with events and masks, {name}",
            rates[name] / rates[f"{name}, told"],
            at_most=1.15,
        )


if __name__ == "__main__":
    if sys.argv[1:2] == ["usual"]:
        print(*bomberman_steps(float(sys.argv[2])))
    else:
        main()
