import pickle
import shlex
import signal
import subprocess
import sys
import time

import pytest
from msgspec.structs import replace

import bomber
from bomber import U3tState, analyse, read_replay, run_match
from harness import BOMBER


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_importing_bomber_loads_nothing_else():
    code = "import sys; old = set(sys.modules); import bomber; "
    code += "print(*{sys.modules[name].__name__ for name in set(sys.modules) - old})"
    assert python(code).stdout.split() == ["bomber"]


def test_every_public_name_loads_without_numpy():
    run = python("import sys; from bomber import *; print('numpy' in sys.modules, Move.UP.name)")
    assert run.stdout == "False UP\n"
    assert not hasattr(bomber, "Bomberman")


def test_a_missing_extra_names_the_command_that_adds_it():
    run = python("import sys; sys.modules['gymnasium'] = None; import bomber.envs")
    assert "needs gymnasium; run: " in run.stderr
    assert run.stderr.endswith("'bomber[envs]'\n")


def test_analysis_is_repeatable_and_gives_legal_lines():
    state = U3tState()
    state.step(40)
    analysis = analyse(state, nodes=5000, lines=3)
    assert analysis == analyse(state, nodes=5000, lines=3) == pickle.loads(pickle.dumps(analysis))
    some = analyse(state, depth=5, lines=9, moves=state.legal_moves()[:2])
    assert sorted(line.moves[0] for line in some.lines) == state.legal_moves()[:2]
    assert some.depth == 5
    assert len({line.moves[0] for line in analysis.lines}) == 3
    assert analysis.move == analysis.lines[0].moves[0]
    assert all(-1 < line.expected < 1 and not line.proved for line in analysis.lines)
    for move in analysis.lines[2].moves:
        state.step(move)


def test_ctrl_c_ends_an_analysis():
    run = python(
        "import bomber, os, signal, threading; analyse, state = bomber.analyse, bomber.U3tState()\n"
        "threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()\n"
        "analyse(state, move_ms=10**9)"
    )
    assert run.returncode == -signal.SIGINT


def test_a_u3t_replay_gives_the_games_states_and_analysis_proves_its_end(tmp_path):
    result = run_match("u3t", ["random", "search"], nodes=2000, replay=tmp_path / "game.jsonl")
    replay = read_replay(tmp_path / "game.jsonl")
    first, *_, before, last = states = list(replay.states())
    assert (replay.game, replay.players, replay.result) == ("u3t", ("random", "search"), result)
    assert (result.winner, last.result, len(states)) == (2, -1, result.turns + 1)
    assert first.text.count(".") == 81 - 4
    assert replay.actions[0] == [f"{replay.moves[0] // 9 + 1}{replay.moves[0] % 9 + 1}", None]
    best = analyse(before).lines[0]
    assert (best.proved, best.distance) == ("win", 1)
    with pytest.raises(ValueError, match="over"):
        analyse(last)


@pytest.mark.parametrize("on_map", [False, True])
def test_a_bomberman_replay_gives_the_games_states(tmp_path, on_map):
    (tmp_path / "room.map").write_text("#######\n#1.R.2#\n#.....#\n#3..B.#\n#######\n")
    board = {"map_path": tmp_path / "room.map"} if on_map else {"size": (9, 7)}
    rules, path = replace(bomber.MODERN, fuse=5), tmp_path / "game.jsonl.gz"
    bots = ["simple", "random", f"frames-full:{BOMBER} bot random"]
    result = run_match("bomberman", bots, seed=3, rules=rules, replay=path, move_ms=0, **board)
    *_, last = read_replay(path).states()
    assert (last.rules, last.size, last.turn) == (rules, (7, 5) if on_map else (9, 7), result.turns)
    assert last.result == tuple(player.rank for player in result.players)
    assert [player.status for player in result.players] == ["ok"] * 3


def test_an_engines_replay_has_actions_but_no_states(tmp_path):
    bots, path = [f"frames:{BOMBER} bot idle"] * 2, tmp_path / "game.jsonl"
    run_match(f"engine:{BOMBER} engine bomberman", bots, max_turns=2, move_ms=0, replay=path)
    replay = read_replay(path)
    assert (replay.game, [len(turn) for turn in replay.actions]) == ("engine", [2, 2])
    with pytest.raises(ValueError, match="engine"):
        replay.states()


def test_a_cut_replay_has_no_result_and_a_false_one_is_refused(tmp_path):
    path = tmp_path / "game.jsonl"
    run_match("u3t", ["random", "random"], replay=path)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:4]))
    assert (read_replay(path).result, len(read_replay(path).moves)) == (None, 3)
    path.write_text("".join(lines[:2] + lines[3:]))
    with pytest.raises(ValueError, match=r"game.jsonl:3: turn 2 differs"):
        read_replay(path)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: run_match("chess", ["random"] * 2), ValueError, "not bomberman, u3t"),
        (lambda: run_match("u3t", "random"), TypeError, "list of strings"),
        (lambda: run_match("u3t", ["random"]), ValueError, "takes 2 bots"),
        (lambda: run_match("u3t", ["random", "u3tp:no-such-bot"]), ValueError, "no such program"),
        (lambda: run_match("u3t", ["random"] * 2, size=(9, 9)), ValueError, "size: not a setting"),
        (lambda: run_match("u3t", ["random"] * 2, move_ms=-1), ValueError, "move_ms"),
        (
            lambda: run_match("u3t", ["random"] * 2, rules=bomber.MODERN),
            ValueError,
            "standard or codingame, not a Rules",
        ),
        (lambda: run_match("bomberman", ["idle"]), ValueError, "^Bomberman takes 2 to 4 bots"),
        (lambda: read_replay("absent.jsonl"), FileNotFoundError, "absent"),
        (lambda: read_replay(__file__), ValueError, "not a bomber replay"),
        (lambda: analyse("startpos"), TypeError, "U3tState"),
        (lambda: analyse(U3tState(), moves=[81]), ValueError, "0 to 80"),
        (lambda: analyse(U3tState(), lines=0), ValueError, "lines"),
    ],
)
def test_a_wrong_argument_raises_a_plain_error(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_functions_own_error_passes_through_even_if_the_host_could_have_had_it():
    with pytest.raises(FileNotFoundError, match=r"none\.npz"):
        run_match("u3t", [lambda seen: open("none.npz"), "random"])  # noqa: SIM115


def test_a_slow_function_does_not_lengthen_a_programs_clock(tmp_path):
    code = "import bomber, time; bomber.play_frames(lambda seen: time.sleep(0.15))"
    bots = [f"frames:{shlex.join([sys.executable, '-c', code])}", lambda seen: time.sleep(0.4)]
    assert run_match("bomberman", bots, size=(9, 9), move_ms=50, max_turns=4).players[0].missed >= 2
