import pickle
import random
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from msgspec.structs import replace
from pettingzoo.test import parallel_api_test, parallel_seed_test

from bomber import CLASSIC, MODERN, BombermanState, Move
from bomber.envs.bomberman import PLANES, gym_env, parallel_env, planes

RICH = replace(MODERN, kick=True, bomb_powerup_percent=30, kick_powerup_percent=30, close_start=30)
RULES = {
    "classic": CLASSIC,
    "rich": RICH,
    "teams": replace(RICH, teams=True),
    "fog": replace(RICH, view_radius=2),
    "classic fog": replace(CLASSIC, view_radius=3, close_start=300),
}
CORRIDOR = "#######\n#1.2.3#\n#.###.#\n#....4#\n#######\n"
QUICK = replace(MODERN, fuse=1, radius=2)


@pytest.fixture
def corridor(tmp_path):
    (tmp_path / "corridor.map").write_text(CORRIDOR)
    return tmp_path / "corridor.map"


def planes_from_facts(state, seat):
    """The planes as the manual words them, from the public facts of the seat's view."""
    view = state.view(seat)
    width, height = view.size
    drawn = {name: np.zeros((height, width), np.uint8) for name in PLANES}
    for x, y, turns, rock in view.flames:
        drawn["flame"][y, x], drawn["rock"][y, x] = turns, rock
    for x, y, turns, radius, _, sliding in view.bombs:
        if turns <= view.rules.fuse:
            drawn["fuse"][y, x], drawn["blast"][y, x] = turns, radius
            drawn["sliding"][y, x] = sliding
    rules, rings, closes = view.rules, 1, view.rules.close_start
    while 0 < closes <= view.turn:
        rings, closes = rings + 1, closes + rules.close_interval
    names = {"#": "wall", "R": "rock", "?": "fog"}
    names |= {"b": "more_bombs", "r": "more_radius", "k": "gives_kick"}
    for y, row in enumerate(view.rows):
        for x, cell in enumerate(row):
            ring = min(x, y, width - 1 - x, height - 1 - y)
            if cell in names:
                drawn[names[cell]][y, x] = 1
            drawn["wall"][y, x] |= ring < rings
            if ring == rings and 0 < closes - view.turn <= 255:
                drawn["closing"][y, x] = closes - view.turn
    for other, one in sorted(enumerate(view.players), key=lambda pair: pair[0] == seat):
        if one.alive and one.x >= 0:
            is_mate = rules.teams and other // 2 == seat // 2
            drawn["self" if other == seat else "mate" if is_mate else "rival"][one.y, one.x] = 1
            drawn["radius"][one.y, one.x], drawn["kick"][one.y, one.x] = one.radius, one.kick
            if other == seat:
                drawn["spare_bombs"][one.y, one.x] = one.max_bombs - one.bombs
                drawn["pending"][one.y, one.x] = one.pending
    return np.stack(list(drawn.values()))


def test_observations_show_what_each_seat_may_know_of_the_same_seeds_game():
    rng, used = random.Random(1), np.zeros(len(PLANES), bool)
    for rules in RULES.values():
        env = parallel_env(rules=rules, size=(9, 7), max_turns=60)
        for seed in range(12):
            state = BombermanState(rules, size=(9, 7), seed=seed)
            seen, _ = env.reset(seed=seed)
            while env.agents:
                moves = rng.choices(list(Move), [1, 3, 3, 3, 3, 0.5], k=4)
                seen, *_ = env.step(dict(zip(env.possible_agents, moves, strict=True)))
                state.step(moves)
                for agent, observation in seen.items():
                    seat = int(agent[1]) - 1
                    assert np.array_equal(observation, planes_from_facts(state, seat))
                    assert np.array_equal(observation, planes(state, seat))
                    assert observation in env.observation_space(agent)
                    used |= observation.any(axis=(1, 2))
    assert used.all(), dict(zip(PLANES, used, strict=True))


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_the_parallel_environment_passes_pettingzoos_tests(rules):
    with warnings.catch_warnings(action="error"):
        parallel_api_test(parallel_env(rules=rules))
        parallel_seed_test(lambda: parallel_env(rules=rules, players=["simple", "agent"] * 2))


def test_the_gymnasium_environment_passes_gymnasiums_checks():
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make("bomber/Bomberman-v0").unwrapped)


def play(env, *turns):
    env.reset(seed=0)
    for moves in turns:
        _, *outcome, _ = env.step(dict(zip(env.possible_agents, moves, strict=True)))
    return [list(part.values()) for part in outcome]


def test_an_agent_that_dies_loses_and_the_others_play_on(corridor):
    env = parallel_env(rules=QUICK, map_path=corridor)
    rewards, terminated, truncated = play(env, [5, 0, 0, 0], [0, 0, 0, 0])
    assert (rewards, terminated, any(truncated)) == ([-1, 0, 0, 0], [True, *[False] * 3], False)
    assert env.agents == ["p2", "p3", "p4"]


@pytest.mark.parametrize(("moves", "rewards"), [([5, 0], [-1, 1]), ([5, 5], [0, 0])])
def test_the_last_alive_wins_and_the_last_to_die_together_draw(corridor, moves, rewards):
    env = parallel_env(rules=QUICK, map_path=corridor, players=["agent"] * 2, max_turns=2)
    assert play(env, moves, [0, 0]) == [rewards, [True, True], [False, False]]


def test_a_dead_agent_shares_its_teams_result(corridor):
    env = parallel_env(rules=replace(QUICK, teams=True), map_path=corridor)
    assert play(env, [5, 0, 0, 0], [0] * 4)[:2] == [[0] * 4, [False] * 4]
    assert play(env, [5, 0, 0, 0], [0, 0, 5, 5], [0] * 4)[:2] == [[1, 1, -1, -1], [True] * 4]


def test_the_turn_limit_truncates_only_those_still_playing(corridor):
    env = parallel_env(rules=QUICK, map_path=corridor, max_turns=2)
    _, terminated, truncated = play(env, [5, 0, 0, 0], [0] * 4)
    assert (terminated, truncated) == ([True, False, False, False], [False, True, True, True])
    assert env.step({}) == ({}, {}, {}, {}, {})
    with pytest.raises(RuntimeError, match="reset"):
        env.step({"p2": 0})


@pytest.mark.parametrize(("rival", "reward"), [("idle", 0), ("random", 1), ("simple", -1)])
def test_standing_still_draws_with_idle_outlasts_random_and_loses_to_simple(rival, reward):
    env, rewards = gym_env(players=[rival, "agent"], max_turns=399), []
    for seed in range(20):
        env.reset(seed=seed)
        while not any((outcome := env.step(Move.STAY))[2:4]):
            pass
        rewards.append(outcome[1])
    assert rewards.count(reward) >= 16


def test_an_observation_is_not_changed_by_later_steps():
    env = gym_env()
    first, _ = env.reset(seed=1)
    kept = first.copy()
    assert not np.array_equal(env.step(Move.BOMB)[0], kept)
    assert np.array_equal(first, kept)


def test_pictures_show_the_board(corridor):
    text, image = (parallel_env(map_path=corridor, render_mode=m) for m in ("ansi", "rgb_array"))
    assert text.render() == CORRIDOR.strip()
    pixels = image.render()
    assert (pixels.shape, pixels.dtype) == ((5 * 16, 7 * 16, 3), np.uint8)
    assert len({tuple(colour) for colour in pixels[24, 8::16]}) == 5  # wall, ground, three players


def test_a_pickled_environment_keeps_its_options():
    env = pickle.loads(pickle.dumps(gym_env(size=(7, 9), players=["idle", "agent"])))
    assert env.reset(seed=0)[0].shape == (len(PLANES), 9, 7)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"players": ["agent", "genius"]}, ValueError, "agent, idle, random, simple"),
        ({"players": ["idle", "idle"]}, ValueError, "at least one"),
        ({"players": ["agent"]}, ValueError, "number of players"),
        ({"size": (3, 3)}, ValueError, "width must be from 5"),
        ({"rules": "newest"}, ValueError, "classic, modern"),
        ({"max_turns": 0}, ValueError, "max_turns"),
        ({"render_mode": "human"}, ValueError, "rgb_array"),
        ({"map_path": "absent.map"}, ValueError, "absent.map"),
        ({"turns": 5}, TypeError, "unexpected keyword argument 'turns'"),
    ],
)
def test_a_wrong_option_is_named(options, error, words):
    with pytest.raises(error, match=words):
        parallel_env(**options)


@pytest.mark.parametrize("actions", [{"p1": 6, "p2": 0}, {"p1": 0, "p2": -1}, {"p1": 0}])
def test_a_wrong_or_missing_action_is_refused(actions):
    env = parallel_env(players=["agent"] * 2)
    env.reset()
    with pytest.raises(ValueError, match="action"):
        env.step(actions)


@pytest.mark.parametrize(
    ("options", "said"), [({"players": 2}, "a list of agent"), ({"size": "11x11"}, "such as")]
)
def test_an_option_in_another_commands_form_is_told_its_own(options, said):
    with pytest.raises(ValueError, match=said):
        gym_env(**options)
