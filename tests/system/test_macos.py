"""bomber on Linux, with a library preloaded that answers as the kernel of macOS does."""

import subprocess
import sys
from pathlib import Path

import pytest
from contest.leagues import SHELL_BOT, League

from harness import ENV, bomber, json_lines

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the library is for Linux")


def as_on_macos(folder, difference):
    library, source = folder / "macos.so", Path(__file__).with_name("macos.c")
    subprocess.check_call(["cc", "-shared", "-fPIC", f"-D{difference}", "-o", library, source])
    return {**ENV, "LD_PRELOAD": str(library)}


def match(environment, bot, *flags, other="random"):
    return bomber("match", "u3t", bot, other, "--games", 1, "--workers", 1, *flags, env=environment)


def test_a_build_and_a_bot_start_where_their_memory_limit_is_refused(tmp_path):
    environment = as_on_macos(tmp_path, "DATA_LIMIT")
    league = League(tmp_path, "u3t", "--no-sandbox", "--memory-mb", 500, "--opening-plies", 0)
    (source := tmp_path / "source.txt").write_text(SHELL_BOT)
    given = "--build", "cp source.txt bot.sh", "--run", "sh bot.sh", "--protocol", "codingame"
    done = bomber("league", "add", league.path, "ann", source, *given, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_start_does_not_depend_on_a_socket_that_only_a_message_holds(tmp_path):
    (script := tmp_path / "bot.sh").write_text(SHELL_BOT)
    environment = as_on_macos(tmp_path, "SOCKETS_IN_FLIGHT")
    # What describes the start is then more than a pipe holds.
    environment |= dict.fromkeys(("LONG", "LONGER"), "x" * 100_000)
    done = match(environment, f"codingame:sh {script}", "--move-ms", 30_000, "--json")
    assert done.returncode == 0, done.stderr
    assert [player["status"] for player in json_lines(done.stdout)[0]["players"]] == ["ok", "ok"]


def test_a_bot_that_has_not_read_is_told_from_one_that_has(tmp_path):
    environment, reader = as_on_macos(tmp_path, "PIPE_COUNTS"), "u3tp:sh -c 'read a; sleep 99'"
    done = match(environment, "u3tp:sleep 99", "--startup-ms", 1500, other=reader)
    deaf, silent = sorted(line for line in done.stderr.splitlines() if "not_started" in line)
    assert "has not read its input" in deaf
    assert "it read its input" in silent
