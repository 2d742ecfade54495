"""The weights file that docs/maintainers/engine.md describes."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np

from training.kernels import LAYOUT
from training.model import ONES, SIZES, Floats, rows_of, stacks

HEADER = b"bomber u3t net 2"


def _parts(flat: Floats) -> Iterator[tuple[Floats, int, str]]:
    """Views in the order of the file, each with the integer that stands for 1.0, and its type."""
    weights = stacks(flat)
    for name, one in ONES.items():
        dtype, bias_one = ("i1", 2**13) if one < 128 else ("<i2", 2**20)
        for matrix in weights[name]:
            yield matrix[:-1].T, one, dtype
            yield matrix[-1], bias_one, "<i4"
    yield rows_of(weights["moves"])[: 1 + LAYOUT["move_features"]], 2**10, "<i2"
    yield rows_of(weights["features"])[: LAYOUT["features"]], 2**10, "<i2"


def export(flat: Floats) -> bytes:
    parts = (np.rint(part * one).astype(dtype).tobytes() for part, one, dtype in _parts(flat))
    return HEADER + b"".join(parts)


def read_weights(file: bytes) -> Floats:
    """Undo `export`, but for its rounding."""
    flat, rest = np.zeros(sum(SIZES), np.float32), BytesIO(file.removeprefix(HEADER))
    for part, one, dtype in _parts(flat):
        numbers = np.frombuffer(rest.read(part.size * np.dtype(dtype).itemsize), dtype)
        part[:] = numbers.reshape(part.shape) / one
    return flat
