"""The rounds of play and fitting that make a network."""

from pathlib import Path
from typing import NamedTuple

import bomber

SHIPPED = Path(bomber.__file__).with_name("games") / "u3t" / "u3t.net"


class Round(NamedTuple):
    games: int
    nodes: int  # searched for each move
    detours: int  # moves in 100 that are random, as most positions in a search follow bad moves
    hindsight: float  # the share of a target that comes from the next position's target
    window: int  # the rounds, this one included, whose lessons are fitted
    steps: int
    rate: float
    # The share of the aim that is the score before the round. A round of fewer games than made
    # the network would else fit their noise, which cost 28 Elo.
    memory: float = 0


class Recipe(NamedTuple):
    seed: int
    start: Path | None  # a weights file, or None for random weights
    rounds: list[Round]


FIRST_ROUNDS = [
    Round(games=6000, nodes=20, detours=0, hindsight=0.95, window=1, steps=250, rate=0.002),
    Round(games=6000, nodes=40, detours=2, hindsight=0.9, window=1, steps=300, rate=0.002),
    Round(games=8000, nodes=80, detours=4, hindsight=0.85, window=1, steps=500, rate=0.002),
    Round(games=10000, nodes=130, detours=5, hindsight=0.78, window=1, steps=800, rate=0.003),
    Round(games=15000, nodes=200, detours=6, hindsight=0.7, window=2, steps=1500, rate=0.003),
    Round(games=20000, nodes=250, detours=7, hindsight=0.62, window=2, steps=2500, rate=0.003),
    Round(games=25000, nodes=350, detours=8, hindsight=0.55, window=2, steps=4000, rate=0.003),
    Round(games=35000, nodes=450, detours=8, hindsight=0.5, window=3, steps=7000, rate=0.003),
    Round(games=50000, nodes=600, detours=8, hindsight=0.45, window=3, steps=14000, rate=0.003),
    Round(games=28000, nodes=900, detours=8, hindsight=0.4, window=3, steps=22000, rate=0.003),
    Round(games=4000, nodes=900, detours=8, hindsight=0.4, window=4, steps=24000, rate=0.002),
    Round(games=100000, nodes=2000, detours=8, hindsight=0.35, window=4, steps=60000, rate=0.002),
    Round(games=350000, nodes=2000, detours=8, hindsight=0.3, window=2, steps=220000, rate=0.002),
]
FURTHER_ROUNDS = [
    Round(
        games=200000,
        nodes=2000,
        detours=8,
        hindsight=0.4,
        window=1,
        steps=40000,
        rate=0.0004,
        memory=0.4,
    ),
] * 3

RECIPES = {
    "first": Recipe(1, None, FIRST_ROUNDS),
    "further": Recipe(2, SHIPPED, FURTHER_ROUNDS),
}
