"""Games that the engine plays against itself, and the lessons drawn from them."""

from typing import NamedTuple

import numpy as np

from bomber._core import Random, U3t, U3tNetwork, U3tSearch
from training.kernels import replay
from training.model import Bytes, Floats
from training.recipe import TUNING, Round

CENTRE = 40
OPENING_PLIES = 7  # at most so many random moves start a game


class Lessons(NamedTuple):
    positions: Bytes
    targets: Floats  # the expected result for the side to move


def joined(parts: list[Lessons]) -> Lessons:
    return Lessons(*map(np.concatenate, zip(*parts, strict=True)))


def play_game(search: U3tSearch, plan: Round, seed: int) -> Lessons:
    rng = Random(seed)
    position = U3t(codingame=rng.below(3) > 0)
    moves, verdicts, followed = bytearray(), [], []
    opening = 1 + rng.below(OPENING_PLIES)
    while position.result is None:
        line = search.run(position, nodes=plan.nodes).lines[0]
        if line.distance and line.distance <= 2:
            break
        move = line.pv[0]
        if not moves and rng.below(2):
            move = CENTRE
        elif len(moves) < opening or rng.below(100) < plan.detours:
            move = position.random_move(rng)
        moves.append(move)
        verdicts.append(line.expected)
        followed.append(move == line.pv[0] and not line.proved)
        position.play(move)
    for ply in reversed(range(len(moves) - 1)):
        if followed[ply]:
            verdicts[ply] += plan.hindsight * (-verdicts[ply + 1] - verdicts[ply])
    return Lessons(replay(moves, position.codingame), np.array(verdicts, np.float32))


def play_games(weights: bytes, plan: Round, seeds: range) -> Lessons:
    search = U3tSearch(U3tNetwork(weights), hash_mb=1, tuning=TUNING)
    return joined([play_game(search, plan, seed) for seed in seeds])
