"""Games as values: copied, pickled, set, saved as replays, and played by other opponents."""

import json
import pickle
from copy import deepcopy

import numpy as np
import pytest
from bomberman_play import rocky_middle, walled
from gymnasium.utils.env_checker import data_equivalence
from msgspec.structs import replace

from bomber import MODERN, BombermanState, U3tState, read_replay, run_match
from bomber.envs import bomberman, u3t
from harness import bomber

CROWD = {"players": ["agent", "random", "simple", "search"], "nodes": 200, "size": (7, 7)}


def first_legal(seen):
    return seen.legal[0]


def copy_of_simple(seen):
    return seen.model().bot_move("simple", seen.seat)


def play(env, seed, turns):
    """Everything that `env` returns in so many steps, with resets."""
    rng, log = np.random.default_rng(seed), []
    for _ in range(turns):
        if hasattr(env, "agent_iter"):
            log.append(last := env.last())
            env.step(None if last[2] else rng.choice(np.flatnonzero(last[0]["action_mask"])))
            is_over = not env.agents
        elif hasattr(env, "possible_agents"):
            log.append(env.step({agent: rng.integers(6) for agent in env.agents}))
            is_over = not env.agents
        else:
            masks = env.action_masks()
            log.append(deepcopy(env.step((rng.random(masks.shape) + masks).argmax(axis=-1))))
            is_over = not hasattr(env, "num_envs") and any(log[-1][2:4])
        if is_over:
            log.append(env.reset())
    return log


@pytest.mark.parametrize(
    "make",
    [
        lambda: bomberman.parallel_env(**CROWD, events=True),
        lambda: bomberman.gym_env(**CROWD, masks="safe"),
        lambda: bomberman.gym_env(players=["agent", copy_of_simple], masks="legal"),
        lambda: bomberman.vector_env(5, **CROWD, masks="legal", threads=2),
        lambda: u3t.env(),
        lambda: u3t.gym_env(),
        lambda: u3t.gym_env(opponent="search", nodes=50),
        lambda: u3t.vector_env(5, opponent=first_legal, threads=2),
        lambda: u3t.vector_env(5, opponent=None),
    ],
)
@pytest.mark.parametrize("turns", [0, 7, 33])
def test_a_copy_or_a_pickle_goes_on_as_the_original_does(make, turns):
    env = make()
    env.reset(seed=3)
    play(env, 0, turns)
    twins = deepcopy(env), pickle.loads(pickle.dumps(env))
    expected = play(env, 1, 70)
    assert all(data_equivalence(play(twin, 1, 70), expected, exact=True) for twin in twins)


def test_a_pickle_needs_no_file_and_unstarted_copies_differ(tmp_path):
    (path := tmp_path / "map.txt").write_text("#####\n#1.2#\n#...#\n#...#\n#####")
    stored = pickle.dumps(bomberman.gym_env(players=["agent", "idle"], map_path=path))
    path.unlink()
    assert len({pickle.loads(stored).reset()[1]["seed"] for _ in range(3)}) == 3


def test_an_episode_starts_from_a_state_in_any_environment(tmp_path):
    state = BombermanState("modern", size=(11, 11), seed=5)
    for _ in range(30):
        state.step([state.bot_move("simple", seat) for seat in range(4)])
    expected = bomberman.planes(state, 0)
    assert np.array_equal(bomberman.gym_env().reset(options={"state": state})[0], expected)
    assert np.array_equal(bomberman.parallel_env().set_state(state)[0]["p1"], expected)
    batch = bomberman.vector_env(3, threads=2)
    assert (batch.reset(options={"state": state})[0] == expected).all()
    batch.reset(seed=0)
    assert (batch.set_state(2, state)[0] == expected).all(axis=(1, 2, 3)).tolist() == [0, 0, 1]
    batch.step([0, 0, 0])
    assert (batch.get_state(2).turn, batch.get_state(1).turn, state.turn) == (31, 1, 30)
    batch.save_replay(2, tmp_path / "a.jsonl")
    assert list(read_replay(tmp_path / "a.jsonl").states())[-1].key == batch.get_state(2).key

    position = U3tState()
    for _ in range(21):
        position.step(position.bot_move("random"))
    position = U3tState.from_text(position.text)
    env, cycle = u3t.gym_env(), u3t.env()
    assert np.array_equal(env.reset(seed=0, options={"state": position})[0], u3t.planes(position))
    cycle.reset(options={"state": position})
    assert np.array_equal(cycle.last()[0]["observation"], u3t.planes(position))
    env.step(position.legal_moves()[0])
    env.save_replay(tmp_path / "b.jsonl")
    replay = read_replay(tmp_path / "b.jsonl")
    assert [state.text for state in replay.states()][::2] == [position.text, env.get_state().text]
    assert replay.players == ("random", "agent")


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        (BombermanState("classic", size=(11, 11)), "other rules"),
        (BombermanState("modern", size=(13, 11)), "another size"),
        (BombermanState("modern", players=2, size=(11, 11)), "number of players"),
        (U3tState(), "expected a BombermanState"),
    ],
)
def test_a_state_that_does_not_fit_is_refused(state, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        bomberman.gym_env().reset(options={"state": state})


@pytest.mark.parametrize(("max_turns", "reason"), [(5, "max_turns"), (800, "interrupted")])
def test_an_episode_saves_as_a_replay_that_verifies(tmp_path, max_turns, reason):
    env = bomberman.gym_env(max_turns=max_turns)
    env.reset(seed=1)
    seed = env.reset()[1]["seed"]
    while not any(env.step(5)[2:4]):
        pass
    env.save_replay(path := tmp_path / "game.jsonl.gz")
    assert bomber("verify", path).returncode == 0
    replay = read_replay(path)
    assert (replay.seed, replay.result.reason) == (seed, reason)
    assert list(replay.states())[-1].rows == env.get_state().rows

    flags = {"rules": "modern", "size": (11, 11), "max_turns": 1, "replay": tmp_path / "b.jsonl"}
    run_match("bomberman", ["idle"] * 4, seed=seed, **flags)
    assert seed > 2**53
    assert next(read_replay(flags["replay"]).states()).key == next(replay.states()).key


def test_a_u3t_episode_lost_by_an_illegal_move_says_so_in_its_replay(tmp_path):
    batch = u3t.vector_env(1, opponent=None)
    batch.reset()
    for move in 40, 36, 80:
        batch.step([move])
    batch.save_replay(0, tmp_path / "game.jsonl", ["a", "b"])
    result = read_replay(tmp_path / "game.jsonl").result
    assert (result.winner, result.players[0].status, result.turns) == (2, "illegal", 3)


def test_search_is_a_stronger_opponent_than_random():
    def lost(opponent):
        batch = bomberman.vector_env(8, players=["agent", opponent], size=(7, 7), nodes=300)
        batch.reset(seed=0)
        return sum((batch.step(np.zeros(8, int))[1] < 0).sum() for _ in range(120))

    assert lost("search") >= 8 > lost("random")


def test_a_u3t_batch_against_search_plays_the_single_environments_games():
    batch = u3t.vector_env(2, opponent="search", nodes=100)
    singles = [u3t.gym_env(opponent="search", nodes=100) for _ in range(2)]
    seen, info = batch.reset(seed=0)
    theirs = [env.reset(seed=seed)[0] for seed, env in enumerate(singles)]
    for _ in range(6):
        assert np.array_equal(seen, theirs)
        moves = info["action_mask"].argmax(axis=1)
        seen, *_, info = batch.step(moves)
        theirs = [env.step(move)[0] for env, move in zip(singles, moves, strict=True)]


def test_search_digs_to_the_middle_in_an_environment_too(tmp_path):
    path = tmp_path / "rocks.map"
    path.write_text("\n".join(walled(*rocky_middle())))
    rules = replace(MODERN, close_start=40, close_interval=40)
    env = bomberman.gym_env(players=["search", "agent"], rules=rules, map_path=path, nodes=100)
    env.reset(seed=0)
    for _ in range(105):
        env.step(0)
    search = env.get_state().players[0]
    assert abs(search.x - 10) + abs(search.y - 10) <= 4


def test_a_seed_gives_one_game_against_search_however_often_it_is_played():
    env = bomberman.gym_env(players=["agent", "search"], size=(7, 7), nodes=300, max_turns=120)

    def play(seed):
        env.reset(seed=seed)
        keys = []
        while not any(env.step(env.get_state().bot_move("simple", 0))[2:4]):
            keys.append(env.get_state().key)
        return keys

    for seed in range(8):
        assert play(seed) == play(seed)


class Counting:
    moves = 0

    def __call__(self, seen):
        self.moves += 1
        return np.array(0)  # as a policy returns it


def test_a_copy_of_a_batch_has_its_own_opponent():
    opponent = Counting()
    batch = bomberman.vector_env(2, players=["agent", opponent])
    batch.reset(seed=0)
    deepcopy(batch).step([0, 0])
    batch.step([0, 0])
    assert opponent.moves == 2


def test_fog_and_a_mistyped_option_are_refused():
    rules = replace(MODERN, view_radius=1)
    state = BombermanState.from_map("#######\n#12...#\n#.....#\n#.....#\n#######", rules, players=2)
    env = bomberman.gym_env(players=["agent", "idle"], rules=rules, size=(7, 5))
    with pytest.raises(ValueError, match="a seat's view"):
        env.reset(options={"state": state.view(0)})
    with pytest.raises(ValueError, match="spelled 'state'"):
        env.reset(options={"State": state})


def test_no_action_is_dropped_after_an_opponent_has_failed():
    env = u3t.gym_env(opponent=lambda seen: 1 / 0)
    env.reset(seed=0)
    with pytest.raises(ZeroDivisionError):
        env.step(40)
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(36)


@pytest.mark.parametrize(
    "text",
    [
        "O..O.OX..XOOO...XO..OXXOO...XOXX.X....OXO..X...OOOXXX.X..XO.OXXXO.XX.X.OOOXXO..OX-",
        "XOOO..OXX.OX.O.XXOXXO.OOX..X.O.XO..X.O.XXXXO..OOX...OOOXOXXOXXXO.OXO......OXX....6",
    ],
)
def test_a_late_u3t_position_whose_moves_are_hard_to_order_is_saved(tmp_path, text):
    env = u3t.env()
    env.reset(options={"state": U3tState.from_text(text)})
    env.save_replay(tmp_path / "game.jsonl")
    [opening] = json.loads((tmp_path / "game.jsonl").read_text().split("\n")[0])["game"]["openings"]
    state = U3tState()
    for name in opening.split():
        state.step(9 * int(name[0]) + int(name[1]) - 10)
    assert state.text == text
