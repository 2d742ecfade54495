"""The network in floating point: its outputs and its gradients."""

import numpy as np
from numpy.typing import NDArray

from training.kernels import LAYOUT, FirstLayer, MoveLayer, aligned_zeros

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]

LANES, HEADS = LAYOUT["lanes"], LAYOUT["heads"]
SECOND = 32
THIRD = 16
OUTPUTS = 3  # the score, then the logarithms of its mean fall and rise in a search

# Each part is a stack of matrices, as the optimiser wants them. A layer's last row is its bias.
SHAPES = {
    "second": (HEADS, LANES + 1, SECOND),
    "context": (LAYOUT["contexts"], LANES + 1, SECOND),
    "third": (HEADS, SECOND + 1, THIRD),
    "last": (HEADS, THIRD + 1, OUTPUTS),
    "moves": (LAYOUT["move_features"] // 40 + 1, 40, SECOND),
    "features": (LAYOUT["features"] // LAYOUT["slot_features"] + 1, LAYOUT["slot_features"], LANES),
}
SIZES = [-(-int(np.prod(shape)) // 16) * 16 for shape in SHAPES.values()]  # in whole cache lines
ONES = {"second": 64, "context": 64, "third": 2**10, "last": 2**10}  # 1.0, in a layer's integers
# Larger weights could overflow the engine's integers.
MOST_WEIGHTS = {"second": 1, "context": 1, "third": 4, "last": 4}
MOST_MOVE_WEIGHT = 4


def stacks(flat: Floats) -> dict[str, Floats]:
    """Views of the parts of a flat array."""
    parts = zip(SHAPES.items(), np.split(flat, np.cumsum(SIZES)[:-1]), strict=True)
    return {name: part[: np.prod(shape)].reshape(shape) for (name, shape), part in parts}


def rows_of(stack: Floats) -> Floats:
    return stack.reshape(-1, stack.shape[-1])


def initial_weights(rng: np.random.Generator) -> Floats:
    flat = np.zeros(sum(SIZES), np.float32)
    weights = stacks(flat)
    for name, spread in {"second": 0.25, "context": 0.1, "third": 0.3, "last": 0.1}.items():
        weights[name][:] = rng.uniform(-spread, spread, weights[name].shape[1:])
    for name, spread in {"features": 0.03, "moves": 0.1}.items():
        weights[name][:] = rng.uniform(-spread, spread, weights[name].shape)
    weights["moves"][0, 0] *= 5
    # Every position has one state for each board, so these rows act as the lanes' bias.
    weights["features"][:9, LAYOUT["board_states"]] += 0.04
    for name, usual_input in {"second": 0.13, "context": 0.13, "third": 0.3}.items():
        weights[name][:, -1] = 0.3 - usual_input * weights[name][:, :-1].sum(1)
    return flat


class Layer:
    """Takes each position through the matrix of its own group."""

    def __init__(self, weights: Floats, gradients: Floats, one: int) -> None:
        self._weights, self._gradients, self._one = weights, gradients, one

    def forward(self, inputs: Floats, groups: list[NDArray[np.intp]]) -> Floats:
        self._groups, self._inputs = groups, [inputs.take(group, axis=0) for group in groups]
        outputs = np.empty((len(inputs), self._weights.shape[-1]), np.float32)
        rounded = np.rint(self._weights[:, :-1] * self._one) / self._one  # as in the engine
        for number, group in enumerate(groups):
            outputs[group] = self._inputs[number] @ rounded[number] + self._weights[number, -1]
        return outputs

    def backward(self, output_gradients: Floats) -> Floats:
        changes = np.empty((len(output_gradients), self._weights.shape[1] - 1), np.float32)
        for number, group in enumerate(self._groups):
            part = output_gradients.take(group, axis=0)
            self._gradients[number, :-1] = self._inputs[number].T @ part
            self._gradients[number, -1] = part.sum(0)
            changes[group] = part @ self._weights[number, :-1].T
        return changes


def _groups(numbers: Bytes, count: int) -> list[NDArray[np.intp]]:
    return [np.flatnonzero(numbers == number) for number in range(count)]


class Model:
    def __init__(self, flat: Floats, batch: int) -> None:
        self.flat, self.flat_gradients = aligned_zeros(len(flat)), aligned_zeros(len(flat))
        self.flat[:] = flat
        self._weights, self._gradients = stacks(self.flat), stacks(self.flat_gradients)
        self._first = FirstLayer(batch)
        self._moves = MoveLayer(rows_of(self._weights["moves"]), rows_of(self._gradients["moves"]))
        self._layers = {
            name: Layer(self._weights[name], self._gradients[name], one)
            for name, one in ONES.items()
        }

    def forward(self, positions: Bytes, symmetries: Bytes) -> Floats:
        """Each position's outputs. The score is the inverse tanh of its expected result."""
        products = self._first.forward(rows_of(self._weights["features"]), positions, symmetries)
        self._symmetries, heads = symmetries, _groups(self._first.heads, HEADS)
        self._second = self._layers["second"].forward(products, heads).clip(0, 1)
        self._third = self._layers["third"].forward(self._second, heads).clip(0, 1)
        return self._layers["last"].forward(self._third, heads)

    def backward(self, output_gradients: Floats, best_moves: Bytes, move_share: float) -> Floats:
        """Fill `flat_gradients` for the last batch, and give the chance that each best move had.

        `move_share` weighs the cross-entropy of each position's moves.
        """
        layers, first = self._layers, self._first
        groups = _groups(first.contexts, LAYOUT["contexts"])
        contexts = layers["context"].forward(first.products, groups)
        chances = self._moves.learn(first, contexts, best_moves, self._symmetries, move_share)
        third = layers["last"].backward(output_gradients) * ((self._third > 0) & (self._third < 1))
        second = layers["third"].backward(third) * ((self._second > 0) & (self._second < 1))
        products = layers["second"].backward(second) + layers["context"].backward(contexts)
        first.backward(products, rows_of(self._gradients["features"]))
        return chances

    def keep_in_range(self) -> None:
        for name, most in MOST_WEIGHTS.items():
            self._weights[name][:, :-1].clip(-most, most, out=self._weights[name][:, :-1])
        self._weights["moves"].clip(-MOST_MOVE_WEIGHT, MOST_MOVE_WEIGHT, out=self._weights["moves"])
