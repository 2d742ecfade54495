"""The lessons that are drawn from the games that the engine plays against itself."""

from typing import NamedTuple

import numpy as np

from bomber._core import Random, U3tNetwork, U3tSearch
from bomber.games.u3t.selfplay import is_last, play_itself
from training.kernels import replay
from training.model import Bytes, Floats
from training.recipe import Round


class Lessons(NamedTuple):
    positions: Bytes
    targets: Floats  # the expected result for the side to move
    best_moves: Bytes
    guesses: Floats  # the same as the targets, by the network that played, with no search


def joined(parts: list[Lessons]) -> Lessons:
    return Lessons(*map(np.concatenate, zip(*parts, strict=True)))


def play_game(network: U3tNetwork, search: U3tSearch, plan: Round, seed: int) -> Lessons:
    rng = Random(seed)
    codingame = rng.below(3) > 0
    game = play_itself(search, codingame, plan.nodes, plan.detours, rng)
    plies = [ply for ply in game if not is_last(ply.best)]
    moves = bytes(ply.played for ply in plies)
    verdicts = [ply.best.expected for ply in plies]
    followed = [ply.played == ply.best.pv[0] and not ply.best.proved for ply in plies]
    for ply in reversed(range(len(moves) - 1)):
        if followed[ply]:
            verdicts[ply] += plan.hindsight * (-verdicts[ply + 1] - verdicts[ply])
    best_moves = np.array([ply.best.pv[0] for ply in plies], np.uint8)
    guesses = np.array([network.expected(ply.position) for ply in plies], np.float32)
    return Lessons(replay(moves, codingame), np.array(verdicts, np.float32), best_moves, guesses)


def play_games(weights: bytes, plan: Round, seeds: range) -> Lessons:
    network = U3tNetwork(weights)
    search = U3tSearch(network, hash_mb=1)
    return joined([play_game(network, search, plan, seed) for seed in seeds])
