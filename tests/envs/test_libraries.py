"""The usual recipes of other libraries. Each is skipped where its library is absent."""

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import vector as wrappers
from msgspec.structs import replace
from pettingzoo.test import parallel_api_test

from bomber import MODERN, BombermanState
from bomber.envs import bomberman, for_sb3, u3t

TINY = {"n_steps": 32, "batch_size": 32, "n_epochs": 1, "policy_kwargs": {"net_arch": [4]}}
RADIO = replace(MODERN, teams=True, radio=True)


def test_pettingzoo_accepts_every_option():
    parallel_api_test(bomberman.parallel_env(events=True, masks="safe", owners=True), 50)
    parallel_api_test(bomberman.parallel_env(rules=RADIO), 50)


def test_gymnasiums_wrappers_take_several_agents_as_rows():
    options = {"players": ["agent"] * 4, "max_turns": 30}
    flat = gymnasium.make_vec("bomber.envs:bomber/Bomberman-v0", 3, flat=True, **options)
    flat = wrappers.NormalizeReward(wrappers.RecordEpisodeStatistics(flat))
    nested, rng = bomberman.vector_env(3, **options), np.random.default_rng(0)
    flat.reset(seed=0), nested.reset(seed=0)
    returns, episodes = np.zeros(12), 0
    for _ in range(80):
        actions = rng.integers(6, size=12)
        seen, *_, info = flat.step(actions)
        expected, rewards, *_ = nested.step(actions.reshape(3, 4))
        assert np.array_equal(seen, expected.reshape(seen.shape))
        returns += rewards.ravel()
        if (ended := info.get("_episode")) is not None:
            assert np.array_equal(info["episode"]["r"][ended], returns[ended])
            returns[ended], episodes = 0, episodes + 1
    assert episodes > 2


def test_sb3_gets_the_last_observation_and_the_next_game_at_once():
    pytest.importorskip("stable_baselines3")
    ours, plain = (
        for_sb3(bomberman.vector_env(2, max_turns=3)),
        bomberman.vector_env(2, max_turns=3),
    )
    ours.seed(4), ours.reset(), plain.reset(seed=4)
    for _ in range(3):
        (seen, _, ended, infos), last = ours.step(np.zeros(2, int)), plain.step([0, 0])[0]
    assert ended.all()
    assert np.array_equal([info["terminal_observation"] for info in infos], last)
    assert infos[0]["TimeLimit.truncated"]
    assert np.array_equal(seen, plain.step([0, 0])[0])


@pytest.mark.parametrize(
    "make",
    [
        lambda: bomberman.gym_env(masks="safe"),
        lambda: for_sb3(u3t.vector_env(2)),
        lambda: for_sb3(
            bomberman.vector_env(1, players=["agent"] * 4, rules=RADIO, masks="legal", flat=True)
        ),
    ],
)
def test_sb3s_maskable_ppo_learns(make):
    model = pytest.importorskip("sb3_contrib").MaskablePPO("MlpPolicy", make(), **TINY)
    model.learn(64)
    buffer = model.rollout_buffer
    moves = buffer.actions[:, 0].astype(int)
    assert buffer.action_masks[np.arange(len(moves)), moves].all()


def test_supersuits_recipe_trains_with_sb3():
    supersuit, sb3 = map(pytest.importorskip, ("supersuit", "stable_baselines3"))
    env = supersuit.black_death_v3(bomberman.parallel_env(max_turns=20))
    env = supersuit.pettingzoo_env_to_vec_env_v1(env)
    env = supersuit.concat_vec_envs_v1(env, 2, num_cpus=0, base_class="stable_baselines3")
    model = sb3.PPO("MlpPolicy", env, **TINY).learn(256)
    assert model.rollout_buffer.episode_starts[1:].any()


def test_torchrl_rolls_out_each_kind():
    envs = pytest.importorskip("torchrl.envs")
    single = envs.GymEnv("bomber/Bomberman-v0", max_turns=5)
    envs.check_env_specs(single)
    assert single.rollout(20)["next", "truncated"][-1]
    several = envs.PettingZooWrapper(bomberman.parallel_env(max_turns=5), use_mask=True)
    assert several.rollout(20).batch_size == (5,)
    turns = envs.PettingZooWrapper(u3t.env(), use_mask=True, categorical_actions=True)
    assert turns.rollout(100).batch_size[0] >= 17


def test_sb3_starts_each_game_from_its_state_and_truncates_only_the_living():
    pytest.importorskip("stable_baselines3")
    envs = for_sb3(bomberman.vector_env(2, players=["agent"] * 3, max_turns=14, flat=True))
    states = [BombermanState("modern", players=3, size=(11, 11), seed=seed) for seed in (5, 6)]
    envs.set_options([{"state": state} for state in states for _ in range(3)])
    envs.reset()
    assert [envs.batch.get_state(game).key for game in (0, 1)] == [state.key for state in states]
    for _ in range(14):
        *_, infos = envs.step(np.array([5, 0, 0] * 2))
    assert [info["TimeLimit.truncated"] for info in infos] == [False, True, True] * 2
    assert infos[3]["terminal_state"].turn == 14
