import json
import shlex
import sys
import textwrap

import pytest

from harness import bomber
from programs import GOOD, program

PYTHON = shlex.join([sys.executable, "-S"])
PATIENT = ("--startup-ms", 60_000)
HASTY = ("--startup-ms", 300)  # for a bot that never answers, however long it is given

FRAMES = """
import os, sys, time
def answer(move): os.write(1, b"START action\\n%b\\nSTOP action\\n" % move)
turn, legal = 0, None
for line in sys.stdin:
    if line.startswith("WINNER"): break
    if line.startswith("LEGAL"): legal = line.split()[1].encode()
    if line.startswith("STOP turn"):
        turn += 1
        {}
"""
U3TP = """
import os, sys, time
for line in sys.stdin:
    if line == "u3tp\\n": os.write(1, b"u3tpok\\n")
    if line == "go\\n": {}
"""
TCP = """
import socket, sys
server = socket.create_connection((sys.argv[1], int(sys.argv[2])))
for line in server.makefile():
    {}
"""
CODINGAME = """
while True:
    input()
    print([input() for _ in range(int(input()))][0], flush=True)
"""
NUMBERED = """
import sys
for line in sys.stdin:
    words = line.split()
    if words[:2] == ["STOP", "turn"]:
        print(f"START action {words[2]}\\nU\\nSTOP action {words[2]}", flush=True)
"""
SILENT = "import sys; sys.stdin.read()"


@pytest.fixture
def check(tmp_path):
    def run(game, protocol, source, *options):
        (tmp_path / "bot.py").write_text(textwrap.dedent(source))
        bot = f"{protocol}:{PYTHON} bot.py" + " {host} {port}" * (protocol == "tcp")
        done = bomber("check", game, bot, "--json", *PATIENT, *options, cwd=tmp_path)
        assert not done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == (0 if report["passed"] else 1)
        assert report["passed"] == (not report["problems"])
        return report

    return run


def frames(statement):
    return FRAMES.format(statement)


def on_update(statement):
    return TCP.format(f"if line.strip(): {statement}")


@pytest.mark.parametrize(
    ("game", "protocol", "source"),
    [
        ("bomberman", "frames", frames("print('thinking'); answer(b'U')")),
        ("bomberman", "frames-full", frames("answer(b'')")),
        ("bomberman", "tcp", on_update("server.send(b'up\\r\\n')")),
        ("u3t", "frames", frames("answer(legal)")),
        ("u3t", "codingame", CODINGAME),
        ("engine:bomber engine u3t", "frames", frames("answer(legal)")),
    ],
    ids=["frames", "frames-full", "tcp", "u3t-frames", "codingame", "engine"],
)
def test_a_sound_bot_passes(check, game, protocol, source):
    report = check(game, protocol, source, "--move-ms", 10_000)
    assert report["problems"] == []
    assert report["answers"] > 0


FAULTS = {
    "crash": ("frames", frames("answer(b'U') if turn < 3 else 1 / 0"), "ZeroDivisionError"),
    "exits_early": ("frames", frames("answer(b'U'); break"), "in a loop"),
    "protocol": ("frames", frames("print('START move\\nU\\nSTOP move')"), "'START move'"),
    "two_answers": ("frames", frames("answer(b'U\\nSTOP action\\nSTART action\\nU')"), "once"),
    "letter_case": ("frames", frames("answer(b'u')"), "send 'U'"),
    "invalid_move": ("frames-full", frames("answer(b'north')"), "'north'"),
    "slow": ("frames", frames("answer(b'U') if turn < 2 else time.sleep(99)"), "answer 2 "),
    "numbered_turns": ("frames", NUMBERED, "--numbered-turns"),
    "letter_case/tcp": ("tcp", on_update("server.send(b'UP\\n')"), "send 'up'"),
    "invalid_move/tcp": ("tcp", on_update("server.send(b'U\\n')"), "up, down"),
    "two_answers/tcp": ("tcp", on_update("server.send(b'up\\n' * 3)"), "not an update"),
    "silent/tcp": ("tcp", on_update("server.send(b'up')"), "newline"),
    "hangs_up/tcp": ("tcp", on_update("server.send(b'up\\n'); break"), "until the server"),
    "never_connects/tcp": ("tcp", "raise ConnectionRefusedError", "ConnectionRefusedError"),
    "illegal_move/u3t": ("u3tp", U3TP.format("print('bestmove 55')"), "legal moves were"),
    "illegal_move/u3t/form": ("frames", frames("answer(b'4 4')"), "two digits"),
    "illegal_move/u3t/empty": ("frames", frames("answer(b'')"), "played ''"),
    "crash/import": ("frames", "import bomber", "a Python that has bomber installed"),
    "two_answers/u3t": ("u3tp", U3TP.format("os.write(1, b'bestmove 55\\n' * 2)"), "once"),
    "protocol/u3t": ("codingame", "input(); print('centre'); input()", "row column"),
    "no_newline/u3t": ("u3tp", U3TP.format("os.write(1, b'bestmove 55')"), "'bestmove 55'"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_with_its_fix(check, name):
    protocol, source, said = FAULTS[name]
    [problem] = check("u3t" if "/u3t" in name else "bomberman", protocol, source)["problems"]
    assert problem["code"] == name.partition("/")[0]
    assert said in " ".join([problem["what"], problem["fix"], *problem["lines"]])


@pytest.mark.parametrize(
    ("game", "protocol", "code", "said"),
    [
        ("bomberman", "frames-full", "silent", "Flush"),
        ("u3t", "u3tp", "no_handshake", "Flush"),
        ("bomberman", "tcp", "never_connects", "{port}"),
    ],
)
def test_a_bot_that_never_answers_is_given_up_on(check, game, protocol, code, said):
    [problem] = check(game, protocol, SILENT, *HASTY)["problems"]
    assert problem["code"] == code
    assert said in problem["fix"]


@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("no_stop", b"START action\nU\n"),
        ("no_newline", b"START action\nU\nSTOP action"),
        ("wrong_format", b"start action\nU\nstop action\n"),
    ],
)
def test_half_an_answer_is_told_from_silence(check, code, written):
    source = frames(f"answer(b'U') if turn < 2 else os.write(1, {written})")
    [problem] = check("bomberman", "frames", source)["problems"]
    assert problem["code"] == code


def test_a_missing_flush_is_found_though_matches_run_python_unbuffered(check):
    source = frames("print('START action\\nU\\nSTOP action')")
    [problem] = check("bomberman", "frames", source, "--startup-ms", 3000)["problems"]
    assert problem["code"] == "no_flush"


def test_a_bot_of_another_protocol_is_told_how_to_name_itself(check):
    [problem] = check("u3t", "u3tp", CODINGAME, "--startup-ms", 3000)["problems"]
    assert problem["code"] == "other_protocol"
    assert "'codingame:" in problem["fix"]


def test_a_bot_that_needs_the_full_format_is_told_so(check):
    source = "import sys\nfor _ in range(5): line = input()\nassert line == 'FORMAT full'\n"
    [problem] = check("bomberman", "frames", source + frames("answer(b'U')"))["problems"]
    assert "'frames-full:" in problem["fix"]


def test_a_bot_that_does_not_exit_passes_with_a_note(check):
    report = check("bomberman", "frames", frames("answer(b'U')") + "time.sleep(99)")
    assert report["passed"]
    assert [note["code"] for note in report["notes"]] == ["no_exit"]


@pytest.mark.parametrize("bot", ["u3tp:./absent", f"u3tp:{shlex.quote(sys.executable)} absent.py"])
def test_a_bot_that_cannot_start_fails(bot, tmp_path):
    done = bomber("check", "u3t", bot, "--json", *PATIENT, cwd=tmp_path)
    [problem] = json.loads(done.stdout)["problems"]
    assert (done.returncode, problem["code"]) == (1, "cannot_start")
    assert "absent" in str(problem)


def test_the_report_quotes_a_bots_words_as_text(tmp_path):
    (tmp_path / "bot.py").write_text("raise SystemExit('\\x1b[2Jgone')")
    done = bomber("check", "u3t", f"u3tp:{PYTHON} bot.py", *PATIENT, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.startswith("Problem: It exited with code 1 before its first answer.\n")
    assert "  | \\x1b[2Jgone\nFix: " in done.stdout


def test_a_bot_is_checked_against_an_engine_that_wants_the_other_label(tmp_path):
    engine = program(tmp_path / "engine.py", "referee(label='actions')")
    bot = program(tmp_path / "bot.py", GOOD)
    done = bomber("check", f"engine:{engine}", f"frames:{bot}", "--json", *PATIENT, cwd=tmp_path)
    report = json.loads(done.stdout)
    assert (report["problems"], report["answers"]) == ([], 6)


def test_an_engines_failure_is_not_blamed_on_the_bot():
    done = bomber("check", "engine:false", "frames:cat")
    assert (done.returncode, done.stdout) == (1, "")
    assert "the engine failed" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [("chess", "random"), ("u3t", "./bot"), ("u3t", "tcp:cat"), ("u3t", "idle")],
)
def test_bad_usage_is_not_a_failed_check(arguments):
    done = bomber("check", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr
