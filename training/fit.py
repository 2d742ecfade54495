"""Fits the model to lessons by gradient descent."""

import numpy as np

from training.model import Floats, Model, stacks
from training.selfplay import Lessons
from training.soap import Soap

BATCH = 2048
WARM_UP_STEPS = 100
DECAY = 0.02


def fit(
    weights: Floats, lessons: Lessons, steps: int, rate: float, rng: np.random.Generator
) -> float:
    """Change `weights` in place, and give the mean squared error of the last tenth of the steps."""
    model = Model(weights, BATCH)
    parts = list(map(Soap, stacks(model.flat).values(), stacks(model.flat_gradients).values()))
    errors = []
    for step in range(steps):
        picks = rng.integers(len(lessons.targets), size=BATCH)
        symmetries = rng.integers(8, size=BATCH, dtype=np.uint8)
        expected = np.tanh(model.forward(lessons.positions.take(picks, axis=0), symmetries))
        error = expected - lessons.targets[picks]
        # Halfway between squared error and cross-entropy, which keeps decided positions apart.
        model.backward(error * np.sqrt(1.01 - expected * expected) / BATCH)
        share = min((step + 1) / WARM_UP_STEPS, 1) * (1 - step / steps)
        for part in parts:
            part.step(rate * share, DECAY)
        model.keep_in_range()
        errors.append(np.mean(error * error))
    weights[:] = model.flat
    return float(np.mean(errors[steps * 9 // 10 :]))
