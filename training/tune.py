"""python -m training.tune: tunes the search's margins by SPSA, and prints them as it goes.

Each pair of games is between two engines whose margins are moved a step in opposite directions,
chosen at random. All margins then move a little towards the winner's.
"""

import random
from concurrent.futures import ThreadPoolExecutor

import click

from bomber._core import U3tSearch
from bomber.games.u3t.game import OPENING_PLIES
from bomber.games.u3t.network import load_network
from bomber.games.u3t.openings import random_opening

STEP_SHARE = 0.35  # of a margin's first value
LEAST_STEP = 0.8
MOST_VALUE = 8000
FIRST_RATE, LAST_RATE = 0.02, 0.006  # steps for each game won
PAIRS_PER_REPORT = 500
RESULTS = {"win": 1, "loss": -1, "draw": 0}


def result_for_x(searches: list[U3tSearch], seed: int, move_ms: float) -> int:
    position, _ = random_opening(OPENING_PLIES, bool(seed & 1), seed)
    for search in searches:
        search.clear()
    while position.result is None:
        best = searches[position.to_move].run(position, hard_ms=move_ms).lines[0]
        if best.proved:
            return RESULTS[best.proved] * (-1 if position.to_move else 1)
        position.play(best.pv[0])
    return position.result


class Tuner:
    def __init__(self, pairs: int, move_ms: float) -> None:
        self.values: dict[str, float] = dict(U3tSearch(load_network(), 1).tuning)
        del self.values["sharing_depth"]  # it has no effect on one thread
        self._steps = {name: max(STEP_SHARE * at, LEAST_STEP) for name, at in self.values.items()}
        self._pairs, self._move_ms = pairs, move_ms

    def play_pair(self, number: int) -> None:
        rng = random.Random(number)
        steps = {name: rng.choice((-step, step)) for name, step in self._steps.items()}
        centre = {name: value + rng.random() for name, value in self.values.items()}
        searches = []
        for sign in 1, -1:
            tuning = {
                name: min(max(int(centre[name] + sign * step), 0), MOST_VALUE)
                for name, step in steps.items()
            }
            searches.append(U3tSearch(load_network(), 2, tuning=tuning))
            searches[-1].take_memory()
        seed = rng.getrandbits(48)
        lead = result_for_x(searches, seed, self._move_ms)
        lead -= result_for_x(searches[::-1], seed, self._move_ms)
        rate = FIRST_RATE * (LAST_RATE / FIRST_RATE) ** (number / self._pairs)
        for name, step in steps.items():
            self.values[name] = max(self.values[name] + rate * lead * step, 0)


@click.command(help=__doc__)
@click.option("--pairs", type=click.IntRange(1), default=6000)
@click.option("--move-ms", type=click.FloatRange(0.1), default=2.5)
@click.option("--workers", type=click.IntRange(1), default=2)
def main(pairs: int, move_ms: float, workers: int) -> None:
    tuner = Tuner(pairs, move_ms)
    with ThreadPoolExecutor(workers) as pool:
        for played, _ in enumerate(pool.map(tuner.play_pair, range(pairs)), 1):
            if played % PAIRS_PER_REPORT == 0 or played == pairs:
                values = ", ".join(f"{name}={at:.1f}" for name, at in tuner.values.items())
                click.echo(f"after {played} pairs: {values}")


if __name__ == "__main__":
    main()
