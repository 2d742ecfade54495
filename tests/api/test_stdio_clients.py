import json
import subprocess
import sys

import pytest

from harness import ENV, bomber

SETTINGS = "START player\n1\nSTOP player\nSTART settings\n{}\nSTOP settings\n"
SAMPLE = SETTINGS.format("NB_BOMBS 10\nBOMB_DURATION 6\nBOMB_RADIUS 5")
BOARD = "5 5\n#####\n#1__#\n#___#\n#__2#\n#####"


def dispatch(tmp_path, *lines):
    (tmp_path / "game.cfg").write_text("\n".join(lines))
    run = bomber("dispatch", tmp_path / "game.cfg", "--json", "--timeout-ms", 30000)
    result = json.loads(run.stdout)
    assert {(player["status"], player["missed"]) for player in result["players"]} == {("ok", 0)}
    return result


def run_function(wire, function, text):
    program = f"import bomber; bomber.play_{wire}(lambda seen: {function})"
    options = {"env": ENV, "capture_output": True, "text": True, "timeout": 100}
    return subprocess.run([sys.executable, "-c", program], input=text, **options)


@pytest.mark.parametrize("flags", ["", "--format full", "--format full --rules modern"])
def test_bomber_bot_beats_an_idle_bot_in_either_format(tmp_path, flags):
    engine = f"bomber engine bomberman --size 9x9 --seed 1 {flags}"
    result = dispatch(tmp_path, engine, "bomber bot idle", "bomber bot simple --seed 1")
    assert result["winner"] == 2


def test_bomber_bot_tells_u3t_from_the_settings(tmp_path):
    bots = "bomber bot random --seed 1", "bomber bot search --nodes 500 --move-ms 0"
    assert dispatch(tmp_path, "bomber engine u3t", *bots)["winner"] == 2


def test_a_bots_prints_stay_off_the_wire_and_a_numbered_turn_gets_a_numbered_action():
    turns = (
        f"START turn 7\n{BOARD}\nSTOP turn 7\nSTART turn\nWINNER 2\nSTOP turn\nSTART turn\nSTOP\n"
    )
    run = run_function("frames", "print(seen.others[1].x, end='') or 'down'", SAMPLE + turns)
    assert (run.returncode, run.stdout, run.stderr) == (
        0,
        "START action 7\nD\nSTOP action 7\n",
        "3",
    )


def test_the_end_of_the_input_ends_a_bot_quietly():
    run = bomber("bot", "simple", input=SAMPLE)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SETTINGS.format("LAPS 3"), "not the settings of a built-in game"),
        (SETTINGS.format("RULES standard") + "START turn\nSTOP turn\n", "not a u3t turn"),
        (SAMPLE + "START turn\nhello\nSTOP turn\n", "not a Bomberman turn"),
        (f"START turn\n{BOARD}\nSTOP turn\n", "expected `player`, `settings`, then `turn`"),
    ],
)
def test_frames_of_no_known_game_are_one_line(text, cause):
    run = bomber("bot", "random", input=text)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert cause in run.stderr


def test_a_function_is_a_u3tp_engine():
    script = [
        ("u3tp", "u3tpok"),
        ("setconstraint -time move 250ms\nmove 55\ngo", "bestmove 51"),
        ("move 11\nnonsense\ngo", "bestmove 51"),
        ("u3tp-simple", "u3tp-simpleok"),
        ("position startpos moves 55 59\ngo\nquit\ngo", "91 0"),
    ]
    text = "".join(f"{command}\n" for command, _ in script)
    run = run_function("u3tp", "print(seen.move_ms) or seen.model().legal_moves()[0]", text)
    assert run.stdout.splitlines() == [reply for _, reply in script]
    assert run.stderr.count("250\n") == 3
    assert "unknown command 'nonsense'" in run.stderr


def test_an_illegal_u3t_move_is_the_bots_own_error():
    run = run_function("u3tp", "'11'", "move 55\ngo\n")
    assert (run.returncode, run.stdout) == (1, "")
    assert "the bot returned '11'; the legal moves are '51', '52'" in run.stderr
