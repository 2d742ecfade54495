"""The loops of training that numpy would make slow."""

from typing import TypedDict

from training.model import Bytes, Floats

class _Layout(TypedDict):
    lanes: int
    features: int
    slot_features: int
    board_states: slice

LAYOUT: _Layout

def replay(moves: bytes | bytearray, codingame: bool) -> Bytes: ...
def aligned_zeros(size: int) -> Floats: ...
def adam(gradients: Floats, means: Floats, squares: Floats, step: int) -> None: ...

class FirstLayer:
    products: Floats
    scorings: Bytes
    def __init__(self, batch: int) -> None: ...
    def forward(self, weights: Floats, positions: Bytes, symmetries: Bytes) -> Floats: ...
    def backward(self, product_gradients: Floats, gradients: Floats) -> None: ...
