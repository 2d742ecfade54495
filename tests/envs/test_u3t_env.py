import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from bomber import U3tState
from bomber.envs import u3t


# PettingZoo frowns on what its own board games do: dict observations, and empty first boards.
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_turn_based_environment_passes_pettingzoos_tests():
    api_test(u3t.env())
    seed_test(u3t.env)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("opponent", ["random", "search"])
def test_the_gymnasium_environment_passes_gymnasiums_checks(opponent):
    check_env(gymnasium.make("bomber/U3t-v0", opponent=opponent).unwrapped)


@pytest.mark.parametrize("rules", ["standard", "codingame"])
def test_planes_masks_and_rewards_follow_the_game(rules):
    rng, env, results = random.Random(0), u3t.env(rules=rules), set()
    for _ in range(30):
        env.reset()
        state, marks, rewards = U3tState(rules), np.zeros((2, 81), int), {}
        for agent in env.agent_iter():
            seen, rewards[agent], terminated, truncated, _ = env.last()
            side = "xo".index(agent)
            own, other, *boards, legal = seen["observation"]
            assert np.array_equal([own.ravel(), other.ravel()], marks[[side, 1 - side]])
            for plane, owner in zip(boards, ("XO=", "OX=")[side], strict=True):
                assert plane.tolist() == [[board == owner] * 9 for board in state.boards]
            assert np.flatnonzero(seen["action_mask"]).tolist() == state.legal_moves()
            assert np.array_equal(legal.ravel(), seen["action_mask"])
            assert (terminated, truncated) == (state.over, False)
            if terminated:
                env.step(None)
                continue
            assert np.array_equal(u3t.planes(state), seen["observation"])
            assert not env.observe("ox"[side])["action_mask"].any()
            move = rng.choice(state.legal_moves())
            env.step(move)
            state.step(move)
            marks[side, move] = 1
        assert rewards == {"x": state.result, "o": -state.result}
        results.add(state.result)
    assert results >= {1, -1}


def test_an_illegal_move_loses():
    env = u3t.env()
    env.reset()
    env.step(40)
    env.step(0)
    assert (env.rewards, all(env.terminations.values())) == ({"x": 1, "o": -1}, True)
    single = u3t.gym_env()
    single.reset(seed=1)
    assert single.step(np.argmin(single.action_masks()))[1:4] == (-1, True, False)
    with pytest.raises(RuntimeError, match="reset"):
        single.step(0)


def test_search_beats_the_first_legal_move_from_either_side():
    env = u3t.gym_env(opponent="search", nodes=500)
    for seed in 0, 1:
        seen, _ = env.reset(seed=seed)
        assert seen[u3t.PLANES.index("other")].sum() == seed
        while not (outcome := env.step(env.action_masks().argmax()))[2]:
            pass
        assert outcome[1] == -1


def test_pictures_show_a_mark_where_it_was_played():
    text, image = u3t.env(render_mode="ansi"), u3t.env(render_mode="rgb_array")
    for env in text, image:
        env.reset()
        env.step(2 * 9 + 3)
    assert text.render().splitlines()[1] == ". . . | . . . | X . ."
    centres = image.render()[8::16, 8::16]
    assert np.argwhere((centres == centres[1, 8]).all(axis=2)).tolist() == [[1, 8]]
    assert (centres[4:7, :3] == centres[4, 0]).all()  # the legal moves
    assert (centres[4, 0] != centres[0, 0]).any()
