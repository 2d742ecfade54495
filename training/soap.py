"""The SOAP optimiser (arXiv 2409.11321): Adam, in the axes along which gradients are unrelated."""

import numpy as np

from training.kernels import adam
from training.model import Floats

STEPS_PER_SAMPLE = 3
STEPS_PER_TURN = 200
MEMORY = 0.98


class Soap:
    """Moves a stack of matrices, each with axes of its own."""

    def __init__(self, weights: Floats, gradients: Floats) -> None:
        self._weights, self._gradients = weights, gradients
        count, *sides = weights.shape
        self._spreads = [np.zeros((count, side, side), np.float32) for side in sides]
        self._left, self._right = (np.eye(side, dtype=np.float32)[None] for side in sides)
        self._means, self._squares = np.zeros_like(weights), np.zeros_like(weights)
        self._steps = 0

    def step(self, rate: float, decay: float) -> None:
        gradients = self._gradients
        if self._steps % STEPS_PER_SAMPLE == 0:
            for spread, side in zip(self._spreads, (gradients, gradients.mT), strict=True):
                spread *= MEMORY
                spread += side @ side.mT
        if self._steps % STEPS_PER_TURN == 10:
            self._turn_axes()
        self._steps += 1
        change = self._left.mT @ gradients @ self._right
        adam(change.ravel(), self._means.ravel(), self._squares.ravel(), self._steps)
        self._weights *= 1 - rate * decay
        self._weights -= self._left @ (change * rate) @ self._right.mT

    def _turn_axes(self) -> None:
        left, right = (np.linalg.eigh(spread).eigenvectors for spread in self._spreads)
        from_left, from_right = left.mT @ self._left, self._right.mT @ right
        self._means = from_left @ self._means @ from_right
        self._squares = from_left**2 @ self._squares @ from_right**2
        self._left, self._right = left, right
