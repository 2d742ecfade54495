"""How much of the Elo that a bot lost by detuning `bomber tune` recovers, beside Optuna.

The bot is tuning_bot.c, with ten weights from -2 to 2. Each seed draws all ten anew. A tuner then
gets --games games, and knows nothing of the best weights. Its result plays 4,000 games against
those. Optuna's TPE runs if it can be imported; each of its trials is a match against the start.

Target: `tune` recovers four fifths, summed over the seeds. It needs a C compiler.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from measuring import BOMBER, judge

from bomber import run_series

# The winner of a round robin of the results of earlier runs. It came from one of 100,000 games.
BEST = 0.91, 1.79, 1.58, 1.13, -1.51, -0.79, -1.36, -0.03, -1.55, -0.6
NAMES = [f"w{index}" for index in range(len(BEST))]
LIMIT = 2
JUDGING_GAMES = 4000

Weights = Iterable[object]
Bot = Callable[[Weights], str]


def match(bot: Bot, first: Weights, second: Weights, games: int, seed: int) -> dict:
    return run_series("u3t", [bot(first), bot(second)], games=games, seed=seed, reuse=True)


def by_tune(bot: Bot, start: list[float], games: int, seed: int) -> Weights:
    ranges = [f"--param={n}={-LIMIT}:{LIMIT}:{at}" for n, at in zip(NAMES, start, strict=True)]
    places = bot(f"{{{name}}}" for name in NAMES)
    command = [BOMBER, "tune", "u3t", places, *ranges, f"--games={games}", f"--seed={seed}"]
    done = subprocess.run([*command, "--json"], capture_output=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])["parameters"].values()


def by_optuna(trials: int, bot: Bot, start: list[float], games: int, seed: int) -> Weights:
    import optuna

    def score(trial: optuna.Trial) -> float:
        weights = [trial.suggest_float(name, -LIMIT, LIMIT) for name in NAMES]
        summary = match(bot, weights, start, games // trials, seed * trials + trial.number)
        return summary["wins"] + summary["draws"] / 2

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(score, n_trials=trials)
    return study.best_params.values()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103, 104, 105])
    parser.add_argument("--trials", type=int, nargs="*", default=[100, 400], help="of Optuna")
    options = parser.parse_args()
    tuners = {"detuned": lambda bot, start, games, seed: start, "tune": by_tune}
    for trials in options.trials if find_spec("optuna") else ():
        tuners[f"Optuna, {trials} trials"] = partial(by_optuna, trials)
    lost = dict.fromkeys(tuners, 0.0)
    with tempfile.TemporaryDirectory() as scratch:
        program, source = Path(scratch, "bot"), Path(__file__).with_name("tuning_bot.c")
        subprocess.run(["cc", "-O2", "-o", program, source], check=True)

        def bot(weights: Weights) -> str:
            return f"u3tp:'{program}' {' '.join(map(str, weights))}"

        for seed in options.seeds:
            dice = random.Random(seed)
            start = [round(dice.uniform(-LIMIT, LIMIT), 2) for _ in NAMES]
            for name, tuner in tuners.items():
                found = tuner(bot, start, options.games, seed)
                summary = match(bot, found, BEST, JUDGING_GAMES, 0)
                lost[name] -= summary["elo"]
                elo = f"{summary['elo']:+.0f} +/- {summary['error95']:.0f}"
                print(f"seed {seed}, {name}: {elo} Elo", flush=True)
    whole = lost.pop("detuned")
    judge("tune recovers", 1 - lost.pop("tune") / whole, at_least=0.8)
    for name, elo in lost.items():
        print(f"{name} recovers: {1 - elo / whole:.2f}")


if __name__ == "__main__":
    main()
