import runpy
import subprocess
import sys

import numpy as np
import pytest

from bomber import U3tState, run_match
from bomber.envs import u3t
from harness import ROOT, bomber, json_lines

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def example():
    pytest.importorskip("sb3_contrib", reason='the training example needs the "rl" extra')
    return runpy.run_path(str(EXAMPLES / "train_u3t.py"))


@pytest.mark.parametrize(("name", "extra"), [("train_u3t", "rl"), ("trained_u3t", "envs")])
def test_an_example_names_its_missing_extra_in_one_line(name, extra):
    code = f"import sys; sys.modules['numpy'] = None; import bomber.examples.{name}"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    [line] = run.stderr.splitlines()
    assert run.returncode == 1
    assert "needs numpy; run: " in line
    assert line.endswith(f"'bomber[{extra}]'")


def test_the_bot_names_a_missing_file_and_plays_from_a_real_one(tmp_path):
    command = [sys.executable, "-m", "bomber.examples.trained_u3t", tmp_path / "agent.npz"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 2
    assert "agent.npz': No such file" in run.stderr

    shapes = {"read.0": (1, 54), "read.2": (1, 1), "relate": (9, 9), "cells": (9, 1)}
    weights = {}
    for name, shape in (shapes | {"sending": (1, 1)}).items():
        weights |= {f"{name}.weight": np.zeros(shape), f"{name}.bias": np.zeros(shape[0])}
    weights["cells.bias"][6] = 1
    np.savez(command[-1], **weights)
    run = subprocess.run(command, input="move 55\ngo\n", capture_output=True, text=True)
    assert run.stdout == "bestmove 57\n"


def test_a_briefly_trained_agent_has_a_curve_and_plays_a_match(example, tmp_path, monkeypatch):
    monkeypatch.setitem(example["train"].__globals__, "GAMES", 16)
    example["train"](tmp_path / "agent.npz", 1000)
    assert (tmp_path / "agent.png").read_bytes().startswith(b"\x89PNG")
    bot = f"u3tp:{sys.executable} -m bomber.examples.trained_u3t agent.npz"
    run = bomber(
        "match", "u3t", bot, "random", "--games", 2, "--json", "--workers", 1, cwd=tmp_path
    )
    summary = json_lines(run.stdout)[-1]
    assert (summary["games"], [row["faults"] for row in summary["standings"]]) == (2, [{}, {}])


def test_the_bot_scores_moves_as_the_trained_network_does(example, tmp_path):
    network, state = example["BoardNetwork"](), U3tState()
    example["save"](network, tmp_path / "agent.npz")
    scores = runpy.run_path(str(EXAMPLES / "trained_u3t.py"))["scores"]
    while not state.over:
        planes = u3t.planes(state)
        expected = network.forward_actor(example["torch"].tensor(planes).float()).detach()[0]
        assert np.allclose(scores(np.load(tmp_path / "agent.npz"), planes), expected, atol=1e-5)
        state.step(state.legal_moves()[0])


def test_the_bomberman_bot_is_its_trained_policy_and_plays_a_match(example, tmp_path, monkeypatch):
    from bomber.examples import train_bomberman, trained_bomberman

    monkeypatch.setattr(train_bomberman, "GAMES", 32)
    model = train_bomberman.train(tmp_path / "agent.npz", 1)
    inputs = model.env.reset()[:5]
    odds = np.exp(trained_bomberman.scores(np.load(tmp_path / "agent.npz"), inputs))
    policy = model.policy.get_distribution(example["torch"].tensor(inputs)).distribution
    assert np.allclose(odds / odds.sum(axis=1, keepdims=True), policy.probs.detach(), atol=1e-5)
    bot = f"frames-full:'{sys.executable}' -m {trained_bomberman.__name__} '{tmp_path}/agent.npz'"
    result = run_match("bomberman", [bot, "idle"], rules="modern", size=(11, 11), max_turns=40)
    assert (result.players[0].status, result.players[0].moves) == ("ok", 40)
