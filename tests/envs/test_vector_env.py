import copy
import gc
import threading

import gymnasium
import numpy as np
import pytest
from msgspec.structs import replace

from bomber import MODERN, U3tState
from bomber.envs import bomberman, u3t
from harness import wait_until

GAMES = 7


def assert_same_games(batch, singles, choose, turns):
    """`singles` are Gymnasium environments, reset by hand as Gymnasium's own vector does."""
    reference = gymnasium.vector.SyncVectorEnv([lambda env=env: env for env in singles])
    (seen, info), (expected, _) = batch.reset(seed=5), reference.reset(seed=5)
    assert np.array_equal(seen, expected)
    ends = np.zeros(2, int)
    for _ in range(turns):
        actions = choose(info)
        *outcome, info = batch.step(actions)
        *expected, _ = reference.step(actions)
        for ours, theirs in zip(outcome, expected, strict=True):
            assert np.array_equal(ours, theirs)
        assert outcome[0] in batch.observation_space
        ends += outcome[2].sum(), outcome[3].sum()
    assert np.array_equal(batch.reset()[0], reference.reset()[0])
    assert batch.render() == reference.render()
    return ends


@pytest.mark.parametrize("threads", [1, 2, 3, 64])
@pytest.mark.parametrize("rules", ["classic", replace(MODERN, view_radius=2)], ids=["all", "fog"])
def test_a_bomberman_batch_plays_the_single_environments_games(threads, rules):
    options = {"rules": rules, "max_turns": 20, "render_mode": "ansi"}
    options["players"] = "random", "agent", "simple"
    batch, rng = bomberman.vector_env(GAMES, threads=threads, **options), np.random.default_rng(0)
    singles = [bomberman.gym_env(**options) for _ in range(GAMES)]
    assert assert_same_games(batch, singles, lambda _: rng.integers(6, size=GAMES), 120).all()


@pytest.mark.parametrize("threads", [1, 3])
def test_a_u3t_batch_plays_the_single_environments_games(threads):
    rng = np.random.default_rng(0)

    def mostly_legal(info):
        return (rng.random((GAMES, 81)) + 0.9 * info["action_mask"]).argmax(axis=1)

    batch = u3t.vector_env(GAMES, threads=threads, render_mode="ansi")
    singles = [u3t.gym_env(render_mode="ansi") for _ in range(GAMES)]
    assert assert_same_games(batch, singles, mostly_legal, 200)[0] > GAMES


@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_of_several_agents_plays_the_parallel_environments_games(threads):
    options = {"players": ["agent"] * 4, "max_turns": 25}
    batch, rng = bomberman.vector_env(GAMES, threads=threads, **options), np.random.default_rng(0)
    singles = [bomberman.parallel_env(**options) for _ in range(GAMES)]
    batch.reset(seed=[9 * game for game in range(GAMES)])
    for game, env in enumerate(singles):
        env.reset(seed=9 * game)
    for _ in range(100):
        actions = rng.integers(6, size=(GAMES, 4))
        seen, rewards, terminated, truncated, info = batch.step(actions)
        for game, env in enumerate(singles):
            names = env.possible_agents
            if env.agents:
                theirs, paid, out, cut, _ = env.step(dict(zip(names, actions[game], strict=True)))
            else:
                (theirs, infos), paid, out, cut = env.reset(), {}, dict.fromkeys(names, False), {}
                assert infos["p1"]["seed"] == info["seed"][game]
            assert all(np.array_equal(seen[game, names.index(n)], theirs[n]) for n in theirs)
            assert rewards[game].tolist() == [paid.get(name, 0) for name in names]
            assert info["playing"][game].tolist() == [not out.get(name, True) for name in names]
            assert (terminated[game], truncated[game]) == (all(out.values()), any(cut.values()))


def test_a_batch_too_large_for_the_cache_gives_the_same_observations():
    large, small = (bomberman.vector_env(games, players=["agent"] * 4) for games in (2048, 70))
    actions = np.random.default_rng(0).integers(6, size=(30, 2048, 4))
    assert np.array_equal(large.reset(seed=0)[0][-70:], small.reset(seed=2048 - 70)[0])
    for turn in actions:
        assert np.array_equal(large.step(turn)[0][-70:], small.step(turn[-70:])[0])


def test_with_no_opponent_the_agent_sees_each_side_and_the_mover_is_paid():
    batch, rng = u3t.vector_env(1, opponent=None, rules="codingame"), np.random.default_rng(0)
    for _ in range(10):
        (seen, _), state = batch.reset(), U3tState("codingame")
        while not state.over:
            assert np.array_equal(seen[0], u3t.planes(state))
            move, sign = rng.choice(state.legal_moves()), -1 if state.to_move else 1
            state.step(move)
            seen, rewards, terminated, *_ = batch.step([move])
            assert (rewards[0], terminated[0]) == (sign * (state.result or 0), state.over)


def test_gymnasium_makes_the_batch_and_its_wrappers_work():
    batch = gymnasium.make_vec("bomber/Bomberman-v0", 4, max_turns=3)
    first, _ = batch.reset(seed=0)
    batch = gymnasium.wrappers.vector.RecordEpisodeStatistics(batch)
    batch.reset(seed=0)
    for _ in range(7):
        seen, *_, info = batch.step(batch.action_space.sample())
    assert not np.shares_memory(seen, first)
    assert info["episode"]["l"].tolist() == [3] * 4


@pytest.mark.parametrize(
    ("actions", "error"),
    [([0, 6], ValueError), ([-1, 0], ValueError), ([0], ValueError), ([0.0, 1.0], TypeError)],
)
def test_wrong_actions_are_refused_and_change_nothing(actions, error):
    batch = bomberman.vector_env(2)
    seen, _ = batch.reset(seed=0)
    before = seen.copy()
    with pytest.raises(error, match="action"):
        batch.step(actions)
    assert np.array_equal(seen, before)


def test_threads_end_when_a_batch_is_closed_or_dropped():
    before = set(threading.enumerate())
    closed, dropped = u3t.vector_env(4, threads=3), u3t.vector_env(4, threads=3)
    started = set(threading.enumerate()) - before
    assert len(started) == 4
    closed.close()
    del dropped
    gc.collect()
    wait_until(lambda: not any(thread.is_alive() for thread in started))
    with pytest.raises(RuntimeError, match="closed"):
        closed.reset()


@pytest.mark.parametrize(
    ("name", "options"),
    [("Bomberman", {}), ("U3t", {}), ("U3t", {"opponent": "search", "nodes": 10})],
)
def test_max_episode_steps_cuts_a_batch_as_it_cuts_single_environments(name, options):
    name, options = f"bomber/{name}-v0", {**options, "max_episode_steps": 12, "render_mode": "ansi"}
    batch = gymnasium.make_vec(name, GAMES, threads=2, **options)
    singles = [gymnasium.make(name, **options) for _ in range(GAMES)]
    draw = np.random.default_rng(0)

    def choose(info):
        weights = draw.random((GAMES, batch.single_action_space.n))
        # A rare illegal move puts the games out of step with each other.
        return (weights + 0.9 * info.get("action_mask", 0)).argmax(axis=1)

    assert assert_same_games(batch, singles, choose, 60)[1] >= GAMES


def test_an_episodes_steps_go_with_a_copy_and_start_anew_from_a_state():
    batch = bomberman.vector_env(2, players=["agent", "idle"], max_episode_steps=3)
    batch.reset(seed=0)
    batch.step([0, 0])
    batch.set_state(1, batch.get_state(1))
    batch = copy.deepcopy(batch)
    cuts = [batch.step([0, 0])[3].tolist() for _ in range(3)]
    assert cuts == [[False, False], [True, False], [False, True]]
