"""What the hosting commands draw on a terminal, and that NO_COLOR or a pipe makes it plain."""

import os
import pty
import termios
from contextlib import suppress

import pytest

from harness import ENV, bomber, start_bomber

IDLE_GAME = "serve-tcp", "--players", "idle,idle", "--games", 1, "--max-turns", 3, "--turn-ms", 50
COLOURED = {name: value for name, value in ENV.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
NO_COLOR = COLOURED | {"NO_COLOR": "1"}


def on_terminal(*arguments, env, keys=None):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (40, 120))
    shown = b""
    with start_bomber(*arguments, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        os.close(theirs)
        with suppress(OSError):
            while data := os.read(ours, 1 << 16):
                shown += data
                if keys and b"q: quit" in shown:
                    os.write(ours, keys)
                    keys = None
    os.close(ours)
    assert process.returncode == 0
    return shown.decode()


@pytest.fixture
def league(tmp_path):
    entrants = (f'[[entrants]]\nbot = "random"\nname = "{name * 90}"' for name in "ab")
    (tmp_path / "t.toml").write_text("\n".join(['game = "u3t"', *entrants]))
    return "tournament", tmp_path / "t.toml", "--workers", 1


def test_a_terminal_shows_a_live_board_in_colour():
    shown = on_terminal(*IDLE_GAME, env=COLOURED)
    for text in "turn 1", "turn 3", "\x1b[36m\x1b[7mp1", "\r\x1b[23A", "a draw after 3 turns":
        assert text in shown


def test_no_color_gives_no_board_unless_asked_and_then_a_plain_one():
    assert on_terminal(*IDLE_GAME, "--seed", 1, env=NO_COLOR) == (
        "table 1, seed 1: a draw after 3 turns (max_turns)\r\n"
    )
    shown = on_terminal(*IDLE_GAME, "--board", env=NO_COLOR)
    for text in "turn 1", "turn 3", "██p1", "a draw after 3 turns":
        assert text in shown
    assert "\x1b" not in shown


def test_a_board_in_a_pipe_is_plain():
    done = bomber(*IDLE_GAME, "--size", "9x7", "--board", env=COLOURED)
    assert "██p1" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize("env", [NO_COLOR, COLOURED | {"TERM": "dumb"}], ids=["NO_COLOR", "dumb"])
def test_progress_and_tables_are_plain_and_whole_on_a_plain_terminal(league, env):
    progress, wipe, tables = on_terminal(*league, env=env).partition(" \r")
    assert progress.startswith("\rgames 1/2  most points: ")
    assert wipe
    assert tables.count("a" * 90) == 3
    assert "\x1b" not in progress + tables


def test_tables_in_a_pipe_are_plain(league):
    done = bomber(*league, env=COLOURED)
    assert "Points" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize("game", ["u3t", "bomberman"])
def test_no_color_takes_the_colours_out_of_a_game_in_the_terminal(game):
    command = "play", game, "--terminal"
    assert "\x1b[0m" in on_terminal(*command, env=COLOURED, keys=b"q")
    assert "\x1b[0m" not in on_terminal(*command, env=NO_COLOR, keys=b"q")


def test_a_name_that_the_output_cannot_encode_is_spelled_out():
    env = ENV | {"PYTHONIOENCODING": "latin-1"}
    flags = "--name", "日", "--games", 2, "--workers", 1
    done = bomber("match", "u3t", "random", "random", *flags, env=env)
    assert (done.returncode, "\\u65e5" in done.stdout) == (0, True)
