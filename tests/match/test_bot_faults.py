"""Whatever seat 1 does, it gets the right status and seat 2 plays on undisturbed."""

import sys

import pytest

from harness import IS_WINDOWS, is_wine, unix_only
from programs import ANSWERS, GOOD, Game, write_config

SILENCE = ["NOACTION"] * 3
# On Windows, ctypes would catch the fault on its own thread.
SEGFAULT = (
    "import ctypes; ctypes.windll.kernel32.CreateThread(0, 0, 8, 0, 0, 0); time.sleep(99)"
    if IS_WINDOWS
    else "os.kill(os.getpid(), signal.SIGSEGV)"
)
BRISK = ("--timeout-ms", 1000, "--startup-ms", 2500)


def against_a_good_bot(folder, code, *flags, **options):
    game = Game(folder, code, GOOD, flags=flags, **options)
    assert (game.statuses[1], game.player(2)["missed"]) == ("ok", 0)
    assert game.heard(2)[:3] == ANSWERS
    return game


def on_turn_two(code):
    return f"for turn in turns():\n if turn == 2: {code}\n send('action', f'a{{turn}}')"


@pytest.mark.parametrize(
    ("code", "status", "cause"),
    [
        ("1 / 0", "crashed", "exited with code 1"),
        ("sys.exit()", "crashed", "exited with code 0"),
        (SEGFAULT, "crashed", "(access violation)" if IS_WINDOWS else "signal 11 (SIGSEGV)"),
        pytest.param("os.kill(0, signal.SIGKILL)", "crashed", "SIGKILL", marks=unix_only),
        ("print('START action', flush=True); sys.exit(3)", "crashed", "exited with code 3"),
        pytest.param(
            "os.close(1); time.sleep(99)",
            "crashed",
            "closed its stdout",
            marks=pytest.mark.skipif(is_wine(), reason="wine's console host holds the pipe too"),
        ),
        ("send('move', 'x')", "protocol", "'START move'"),
        ("print('START action\\nx\\nSTOP turn', flush=True)", "protocol", "'STOP turn'"),
        ("send('action', 'x', 'STOP action 2 1', 'START action 2 2', 'y')", "protocol", "STOP"),
        ("send('action', 'x', '  START turn')", "protocol", "START"),
        ("send('action', 'x\\rSTOP action 2 1')", "protocol", "inside its action"),
        ("send('action', 'x\\u2028STOP action 2 1')", "protocol", "inside its action"),
        ("os.write(1, b'START action\\n\\xff\\nSTOP action\\n')", "protocol", "not UTF-8"),
        ("[os.write(1, b'x' * 65536) for _ in range(9999)]", "protocol", "16 MiB"),
        ("[os.write(1, b'noise\\n' * 9999) for _ in range(9999)]", "protocol", "16 MiB"),
    ],
)
def test_a_fault_in_mid_game_puts_the_bot_out_and_names_the_cause(tmp_path, code, status, cause):
    game = against_a_good_bot(tmp_path, on_turn_two(code))
    assert game.statuses[0] == status
    assert game.heard(1) == ["a1", "NOACTION", "NOACTION"]
    assert cause in game.player(1)["fault"]
    assert cause in game.log
    assert len(game.log) < 1_000_000


def test_a_crash_is_reported_with_the_last_lines_even_past_the_log_cap(tmp_path):
    code = "sys.stderr.write('chatter\\n' * 9999); raise ValueError('the last word')"
    game = against_a_good_bot(tmp_path, code, "--log-kb", 1)
    assert game.statuses[0] == "crashed"
    assert "  | ValueError: the last word" in game.log
    assert game.log.count("chatter") < 200


@unix_only
@pytest.mark.parametrize("script", ["#!/no/such/interpreter\n", "#!/bin/sh\nno-such-program\n"])
def test_a_bot_that_never_starts_is_not_started_and_the_game_goes_on(tmp_path, script):
    config = write_config(tmp_path, GOOD)
    (tmp_path / "broken").write_text(script)
    (tmp_path / "broken").chmod(0o755)
    config.write_text(config.read_text() + "./broken\npython3 absent.py\n")
    game = Game(tmp_path, config=config)
    assert game.statuses == ["ok", "not_started", "not_started"]
    assert (game.heard(1), game.heard(2)) == (ANSWERS, SILENCE)


def test_a_slow_start_is_not_a_missed_move(tmp_path):
    game = against_a_good_bot(tmp_path, f"time.sleep(1.5)\n{GOOD}", "--timeout-ms", 1000)
    assert (game.heard(1), game.player(1)["missed"]) == (ANSWERS, 0)


def test_a_bot_that_never_answers_strikes_out_and_is_told_to_flush(tmp_path):
    game = against_a_good_bot(tmp_path, "sys.stdin.read()", *BRISK, "--strikes", 2)
    assert (game.statuses[0], game.player(1)["missed"], game.heard(1)) == ("timeout", 2, SILENCE)
    assert "flush" in game.log


def test_late_reply_is_never_used_for_the_next_turn(tmp_path):
    code = """
    for turn in turns():
        if turn == 3:
            send('action', 'late')
        if turn != 2:
            send('action', f'a{turn}')
    """
    game = against_a_good_bot(tmp_path, code, "--timeout-ms", 1000)
    assert game.heard(1) == ["a1", "NOACTION", "a3"]
    assert (game.statuses[0], game.player(1)["missed"]) == ("ok", 1)


def test_a_second_answer_is_never_used(tmp_path):
    code = "for turn in turns(): os.write(1, b'START action\\na\\nSTOP action\\n' * 2)"
    game = against_a_good_bot(tmp_path, code)
    assert (game.statuses[0], game.heard(1)) == ("protocol", ["a", "NOACTION", "NOACTION"])


def test_a_bot_that_never_reads_cannot_block_the_host(tmp_path):
    engine = """
    plain = send
    def send(label, *lines): plain(label, *lines, *['x' * 999] * 600)
    referee()
    """
    game = against_a_good_bot(tmp_path, "time.sleep(99)", *BRISK, "--frame-mb", 1, engine=engine)
    assert (game.statuses[0], game.heard(1)) == ("protocol", SILENCE)
    assert "does not read its input" in game.log


def test_a_stderr_flood_is_capped_and_never_blocks_the_bot(tmp_path):
    code = on_turn_two("[os.write(2, b'\\xff noise\\n' * 9999) for _ in range(99)]")
    game = against_a_good_bot(tmp_path, code, "--log-kb", 4)
    assert (game.statuses[0], game.heard(1)) == ("ok", ANSWERS)
    assert game.log.count("noise") < 600
    assert "--log-kb" in game.log


def test_debug_prints_and_stderr_are_shown_under_the_seat_and_cost_nothing(tmp_path):
    code = on_turn_two("print('thinking \\x1b[2J'); print('aside', file=sys.stderr)")
    game = against_a_good_bot(tmp_path, code)
    assert (game.statuses[0], game.heard(1)) == ("ok", ANSWERS)
    said = [line for line in game.log.splitlines() if line.startswith("[seat 1 ")]
    assert sorted(line.partition("] ")[2] for line in said) == ["aside", "thinking \\x1b[2J"]


def test_python_bots_need_not_flush(tmp_path):
    code = "for turn in turns(): print(f'START action\\na{turn}\\nSTOP action')"
    assert against_a_good_bot(tmp_path, code).heard(1) == ANSWERS


def test_a_total_clock_runs_out_for_the_slow_bot_alone(tmp_path):
    code = "for turn in turns(): time.sleep(1.5 * (turn > 1)); send('action', f'a{turn}')"
    game = against_a_good_bot(tmp_path, code, "--total-ms", 2500)
    assert (game.statuses[0], game.heard(1)) == ("timeout", ["a1", "a2", "NOACTION"])
    game = against_a_good_bot(tmp_path, code, "--total-ms", 2500, "--increment-ms", 5000)
    assert game.heard(1) == ANSWERS


@pytest.mark.skipif(sys.platform == "darwin" or is_wine(), reason="this system ignores the limit")
def test_the_memory_limit_stops_a_greedy_bot(tmp_path):
    code = on_turn_two("hoard = bytes(300 << 20)")
    assert against_a_good_bot(tmp_path, code).statuses[0] == "ok"
    game = against_a_good_bot(tmp_path, code, "--memory-mb", 100)
    assert game.statuses[0] == "crashed"
    assert "MemoryError" in game.log


@unix_only
def test_a_bot_that_stops_its_guard_is_still_ended(tmp_path):
    code = f"os.kill(os.getppid(), signal.SIGSTOP)\n{GOOD}\ntime.sleep(99)"
    assert against_a_good_bot(tmp_path, code).statuses[0] == "ok"
