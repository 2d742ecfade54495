"""The network in floating point: its outputs, its gradients and its weights file."""

import numpy as np
from numpy.typing import NDArray

from training.kernels import LAYOUT, FirstLayer, aligned_zeros

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]

LANES = LAYOUT["lanes"]
CELL_STATES = LAYOUT["cell_states"]
SECOND = 16
THIRD = 32

# The shared rows are added to every feature of their kind, so that what is learnt on one board
# or cell serves them all. The weights file holds only the sums.
SHAPES = {
    "features": (LAYOUT["features"], LANES),
    "shared_by_boards": (LAYOUT["slot_features"], LANES),
    "shared_by_cells": (LAYOUT["slots"], 1, CELL_STATES, LANES),
    "second": (LANES, SECOND),
    "second_bias": (SECOND,),
    "third": (SECOND, THIRD),
    "third_bias": (2, THIRD),  # by scoring, as are the next two
    "last": (2, THIRD),
    "last_bias": (2,),
}
SIZE = sum(int(np.prod(shape)) for shape in SHAPES.values())


def named(flat: Floats) -> dict[str, Floats]:
    """Views of the parts of a flat array."""
    ends = np.cumsum([np.prod(shape) for shape in SHAPES.values()])
    parts = np.split(flat, ends[:-1])
    return {name: part.reshape(SHAPES[name]) for name, part in zip(SHAPES, parts, strict=True)}


def by_slot(features: Floats) -> Floats:
    return features[: LAYOUT["slots"] * LAYOUT["slot_features"]].reshape(LAYOUT["slots"], -1, LANES)


def by_cell(features: Floats) -> Floats:
    return by_slot(features)[:, : 9 * CELL_STATES].reshape(-1, 9, CELL_STATES, LANES, copy=False)


def initial_weights(rng: np.random.Generator) -> Floats:
    flat = np.zeros(SIZE, np.float32)
    weights = named(flat)
    for name, spread in {"features": 0.03, "second": 0.25, "third": 0.35, "last": 0.1}.items():
        weights[name][:] = rng.uniform(-spread, spread, SHAPES[name])
    # Every position has one state for each board, so these rows act as the lanes' bias.
    weights["shared_by_boards"][9 * CELL_STATES :] = 0.04
    weights["second_bias"][:] = 0.3 - 0.13 * weights["second"].sum(0)
    weights["third_bias"][:] = 0.3 - 0.3 * weights["third"].sum(0)
    weights["last"][1] = weights["last"][0]
    return flat


class Model:
    def __init__(self, flat: Floats, batch: int) -> None:
        self.flat = flat
        self.flat_gradients = aligned_zeros(SIZE)
        self.weights = named(flat)
        self._gradients = named(self.flat_gradients)
        self._first = FirstLayer(batch)
        self._folded = named(aligned_zeros(SIZE))["features"]

    def folded_features(self) -> Floats:
        self._folded[:] = self.weights["features"]
        by_slot(self._folded)[:9] += self.weights["shared_by_boards"]
        by_cell(self._folded)[:] += self.weights["shared_by_cells"]
        return self._folded

    def forward(self, positions: Bytes, symmetries: Bytes) -> Floats:
        """The inverse tanh of each position's expected result."""
        weights = self.weights
        products = self._first.forward(self.folded_features(), positions, symmetries)
        self._scorings = np.eye(2, dtype=np.float32).take(self._first.scorings, axis=0)
        self._second = np.clip(products @ weights["second"] + weights["second_bias"], 0, 1)
        third = self._second @ weights["third"] + self._scorings @ weights["third_bias"]
        self._third = np.clip(third, 0, 1)
        outputs = self._third @ weights["last"].T + weights["last_bias"]
        return np.where(self._first.scorings, outputs[:, 1], outputs[:, 0])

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
        gradients["shared_by_boards"][:] = by_slot(gradients["features"])[:9].sum(0)
        gradients["shared_by_cells"][:] = by_cell(gradients["features"]).sum(1, keepdims=True)

    def keep_in_range(self) -> None:
        np.clip(self.weights["second"], -1, 1, out=self.weights["second"])

    def export(self) -> bytes:
        """The weights file that docs/network.md describes."""
        weights = self.weights
        inputs = np.arange(LANES).reshape(2, -1, 8).transpose(1, 0, 2).ravel()
        second = weights["second"][inputs].reshape(-1, 4, SECOND).transpose(0, 2, 1)
        third = weights["third"].reshape(-1, 2, THIRD).transpose(0, 2, 1)
        parts = [b"bomber u3t net 1"]
        for scoring in range(2):
            parts += [
                fixed_point(second, 65, "i1"),
                fixed_point(weights["second_bias"], 2**13, "<i4"),
                fixed_point(third, 2**10, "<i2"),
                fixed_point(weights["third_bias"][scoring], 2**20, "<i4"),
                fixed_point(weights["last"][scoring], 2**10, "<i2"),
                fixed_point(weights["last_bias"][scoring], 2**20, "<i4").ljust(64, b"\0"),
            ]
        return b"".join([*parts, fixed_point(self.folded_features(), 1016, "<i2")])


def fixed_point(values: Floats, one: int, dtype: str) -> bytes:
    return bytes(np.rint(values * one).astype(dtype).tobytes())
