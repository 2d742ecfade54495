"""The network in floating point: its outputs, its gradients and its weights file."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from training.kernels import LAYOUT, FirstLayer, aligned_zeros

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]

LANES = LAYOUT["lanes"]
SECOND = 32
THIRD = 16
HEADER = b"bomber u3t net 1"
INPUT_ORDER = np.arange(LANES).reshape(2, -1, 8).transpose(1, 0, 2).ravel()  # as in the file

# Each part is a stack of matrices, as the optimiser wants them.
SHAPES = {
    "features": (LAYOUT["features"] // LAYOUT["slot_features"] + 1, LAYOUT["slot_features"], LANES),
    "second": (1, LANES, SECOND),
    "second_bias": (1, 1, SECOND),
    "third": (1, SECOND, THIRD),
    "third_bias": (1, 2, THIRD),  # by scoring, as are the next two
    "last": (1, 2, THIRD),
    "last_bias": (1, 1, 2),
}
SIZE = sum(int(np.prod(shape)) for shape in SHAPES.values())


def stacks(flat: Floats) -> dict[str, Floats]:
    """Views of the parts of a flat array."""
    ends = np.cumsum([np.prod(shape) for shape in SHAPES.values()])
    parts = np.split(flat, ends[:-1])
    return {name: part.reshape(SHAPES[name]) for name, part in zip(SHAPES, parts, strict=True)}


def matrices(flat: Floats) -> dict[str, Floats]:
    return {name: stack.reshape(-1, stack.shape[-1]) for name, stack in stacks(flat).items()}


def initial_weights(rng: np.random.Generator) -> Floats:
    flat = np.zeros(SIZE, np.float32)
    weights = matrices(flat)
    for name, spread in {"features": 0.03, "second": 0.25, "third": 0.3, "last": 0.1}.items():
        weights[name][:] = rng.uniform(-spread, spread, weights[name].shape)
    # Every position has one state for each board, so these rows act as the lanes' bias.
    stacks(flat)["features"][:9, LAYOUT["board_states"]] += 0.04
    weights["second_bias"][:] = 0.3 - 0.13 * weights["second"].sum(0)
    weights["third_bias"][:] = 0.3 - 0.3 * weights["third"].sum(0)
    weights["last"][1] = weights["last"][0]
    return flat


def read_weights(file: bytes) -> Floats:
    """Undo `Model.export`, but for its rounding."""
    flat = np.zeros(SIZE, np.float32)
    weights, rest = matrices(flat), BytesIO(file.removeprefix(HEADER))

    def take(count: int, one: int, dtype: str) -> Floats:
        numbers = np.frombuffer(rest.read(count * np.dtype(dtype).itemsize), dtype)
        return np.asarray(numbers / one, np.float32)

    for scoring in range(2):
        second = take(LANES * SECOND, 65, "i1").reshape(-1, SECOND, 4)
        weights["second"][INPUT_ORDER] = second.transpose(0, 2, 1).reshape(LANES, SECOND)
        weights["second_bias"][:] = take(SECOND, 2**13, "<i4")
        third = take(SECOND * THIRD, 2**10, "<i2").reshape(-1, THIRD, 2)
        weights["third"][:] = third.transpose(0, 2, 1).reshape(SECOND, THIRD)
        weights["third_bias"][scoring] = take(THIRD, 2**20, "<i4")
        weights["last"][scoring] = take(THIRD, 2**10, "<i2")
        weights["last_bias"][:, scoring] = take(8, 2**20, "<i4")[0]
    rows = LAYOUT["features"]
    weights["features"][:rows] = take(rows * LANES, 1016, "<i2").reshape(rows, LANES)
    return flat


class Model:
    def __init__(self, flat: Floats, batch: int) -> None:
        self.flat, self.flat_gradients = aligned_zeros(SIZE), aligned_zeros(SIZE)
        self.flat[:] = flat
        self.weights, self._gradients = matrices(self.flat), matrices(self.flat_gradients)
        self._first = FirstLayer(batch)

    def forward(self, positions: Bytes, symmetries: Bytes) -> Floats:
        """The inverse tanh of each position's expected result."""
        weights = self.weights
        products = self._first.forward(weights["features"], positions, symmetries)
        self._scorings = np.eye(2, dtype=np.float32).take(self._first.scorings, axis=0)
        self._second = np.clip(products @ weights["second"] + weights["second_bias"], 0, 1)
        third = self._second @ weights["third"] + self._scorings @ weights["third_bias"]
        self._third = np.clip(third, 0, 1)
        outputs = self._third @ weights["last"].T + weights["last_bias"]
        return np.asarray(np.where(self._first.scorings, outputs[:, 1], outputs[:, 0]), np.float32)

    def backward(self, output_gradients: Floats) -> None:
        """Fill `flat_gradients` for the last batch."""
        weights, gradients = self.weights, self._gradients
        outputs = self._scorings * output_gradients[:, None]
        third = outputs @ weights["last"] * ((self._third > 0) & (self._third < 1))
        second = third @ weights["third"].T * ((self._second > 0) & (self._second < 1))
        gradients["last"][:] = outputs.T @ self._third
        gradients["last_bias"][:] = outputs.sum(0)
        gradients["third"][:] = self._second.T @ third
        gradients["third_bias"][:] = self._scorings.T @ third
        gradients["second"][:] = self._first.products.T @ second
        gradients["second_bias"][:] = second.sum(0)
        self._first.backward(second @ weights["second"].T, gradients["features"])

    def keep_in_range(self) -> None:
        np.clip(self.weights["second"], -1, 1, out=self.weights["second"])

    def export(self) -> bytes:
        """The weights file that docs/maintainers/engine.md describes."""
        weights = self.weights
        second = weights["second"][INPUT_ORDER].reshape(-1, 4, SECOND).transpose(0, 2, 1)
        third = weights["third"].reshape(-1, 2, THIRD).transpose(0, 2, 1)
        parts = [HEADER]
        for scoring in range(2):
            parts += [
                fixed_point(second, 65, "i1"),
                fixed_point(weights["second_bias"], 2**13, "<i4"),
                fixed_point(third, 2**10, "<i2"),
                fixed_point(weights["third_bias"][scoring], 2**20, "<i4"),
                fixed_point(weights["last"][scoring], 2**10, "<i2"),
                fixed_point(weights["last_bias"][:, scoring], 2**20, "<i4").ljust(32, b"\0"),
            ]
        parts.append(fixed_point(weights["features"][: LAYOUT["features"]], 1016, "<i2"))
        return b"".join(parts)


def fixed_point(values: Floats, one: int, dtype: str) -> bytes:
    return bytes(np.rint(values * one).astype(dtype).tobytes())
