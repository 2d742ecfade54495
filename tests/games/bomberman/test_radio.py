"""Team radio, on every wire."""

import pickle
import sys

import pytest
from msgspec.structs import replace

from bomber import MODERN, BombermanState, Move, Rules, read_replay, run_match
from bomber.games.bomberman.frames import full_settings
from bomber.games.bomberman.state import core_game

RADIO = replace(MODERN, teams=True, radio=True)
# It says the turn, and what it heard of its mate's.
ECHO = """
import sys, bomber
def bot(seen): return "stay", seen.turn + 1, seen.radio[0]
bomber.play_tcp(bot, sys.argv[1]) if sys.argv[1:] else bomber.play_frames(bot)
"""


def echo(seen):
    return "stay", seen.turn + 1, seen.radio[0]


def test_only_the_mate_hears_and_only_for_a_turn():
    state = BombermanState(RADIO, size=(7, 7))
    state.step([(Move.DOWN, 3, 8), 0, (0, 1, 2), 0])
    assert [state.view(1).radio(seat) for seat in range(4)] == [(3, 8), (0, 0), (0, 0), (0, 0)]
    assert pickle.loads(pickle.dumps(state.view(3))).radio(2) == (1, 2)
    state.step([0] * 4)
    assert state.radio(0) == (0, 0)
    with pytest.raises(ValueError, match="a word must be from 0 to 8"):
        state.step([(0, 9, 0), 0, 0, 0])


def test_it_needs_teams_and_is_never_mentioned_when_off():
    with pytest.raises(ValueError, match="teams"):
        Rules(radio=True)
    assert b"RADIO" not in full_settings(core_game(BombermanState("modern")))


def test_words_cross_full_frames_tcp_and_functions_and_stay_in_the_replay(tmp_path):
    (bot := tmp_path / "bot.py").write_text(ECHO)
    command = f"'{sys.executable}' '{bot}'"
    bots = [f"frames-full:{command}", f"tcp:{command} {{host}}:{{port}}", echo, "idle"]
    path = tmp_path / "game.jsonl"
    run_match("bomberman", bots, rules=RADIO, size=(7, 7), max_turns=3, move_ms=0, replay=path)
    replay = read_replay(path)
    assert replay.moves[-1] == [(0, 3, 2), (0, 3, 2), (0, 3, 0), (0, 0, 0)]
    assert list(replay.states())[-1].radio(1) == (3, 2)


def test_the_environments_carry_it(tmp_path):
    envs = pytest.importorskip("bomber.envs")
    env = envs.bomberman.parallel_env(rules=RADIO, players=["agent", "agent", "agent", echo])
    env.reset(seed=0)
    seen, *_ = env.step({"p1": (2, 4, 5), "p2": 0, "p3": [0, 7, 7]})
    heard = {agent: planes[18:, 0, 0].tolist() for agent, planes in seen.items()}
    assert heard == {"p1": [0, 0], "p2": [4, 5], "p3": [1, 0]}
    env.save_replay(tmp_path / "game.jsonl")
    assert read_replay(tmp_path / "game.jsonl").actions == [
        ["down 4 5", None, "stay 7 7", "stay 1 0"]
    ]
