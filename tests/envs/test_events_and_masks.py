"""Events and masks, against what a second game shows."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest
from bomberman_play import stage
from msgspec.structs import replace

from bomber import CLASSIC, MODERN, BombermanObservation, BombermanState, Move
from bomber._core import Bomberman, BombermanBomb, bomberman_mask
from bomber.envs import bomberman
from bomber.games.bomberman.state import core_game

RULES = {
    "classic": replace(CLASSIC, bomb_powerup_percent=40),
    "modern": replace(MODERN, bomb_limit=0, radius_limit=0, kick_powerup_percent=0),
    "teams": replace(MODERN, teams=True, kick=True, view_radius=2, close_start=60),
}
STEPS = {Move.UP: (0, -1), Move.DOWN: (0, 1), Move.LEFT: (-1, 0), Move.RIGHT: (1, 0)}


def episodes(rules, masks, count=25):
    """Each turn's state before, moves, state after, mask before and events, of safe random play."""
    env = bomberman.parallel_env(rules=rules, size=(9, 9), events=True, masks=masks)
    for seed in range(count):
        rng, (_, infos) = random.Random(seed), env.reset(seed=seed)
        while env.agents:
            before, masks_before = env.get_state(), {a: infos[a]["action_mask"] for a in env.agents}
            moves = [0] * 4
            for agent in env.agents:
                safe = bomberman.action_mask(before, seat := int(agent[1]) - 1, "safe")
                moves[seat] = rng.choice(np.flatnonzero(safe) if rng.random() < 0.9 else range(6))
            *_, infos = env.step({agent: moves[int(agent[1]) - 1] for agent in env.agents})
            for agent, info in infos.items():
                events = dict(zip(bomberman.EVENTS, info["events"].tolist(), strict=True))
                yield int(agent[1]) - 1, before, moves, env.get_state(), masks_before[agent], events


@pytest.mark.parametrize("name", RULES)
def test_events_agree_with_the_states_before_and_after(name):
    totals = Counter()
    for seat, before, moves, after, mask, events in episodes(RULES[name], "legal"):
        totals.update(events)
        was, now = before.players[seat], after.players[seat]
        assert events["deaths"] == (was.alive and not now.alive)
        assert events["own_bomb_deaths"] == events[f"killed_by_p{seat + 1}"]
        if not after.flames and not before.flames and name == "modern":
            assert events["bombs"] == now.bombs - was.bombs
        if name != "teams":
            assert events["power_ups"] == now.max_bombs + now.radius - was.max_bombs - was.radius
        if name == "modern" and now.alive and moves[seat] in STEPS:
            assert events["blocked"] == ((now.x, now.y) == (was.x, was.y))
        # What the mask forbids is blocked, unless a flame, a bomb or a rival changed the way.
        if now.alive and not mask[moves[seat]] and not before.bombs and not before.flames:
            assert events["blocked"]
    assert all(totals[each] for each in ("rocks", "power_ups", "blocked", "own_bomb_deaths"))
    assert totals["kills"] > 0


def test_a_mates_death_is_no_kill(tmp_path):
    (path := tmp_path / "map.txt").write_text("#######\n#312..#\n#.....#\n#....4#\n#######")
    env = bomberman.parallel_env(
        rules=replace(MODERN, teams=True, fuse=1), map_path=path, events=True
    )
    env.reset()
    for move in Move.BOMB, Move.DOWN:
        *_, infos = env.step(dict.fromkeys(env.agents, 0) | {"p1": move})
    told = {
        agent: {name for name, count in zip(bomberman.EVENTS, info["events"], strict=True) if count}
        for agent, info in infos.items()
    }
    assert told == {
        "p1": {"kills", "mate_kills", "deaths", "own_bomb_deaths", "killed_by_p1"},
        "p2": {"deaths", "killed_by_p1"},
        "p3": {"deaths", "killed_by_p1"},
        "p4": set(),
    }


def test_each_rock_and_each_kill_is_counted_once():
    batch = bomberman.vector_env(60, players=["agent"] * 4, events=True, masks="safe", max_turns=99)
    (seen, info), rng = batch.reset(seed=0), np.random.default_rng(0)
    going, rocks = np.ones(60, bool), 0
    for _ in range(99):
        intact = (seen[:, 0, 1] > seen[:, 0, 6]).sum(axis=(1, 2))
        actions = (rng.random((60, 4, 6)) + 0.9 * info["action_mask"]).argmax(axis=2)
        seen, _, terminated, _, info = batch.step(actions)
        events = dict(zip(bomberman.EVENTS, info["events"][going].T, strict=True))  # agent, game
        lost = (intact - (seen[:, 0, 1] > seen[:, 0, 6]).sum(axis=(1, 2)))[going]
        # Two owners who hit one rock at once both count it.
        assert (events["rocks"].max(axis=0) <= lost).all()
        assert (events["rocks"].sum(axis=0) >= lost).all()
        for seat in range(4):
            victims = events[f"killed_by_p{seat + 1}"].sum(axis=0)
            assert (victims == events["kills"][seat] + events["own_bomb_deaths"][seat]).all()
        going, rocks = going & ~terminated, rocks + lost.sum()
    assert rocks > 300


def test_the_legal_mask_is_the_states_legal_moves_and_a_bot_can_make_both_masks():
    for masks in "legal", "safe":
        for seat, before, _, _, mask, _ in episodes(RULES["modern"], masks, 4):
            assert mask.tolist() == bomberman.action_mask(before.view(seat), seat, masks).tolist()
            allowed, legal = set(np.flatnonzero(mask)), set(before.legal_moves(seat))
            assert allowed == legal if masks == "legal" else allowed <= legal


def test_a_delayed_move_is_judged_from_where_the_pending_one_leads():
    state = BombermanState.from_map("#####\n#1.2#\n##.##\n#...#\n#####", players=2)
    state.step([Move.RIGHT, Move.STAY])
    assert bomberman.action_mask(state, 0).tolist() == [1, 0, 1, 1, 1, 1]


@pytest.mark.parametrize("rules", ["classic", replace(MODERN, close_start=0)])
def test_who_keeps_to_the_safe_mask_hardly_ever_dies_alone(rules):
    batch = bomberman.vector_env(
        30, players=["agent", "idle"], rules=rules, events=True, masks="safe"
    )
    (_, info), rng, totals = batch.reset(seed=0), np.random.default_rng(0), 0
    for _ in range(200):
        *_, info = batch.step((rng.random((30, 6)) + info["action_mask"]).argmax(axis=1))
        totals += info["events"].sum(axis=0)
    counts = dict(zip(bomberman.EVENTS, totals, strict=True))
    assert counts["bombs"] > 300
    assert counts["deaths"] <= (rules == "classic")  # a hidden power-up can spoil a way out


def test_owner_planes_follow_the_usual_ones_and_the_whole_state_hides_nothing():
    rules = replace(MODERN, teams=True, view_radius=20)
    options = {"rules": replace(rules, view_radius=0), "owners": True}
    env = bomberman.parallel_env(**options)
    env.reset(seed=1)
    seen, *_ = env.step(dict.fromkeys(env.agents, Move.BOMB))
    assert np.array_equal(seen["p1"][:18], bomberman.planes(env.get_state(), 0))
    assert seen["p1"][18:].sum(axis=(1, 2)).tolist() == [1, 1, 2]
    assert seen["p1"][18, 1, 1] == seen["p2"][19, 1, 1] == seen["p3"][20, 1, 1] == 1
    whole = dict(zip(bomberman.STATE_PLANES, env.state(), strict=True))
    assert env.state() in env.state_space
    assert (whole["owner"][9, 9], whole["p2"][9, 9]) == (2, 1)
    hidden = sum(map(env.get_state().to_map().count, "BXK"))
    assert np.count_nonzero(whole["hidden"]) == hidden > 0
    fogged = bomberman.parallel_env(rules=rules, owners=True)
    fogged.reset(seed=1)
    seen, *_ = fogged.step(dict.fromkeys(fogged.agents, Move.BOMB))
    assert seen["p1"][18:].sum(axis=(1, 2)).tolist() == [1, 0, 0]


@pytest.mark.parametrize("first", [Move.BOMB, Move.STAY])
def test_a_wall_that_has_closed_over_a_blast_is_no_way_out(first):
    rows = "#......2#", "#.R.....#", "#..R....#", "#.R.....#", "#1......#", *["#.......#"] * 2
    board = "\n".join(["#" * 9, *rows, "#" * 9])
    state = BombermanState.from_map(board, replace(MODERN, close_start=9), players=2)
    for moves in [(first, 2), (1, 2), (1, 3), (4, 3), *[(0, 0)] * 5]:
        state.step(moves)
    assert bomberman.action_mask(state, 0, "safe").tolist() == [1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(("cell", "may_stay"), [(".", True), ("b", False)])
def test_the_safe_mask_knows_that_a_power_up_stops_a_kicked_bomb(cell, may_stay):
    start = stage(MODERN, f"1...{cell}..#2", "#.#######", "#.#######")
    bomb = BombermanBomb(3, 1, 2, 4, None, Move.RIGHT)
    game = Bomberman.from_facts(MODERN, 0, start.rows(), map(start.player, (0, 1)), [bomb])
    mask = bomberman_mask(game, 0, True)
    assert (mask[Move.STAY], mask[Move.RIGHT]) == (may_stay, True)
    for _ in range(2):
        game.step([Move.STAY, Move.STAY])
    assert game.alive(0) == may_stay


def test_a_bot_gets_the_environments_safe_mask_while_the_walls_close():
    rules, rng = replace(MODERN, close_start=12, close_interval=4), np.random.default_rng(0)
    env, masks = bomberman.parallel_env(rules=rules, masks="safe"), 0
    for seed in range(30):
        _, infos = env.reset(seed=seed)
        while env.agents:
            state = env.get_state()
            for agent in env.agents:
                seat = int(agent[1]) - 1
                model = BombermanObservation(core_game(state).view(seat), seat).model()
                rebuilt = pickle.loads(pickle.dumps(model))
                mask = bomberman.action_mask(rebuilt, seat, "safe")
                assert mask.tolist() == infos[agent]["action_mask"].tolist()
                assert rebuilt.key == model.key
                masks += 1
            moves = {
                name: (rng.random(6) + infos[name]["action_mask"]).argmax() for name in env.agents
            }
            *_, infos = env.step(moves)
    assert masks > 1000
