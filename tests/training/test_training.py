import fcntl
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

from bomber._core import Random, U3t, U3tNetwork
from harness import ROOT, json_lines

PLAN = {"games": 60, "nodes": 20, "detours": 5, "hindsight": 0.9, "window": 2, "rate": 0.003}


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    monkeypatch.setenv("TRAINING_OPTIMISATION", "Og")
    # The first import builds the kernels, which two test processes must not do at once.
    with (ROOT / "training" / "kernels.pyx").open() as source:
        fcntl.flock(source, fcntl.LOCK_EX)
        import_module("training.kernels")


def random_game(seed):
    position, rng, moves, positions = U3t(codingame=seed % 2), Random(seed), bytearray(), []
    while position.result is None:
        positions.append(position.copy())
        moves.append(position.random_move(rng))
        position.play(moves[-1])
    return moves, positions


def varied_weights():
    from training.model import initial_weights, stacks
    from training.weights_file import export, read_weights

    rng = np.random.default_rng(0)
    flat = initial_weights(rng)
    for name, spread in {"features": 0.03, "second": 0.1, "context": 0.1, "last": 1}.items():
        stacks(flat)[name] += rng.uniform(-spread, spread, stacks(flat)[name].shape)
    stacks(flat)["moves"] *= 3
    return read_weights(export(flat))


def outputs_and_chances(weights, moves, codingame, symmetry=0, gradient=0.0):
    """The model's outputs for a game's positions, and the chance that it gives each move."""
    from training.kernels import replay
    from training.model import Model

    model = Model(weights, len(moves))
    outputs = model.forward(replay(moves, codingame), np.full(len(moves), symmetry, np.uint8))
    chances = model.backward(np.full_like(outputs, gradient), np.frombuffer(moves, np.uint8), 1)
    return outputs, chances, model.flat_gradients


def test_engine_scores_positions_and_moves_as_the_trainer_does():
    from training.weights_file import export

    weights = varied_weights()
    network = U3tNetwork(export(weights))
    for seed in range(6):
        moves, positions = random_game(seed)
        outputs, chances, _ = outputs_and_chances(weights, moves, seed % 2)
        found = []
        for position, move in zip(positions, moves, strict=True):
            fall, rise, logits = network.other_outputs(position)
            odds = np.exp(np.array(logits) / 2**20)
            chance = odds[position.legal_moves().index(move)] / odds.sum()
            found.append(
                [network.evaluate(position) / 512, fall / 2**20, rise / 2**20, np.log(chance)]
            )
        expected = np.column_stack([outputs, np.log(chances)])
        assert np.abs(found - expected).max() < 0.05 < expected.std(0).min() / 4


def test_each_symmetry_is_the_game_turned_or_mirrored():
    (moves, _), weights = random_game(1), varied_weights()
    grids = [np.rot90(np.arange(9).reshape(3, 3), turns) for turns in range(4)]

    def outputs(grid, symmetry):
        image = bytes(grid.flat[move // 9] * 9 + grid.flat[move % 9] for move in moves)
        scores, chances, _ = outputs_and_chances(weights, image, True, symmetry)
        return scores.tobytes(), chances.tobytes()

    images = {outputs(grid, 0) for grid in grids + [grid.T for grid in grids]}
    assert len(images) == 8
    assert {outputs(grids[0], symmetry) for symmetry in range(8)} == images


def test_gradients_predict_the_effect_of_a_small_change(monkeypatch):
    from training.model import ONES, stacks

    (moves, _), weights = random_game(3), varied_weights()
    for name in ONES:  # or rounding would hide the change
        monkeypatch.setitem(ONES, name, 2**24)

    def loss_and_gradients(flat):
        outputs, chances, gradients = outputs_and_chances(flat, moves, True, gradient=1)
        return outputs.sum(dtype=float) - np.log(chances).sum(dtype=float), gradients

    before, gradients = loss_and_gradients(weights)
    for name, gradient in stacks(gradients).items():
        changed = weights.copy()
        stacks(changed)[name] += 0.05 * gradient / (gradient**2).sum()
        assert loss_and_gradients(changed)[0] - before == pytest.approx(0.05, rel=0.1), name


def test_rounds_repeat_whatever_the_workers_or_interruptions(tmp_path, monkeypatch):
    from training import rounds
    from training.recipe import Recipe, Round

    monkeypatch.setattr(rounds, "GAMES_PER_TASK", 20)
    recipe = Recipe(1, None, [Round(**PLAN, steps=12)] * 2)
    whole = list(rounds.train(recipe, tmp_path / "whole", workers=1))
    next(rounds.train(recipe, tmp_path / "resumed", workers=2))
    assert list(rounds.train(recipe, tmp_path / "resumed", workers=2)) == whole
    assert whole[0][0] != whole[1][0]


def test_a_recipe_can_start_from_the_shipped_weights():
    from training.recipe import RECIPES
    from training.weights_file import export, read_weights

    file = RECIPES["further"].start.read_bytes()
    assert export(read_weights(file)) == file


def test_fitting_lowers_the_errors():
    from training.fit import fit
    from training.model import initial_weights
    from training.recipe import Round
    from training.selfplay import play_games
    from training.weights_file import export

    rng = np.random.default_rng(1)
    weights = initial_weights(rng)
    lessons = play_games(export(weights), Round(**PLAN, steps=0), range(10))
    untrained = fit(weights, lessons, Round(**PLAN, steps=1), rng)
    unmoved = fit(weights.copy(), lessons, Round(**PLAN, steps=10, memory=1), rng)
    errors = fit(weights, lessons, Round(**PLAN, steps=120), rng)
    assert unmoved.score == pytest.approx(untrained.score, rel=0.15)
    assert errors.score < np.mean(lessons.targets**2) / 2
    assert errors.moves < 0.9 * untrained.moves


def test_a_book_repeats_and_starts_with_the_empty_grid():
    from bomber.games.u3t.engine.book import book_key
    from training.book import make_book

    book = make_book(6, 2000, True)
    assert (len(book), next(iter(book))) == (6, book_key(U3t(True))[0])
    assert book == make_book(6, 2000, True)


def test_the_margins_are_tuned_by_playing():
    flags = "--games", "2", "--workers", "1", "--margin-ms", "9000", "--json"
    command = sys.executable, "-m", "training.tune", *flags
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    *games, summary = json_lines(done.stdout)
    assert [player["status"] for game in games for player in game["players"]] == ["ok"] * 4
    assert "skip_doubt" in summary["parameters"]
