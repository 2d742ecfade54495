"""Runs a recipe. Each stage leaves a file, so a run that was cut short goes on where it was."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from training.fit import Errors, fit
from training.model import initial_weights
from training.recipe import Recipe, Round
from training.selfplay import Lessons, joined, play_games
from training.weights_file import export, read_weights

GAMES_PER_TASK = 1000  # fixed, so that the games do not depend on the number of workers


def save(path: Path, **arrays: np.ndarray) -> None:
    draft = path.with_suffix(".draft.npz")
    np.savez(draft, allow_pickle=False, **arrays)
    draft.replace(path)


def play_round(weights: bytes, plan: Round, first_seed: int, workers: int) -> Lessons:
    seeds = range(first_seed, first_seed + plan.games)
    tasks = [
        seeds[start : start + GAMES_PER_TASK] for start in range(0, plan.games, GAMES_PER_TASK)
    ]
    with ProcessPoolExecutor(workers) as pool:
        return joined(list(pool.map(partial(play_games, weights, plan), tasks)))


def train(recipe: Recipe, folder: Path, workers: int) -> Iterator[tuple[bytes, Errors]]:
    """Give the weights file and the errors after each round."""
    folder.mkdir(parents=True, exist_ok=True)
    seed, start, rounds = recipe
    if start:
        weights = read_weights(start.read_bytes())
    else:
        weights = initial_weights(np.random.default_rng(seed))
    exported = export(weights)
    played: list[Path] = []
    for number, plan in enumerate(rounds, 1):
        played.append(folder / f"lessons-{number}.npz")
        if not played[-1].exists():
            lessons = play_round(exported, plan, (seed << 40) + (number << 32), workers)
            save(played[-1], **lessons._asdict())
        fitted = folder / f"weights-{number}.npz"
        if not fitted.exists():
            lessons = joined([Lessons(**np.load(path)) for path in played[-plan.window :]])
            rng = np.random.default_rng([seed, number])
            errors = fit(weights, lessons, plan, rng)
            save(fitted, weights=weights, errors=np.array(errors))
        with np.load(fitted) as stage:
            weights, errors = stage["weights"], Errors(*stage["errors"].tolist())
        exported = export(weights)
        yield exported, errors
