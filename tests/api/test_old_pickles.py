"""Pickles made by earlier releases. Each loads in a new Python, which has imported nothing yet."""

import pickle
import pickletools
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

PICKLES = Path(__file__).parent / "pickles"
# The first sample also holds things of which the manual does not say that they can be pickled.
UNPICKLER = """
import pickle
class Unpromised:
    def __new__(cls, *fields): return object.__new__(cls)
class Unpickler(pickle.Unpickler):
    def find_class(self, module, name):
        is_promised = not module.startswith(("bomber.api.analysis", "bomber.client."))
        return super().find_class(module, name) if is_promised else Unpromised
"""


def check(name, code):
    load = f"{UNPICKLER}old = Unpickler(open({str(PICKLES / name)!r}, 'rb')).load()\n"
    done = subprocess.run(
        [sys.executable, "-c", load + dedent(code)], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_the_first_releases_states_and_results_load_whole():
    check(
        "0.1.0.pickle",
        """
        import bomber
        from bomber import Move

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


def test_the_second_releases_states_load_whole():
    check(
        "8aa2764.pickle",
        """
        import bomber
        from bomber import Move

        state = bomber.BombermanState("modern", players=2, size=(9, 5), seed=7)
        state.step([Move.BOMB, Move.STAY])
        assert (old["bomberman_state"].key, old["view"].rows) == (state.key, state.view(1).rows)
        assert (old["rules"], old["move"]) == (bomber.MODERN, Move.BOMB)
        position = bomber.U3tState("codingame")
        position.step(40), position.step(36)
        assert repr(old["u3t_state"]) == repr(position)
        """,
    )


def test_the_second_releases_environments_go_on_from_where_they_stood():
    pytest.importorskip("pettingzoo", reason="PettingZoo is not installed")
    check(
        "8aa2764-envs.pickle",
        """
        from bomber.envs import bomberman, u3t

        gym = bomberman.gym_env(size=(7, 7))
        gym.reset(seed=1), gym.step(5)
        assert old["gym"].get_state().key == gym.get_state().key
        assert old["aec"].agent_selection == u3t.env().possible_agents[1]
        assert old["parallel"].get_state().rows[0] == "#" * 9
        batches = {"vector": bomberman.vector_env(2, size=(7, 7)), "u3t_vector": u3t.vector_env(2)}
        for name, batch in batches.items():
            batch.reset(seed=1)
            assert str(old[name].get_state(1)) == str(batch.get_state(1))
        """,
    )


@pytest.mark.parametrize("name", ["8aa2764.pickle", "8aa2764-envs.pickle"])
def test_a_new_pickle_names_only_public_modules(name, tmp_path):
    envs = pytest.importorskip("bomber.envs", reason="PettingZoo is not installed")
    (path := tmp_path / "map").write_text("#####\n#1.2#\n#...#\n#...#\n#####\n")
    on_map = envs.bomberman.parallel_env(map_path=path, players=["agent"] * 2)
    again = pickle.dumps([pickle.loads((PICKLES / name).read_bytes()), on_map])
    texts = {text for _, text, _ in pickletools.genops(again) if isinstance(text, str)}
    modules = {text for text in texts if text.partition(".")[0] == "bomber"}
    assert modules
    assert modules <= {"bomber", "bomber.envs.bomberman", "bomber.envs.u3t"}
