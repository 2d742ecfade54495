"""Fits the model to lessons by gradient descent."""

from typing import NamedTuple

import numpy as np

from training.model import Floats, Model, stacks
from training.recipe import Round
from training.selfplay import Lessons
from training.soap import Soap

BATCH = 2048
WARM_UP_STEPS = 100
DECAY = 0.02
# Beside the score's loss, in the layers that they share.
MOVE_SHARE = 0.008
CHANGE_SHARE = 0.001
MOVE_RATE = 3  # times the rate, for the layers that only rate moves
DECISIVE = 3  # scores beyond this count as one, in a fall or a rise
LEAST_CHANGE = 0.01
USUAL_CHANGE = 0.2


class Errors(NamedTuple):
    score: float  # the mean squared error of the expected result
    moves: float  # the cross-entropy of the best move


def output_gradients(outputs: Floats, targets: Floats, aims: Floats) -> Floats:
    expected, mean_changes = np.tanh(outputs[:, 0]), np.exp(outputs[:, 1:])
    gradients = np.empty_like(outputs)
    # Halfway between squared error and cross-entropy, which keeps decided positions apart.
    gradients[:, 0] = (expected - aims) * np.sqrt(1.01 - expected * expected)
    # Calm positions have less noise in their targets, and smaller errors decide their moves.
    gradients[:, 0] *= (USUAL_CHANGE / mean_changes.sum(1)).clip(0.25, 4)
    most = np.float32(np.tanh(DECISIVE))
    rise = np.arctanh(targets.clip(-most, most)) - outputs[:, 0].clip(-DECISIVE, DECISIVE)
    changes = np.maximum(np.stack([-rise, rise], axis=1), 0) + LEAST_CHANGE
    # This is 0 on average where an output is the logarithm of the mean change.
    gradients[:, 1:] = CHANGE_SHARE * (1 - np.minimum(changes / mean_changes, 50))
    return gradients


def fit(weights: Floats, lessons: Lessons, plan: Round, rng: np.random.Generator) -> Errors:
    """Change `weights` in place, and give the errors of the last tenth of the steps."""
    model, steps, rate = Model(weights, BATCH), plan.steps, plan.rate
    gradients = stacks(model.flat_gradients)
    parts = {name: Soap(stack, gradients[name]) for name, stack in stacks(model.flat).items()}
    errors = []
    for step in range(steps):
        picks = rng.integers(len(lessons.targets), size=BATCH)
        batch = Lessons._make(column.take(picks, axis=0) for column in lessons)
        positions, targets, best_moves, guesses = batch
        outputs = model.forward(positions, rng.integers(8, size=BATCH, dtype=np.uint8))
        aims = targets + plan.memory * (guesses - targets)
        changes = output_gradients(outputs, targets, aims) / np.float32(BATCH)
        chances = model.backward(changes, best_moves, MOVE_SHARE / BATCH)
        share = min((step + 1) / WARM_UP_STEPS, 1) * (1 - step / steps)
        for name, part in parts.items():
            part.step(rate * share * (MOVE_RATE if name in ("context", "moves") else 1), DECAY)
        model.keep_in_range()
        errors.append((np.mean((np.tanh(outputs[:, 0]) - targets) ** 2), -np.log(chances).mean()))
    weights[:] = model.flat
    return Errors(*np.mean(errors[steps * 9 // 10 :], axis=0).tolist())
