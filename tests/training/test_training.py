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
    from training.model import initial_weights, matrices

    rng = np.random.default_rng(0)
    flat = initial_weights(rng)
    matrices(flat)["features"] *= 1.5
    matrices(flat)["last"] += rng.uniform(-1, 1, (2, 16))
    return flat


def test_engine_scores_positions_as_the_trainer_does():
    from training.kernels import replay
    from training.model import Model

    for seed in range(6):
        moves, positions = random_game(seed)
        model = Model(varied_weights(), len(moves))
        outputs = model.forward(replay(moves, seed % 2), np.zeros(len(moves), np.uint8))
        network = U3tNetwork(model.export())
        scores = np.array([network.evaluate(position) for position in positions]) / 512
        assert np.std(scores - outputs) < 0.2 * outputs.std()
        assert np.abs(scores - outputs).max() < 0.15


def test_each_symmetry_is_the_game_turned_or_mirrored():
    from training.kernels import replay
    from training.model import Model

    moves, _ = random_game(1)
    model = Model(varied_weights(), len(moves))
    grids = [np.rot90(np.arange(9).reshape(3, 3), turns) for turns in range(4)]

    def outputs(grid, symmetry):
        image = bytes(grid.flat[move // 9] * 9 + grid.flat[move % 9] for move in moves)
        return tuple(model.forward(replay(image, True), np.full(len(moves), symmetry, np.uint8)))

    images = {outputs(grid, 0) for grid in grids + [grid.T for grid in grids]}
    assert len(images) == 8
    assert {outputs(grids[0], symmetry) for symmetry in range(8)} == images


def test_gradients_predict_the_effect_of_a_small_change():
    from training.kernels import replay
    from training.model import Model, matrices

    moves, _ = random_game(3)
    batch = replay(moves, True), np.zeros(len(moves), np.uint8)
    model = Model(varied_weights(), len(moves))
    before = model.forward(*batch).sum()
    model.backward(np.ones(len(moves), np.float32))
    for name, gradient in matrices(model.flat_gradients).items():
        changed = model.flat.copy()
        matrices(changed)[name] += 0.05 * gradient / (gradient**2).sum()
        after = Model(changed, len(moves)).forward(*batch).sum()
        assert after - before == pytest.approx(0.05, rel=0.1), name


def test_rounds_repeat_whatever_the_workers_or_interruptions(tmp_path, monkeypatch):
    from training import rounds
    from training.recipe import Recipe, Round

    monkeypatch.setattr(rounds, "GAMES_PER_TASK", 20)
    recipe = Recipe(1, None, [Round(**PLAN, steps=12)] * 2)
    whole = list(rounds.train(recipe, tmp_path / "whole", workers=1))
    next(rounds.train(recipe, tmp_path / "resumed", workers=2))
    assert list(rounds.train(recipe, tmp_path / "resumed", workers=2)) == whole
    assert whole[0][0] != whole[1][0]


def test_a_recipe_can_start_from_a_weights_file():
    from training.model import Model, read_weights

    file = Model(varied_weights(), 1).export()
    assert Model(read_weights(file), 1).export() == file


def test_fitting_lowers_the_error():
    from training.fit import fit
    from training.model import Model, initial_weights
    from training.recipe import Round
    from training.selfplay import play_games

    rng = np.random.default_rng(1)
    weights = initial_weights(rng)
    lessons = play_games(Model(weights, 1).export(), Round(**PLAN, steps=0), range(20))
    assert fit(weights, lessons, 120, 0.003, rng) < np.mean(lessons.targets**2) / 2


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
    assert "free_rank" in summary["parameters"]
