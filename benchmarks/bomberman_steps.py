"""Bomberman steps a second with 4 random agents, beside pomcpp's.

    python benchmarks/bomberman_steps.py [--peer COMMAND]

Targets: at 11x11, 4.5 times pomcpp's rate under the classic rules, and twice under the modern; a
step at 255x255 costs at most twice one at 11x11.

Method: batches of 8 fresh games, from 64 maps, are each played until at most one player lives,
with every move drawn uniformly from the six. The drawing and the stepping are timed; copying the
fresh games is not, for us or the peer. Everything runs on one core, in alternating rounds, and
each figure is the median round. COMMAND is a driver that does the same with the peer's step
function for the seconds given as its last argument, and prints `STEPS SECONDS_TIMED`.
"""

import argparse
import shlex
import subprocess
import time
from collections.abc import Callable
from functools import partial

from measuring import judge, median_rounds, pin_to_one_core

from bomber._core import Bomberman, bomberman_playouts
from bomber.games.bomberman.rules import PRESETS

MAPS = 64
BATCH = 8
MAX_TURNS = 800
TARGETS = {"classic": 4.5, "modern": 2}


def our_rate(maps: list[Bomberman], seconds: float) -> float:
    steps = timed_ns = played = 0
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        games = [maps[(played + index) % MAPS].copy() for index in range(BATCH)]
        played += BATCH
        start = time.perf_counter_ns()
        steps += bomberman_playouts(games, played, MAX_TURNS)
        timed_ns += time.perf_counter_ns() - start
    return steps / timed_ns * 1e9


def peer_rate(command: str, seconds: float) -> float:
    output = subprocess.run([*shlex.split(command), str(seconds)], capture_output=True, check=True)
    steps, timed = map(float, output.stdout.split())
    return steps / timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", metavar="COMMAND")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.5, help="of each round")
    options = parser.parse_args()
    pin_to_one_core()

    runs: dict[str, Callable[[float], float]] = {}
    for name, rules in PRESETS.items():
        for side in 11, 255:
            maps = [Bomberman.generate(rules, 4, side, side, seed) for seed in range(MAPS)]
            runs[f"{name} {side}x{side}"] = partial(our_rate, maps)
    if options.peer:
        runs["peer 11x11"] = partial(peer_rate, options.peer)
    rates = median_rounds(runs, options.rounds, options.seconds)

    for name, rate in rates.items():
        print(f"{name:16} {rate / 1e6:6.2f} M steps/s {1e9 / rate:6.1f} ns a step")
    for name in PRESETS:
        small = rates[f"{name} 11x11"]
        if options.peer:
            judge(f"{name}, bomber / peer", small / rates["peer 11x11"], at_least=TARGETS[name])
        large = rates[f"{name} 255x255"]
        judge(f"{name}, a step at 255x255 / at 11x11", small / large, at_most=2)


if __name__ == "__main__":
    main()
