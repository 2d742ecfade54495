"""The cost of encoding one 51x23 TCP update during play, beside msgspec over fresh cells.

    python benchmarks/bomberman_encoding.py

Target: 10 times the Go server's rate. msgspec over a fresh list of cells, which was measured to
equal that server's `encoding/json`, stands in for it.

Method: both encoders follow the same recorded games of 4 random agents, encoding one update after
every turn. With one client a table, no work is shared between seats, and each game's first, full
encoding is counted. The stand-in is timed making its lists from ready cell objects and encoding
them, and also encoding alone; both encoders must give the same board. Everything runs on one core,
in alternating rounds, and each figure is the median round.
"""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial

import msgspec
from measuring import judge, median_rounds, pin_to_one_core

from bomber._core import BOMBERMAN_CELL_NAMES, Bomberman
from bomber.games.bomberman.moves import Move
from bomber.games.bomberman.rules import PRESETS, Rules
from bomber.games.bomberman.tcp.wire import update_encoder

Recording = tuple[Bomberman, list[list[Move]]]


class Cell(msgspec.Struct, gc=False):
    Name: str


CELLS = {symbol: Cell(name) for symbol, name in BOMBERMAN_CELL_NAMES.items()}


def record(rules: Rules, seed: int) -> Recording:
    start = Bomberman.generate(rules, 4, 51, 23, seed)
    game, draw = start.copy(), random.Random(seed)
    turns = []
    while not game.over:
        turns.append(draw.choices(list(Move), k=4))
        game.step(turns[-1])
    return start, turns


def ours_ns(recordings: list[Recording]) -> int:
    timed = 0
    for fresh, turns in recordings:
        game = fresh.copy()
        encoder = update_encoder(game, 200)
        for moves in turns:
            game.step(moves)
            start = time.perf_counter_ns()
            encoder.encode(0, "playing")
            timed += time.perf_counter_ns() - start
    return timed


def stand_in_ns(recordings: list[Recording], with_lists: bool = True) -> int:
    timed = 0
    encode = msgspec.json.Encoder().encode
    for fresh, turns in recordings:
        game = fresh.copy()
        for moves in turns:
            game.step(moves)
            columns = list(zip(*game.rows(), strict=True))
            start = time.perf_counter_ns()
            cells = [[CELLS[symbol] for symbol in column] for column in columns]
            if not with_lists:
                start = time.perf_counter_ns()
            board = encode(cells)
            timed += time.perf_counter_ns() - start
        assert board in update_encoder(game, 200).encode(0, "playing")
    return timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--games", type=int, default=100, help="in each round")
    options = parser.parse_args()
    pin_to_one_core()

    runs: dict[str, Callable[[list[Recording]], int]] = {
        "bomber": ours_ns,
        "fresh cells": stand_in_ns,
        "ready lists": partial(stand_in_ns, with_lists=False),
    }
    for name, rules in PRESETS.items():
        recordings = [record(rules, seed) for seed in range(options.games)]
        updates = sum(len(turns) for _, turns in recordings)
        times = median_rounds(runs, options.rounds, recordings)
        for encoder, ns in times.items():
            print(f"{name}, {encoder:11} {ns / updates / 1000:7.2f} µs an update")
        judge(f"{name}, fresh cells / bomber", times["fresh cells"] / times["bomber"], at_least=10)


if __name__ == "__main__":
    main()
