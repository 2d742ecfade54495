"""The rounds of play and fitting that make the shipped weights."""

from typing import NamedTuple

SEED = 1


class Round(NamedTuple):
    games: int
    nodes: int  # searched for each move
    detours: int  # moves in 100 that are random, as most positions in a search follow bad moves
    hindsight: float  # the share of a target that comes from the next position's target
    window: int  # the rounds, this one included, whose lessons are fitted
    steps: int
    rate: float


ROUNDS = [
    Round(games=10000, nodes=20, detours=0, hindsight=1.0, window=1, steps=400, rate=0.003),
    Round(games=10000, nodes=50, detours=2, hindsight=0.92, window=1, steps=500, rate=0.003),
    Round(games=10000, nodes=100, detours=3, hindsight=0.88, window=1, steps=600, rate=0.003),
    Round(games=12000, nodes=150, detours=4, hindsight=0.85, window=1, steps=800, rate=0.003),
    Round(games=16000, nodes=200, detours=5, hindsight=0.8, window=1, steps=1200, rate=0.003),
    Round(games=25000, nodes=300, detours=6, hindsight=0.75, window=2, steps=2500, rate=0.003),
]
