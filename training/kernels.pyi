"""The loops of training that numpy would make slow."""

from typing import TypedDict

from training.model import Bytes, Floats

class _Layout(TypedDict):
    lanes: int
    features: int
    slot_features: int
    heads: int
    contexts: int
    move_features: int
    board_states: slice

LAYOUT: _Layout

def replay(moves: bytes | bytearray, codingame: bool) -> Bytes: ...
def aligned_zeros(size: int) -> Floats: ...
def adam(gradients: Floats, means: Floats, squares: Floats, step: int) -> None: ...

class FirstLayer:
    products: Floats
    heads: Bytes
    contexts: Bytes
    def __init__(self, batch: int) -> None: ...
    def forward(self, weights: Floats, positions: Bytes, symmetries: Bytes) -> Floats: ...
    def backward(self, product_gradients: Floats, gradients: Floats) -> None: ...

class MoveLayer:
    def __init__(self, weights: Floats, gradients: Floats) -> None: ...
    def learn(
        self,
        first: FirstLayer,
        contexts: Floats,
        best_moves: Bytes,
        symmetries: Bytes,
        share: float,
    ) -> Floats: ...
