"""Pickles made by the first release. Each loads in a new Python, which has imported nothing yet."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

PICKLES = Path(__file__).parent / "pickles"


def check(name, code):
    load = f"import pickle; old = pickle.load(open({str(PICKLES / name)!r}, 'rb'))\n"
    done = subprocess.run(
        [sys.executable, "-c", load + dedent(code)], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_states_results_and_public_names_load_whole():
    check(
        "0.1.0.pickle",
        """
        import bomber
        from bomber import Move

        assert len(old["names"]) > 15
        assert all(getattr(bomber, name) is value for name, value in old["names"].items())
        state = bomber.BombermanState("modern", players=2, size=(9, 5), seed=7)
        state.step([Move.BOMB, Move.STAY])
        loaded = old["bomberman_state"]
        assert (loaded.rows, loaded.bombs, loaded.turn) == (state.rows, state.bombs, 1)
        assert (old["player"], old["bomb"]) == (state.players[0], state.bombs[0])
        assert (old["rules"], old["move"]) == (bomber.MODERN, Move.BOMB)
        position = bomber.U3tState("codingame")
        position.step(40), position.step(36)
        assert repr(old["u3t_state"]) == repr(position)
        assert (old["result"].turns, old["result"].players[1].moves) == (49, 24)
        assert (old["analysis"].nodes, old["analysis"].lines[0].moves) == (102, (0,))
        assert [state.over for state in old["u3t_replay"].states()] == [False] * 49 + [True]
        assert list(old["bomberman_replay"].states())[-1].turn == 18
        assert isinstance(old["error"], bomber.BomberError)
        """,
    )


def test_environments_load_with_their_options():
    pytest.importorskip("pettingzoo", reason="PettingZoo is not installed")
    check(
        "0.1.0-envs.pickle",
        """
        from bomber.envs import bomberman, u3t

        assert old["parallel"].reset(seed=1)[0]["p1"].shape[1:] == (9, 9)
        assert old["gym"].reset(seed=1)[0].shape[1:] == (7, 7)
        assert (type(old["aec"]), type(old["u3t_gym"])) == (u3t.env, u3t.gym_env)
        assert old["names"] == [bomberman.planes, bomberman.vector_env, u3t.planes, u3t.vector_env]
        """,
    )
