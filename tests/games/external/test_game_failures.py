"""A Python game that hangs, crashes or runs out of memory costs only that game."""

import shlex
import signal
import sys
import time
from contextlib import suppress

import psutil
import pytest

from bomber import BomberError, read_replay, run_match, run_series
from harness import bomber, json_lines, start_bomber, unix_only, wait_until

pytestmark = unix_only
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps a memory limit")

# `slip` runs when a seat plays 2, which only `random` does. It is line 5.
GAME = """\
import ctypes, os, re, signal, time
from bomber import GameState

def slip():
    {slip}
{more}
class Pick(GameState):
    def __init__(self, seats, random): self.picks = []
    def acting(self): return [len(self.picks)] if len(self.picks) < 2 else []
    def view(self, seat): return ""
    def legal_moves(self, seat): return [1, 2]
    def scores(self): return self.picks
    def play(self, actions):
        self.picks += actions.values()
        if self.picks[-1] == 2: slip()
{methods}
"""
LOOP = "while True: pass"
CRASH = "ctypes.string_at(0)"
STUCK = "open('stuck', 'w').close(); re.match('(a+)+b', 'a' * 99)"
TIMED_OUT = "it did not return in 300 ms (--engine-ms)"
LIMIT = "--engine-ms", 300
# Seed 1 makes the `random` bot play 2 in some of these games, and 1 in the others.
GAMES = "--games", 4, "--seed", 1, "--json"


def write_game(folder, slip, more="", methods=""):
    (folder / "game.py").write_text(GAME.format(slip=slip, more=more, methods=methods))
    return str(folder / "game.py")


def script(move, first=":"):
    answer = f'printf "START action\\n{move}\\nSTOP action\\n"'
    return f'{first}; while read word _; do [ "$word" = LEGAL ] && {answer}; done'


def hand_in(move):
    return f"#!/bin/sh\n# START action\n{script(move)}"


def plays(move, first=":"):
    return f"frames:sh -c {shlex.quote(script(move, first))}"


def family(host):
    return psutil.Process(host.pid).children(recursive=True)


def assert_some_games_failed(done, message):
    *results, summary = json_lines(done.stdout)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert 0 < summary["failed"] == done.stderr.count(message) == 4 - len(results) < 4
    assert [row["faults"] for row in summary["standings"]] == [{}, {}]
    assert "played again" not in done.stderr


@pytest.mark.parametrize(
    ("slip", "why"),
    [
        ("10**10**10", TIMED_OUT),
        ("exec('while True:\\n try: time.sleep(9)\\n except BaseException: pass')", TIMED_OUT),
        (CRASH, "it was killed by signal 11 (SIGSEGV)"),
        ("os._exit(0)", "it exited with code 0"),
        pytest.param(
            "while True: kept.append(bytes(1 << 24))",
            "MemoryError; it may use 2,048 MiB (--engine-mb)",
            marks=linux_only,
        ),
    ],
)
def test_a_failure_names_its_line_and_the_other_games_go_on(tmp_path, slip, why):
    write_game(tmp_path, slip, more="kept = []")
    options = *GAMES, *LIMIT, "--workers", 1
    done = bomber("match", "game.py", "random", plays(1), *options, cwd=tmp_path)
    assert_some_games_failed(done, f": '2'}}: {why}\n  | {slip}\n")
    assert "game.py:5: the game failed on turn " in done.stderr


def test_workers_go_on_and_the_replay_holds_the_turns_before_the_failure(tmp_path):
    write_game(tmp_path, LOOP)
    options = *GAMES, *LIMIT, "--workers", 2, "--oversubscribe", "--out", "out"
    done = bomber("match", "game.py", "random", plays(1), *options, cwd=tmp_path)
    assert_some_games_failed(done, TIMED_OUT)
    replays = [read_replay(path) for path in (tmp_path / "out/replays").iterdir()]
    assert len(replays) == 4
    assert sum(not replay.result for replay in replays) == done.stderr.count(TIMED_OUT)


def test_the_api_reports_a_crash_and_plays_on(tmp_path):
    game = write_game(tmp_path, CRASH)
    with pytest.raises(BomberError, match=r"game\.py:5: .* turn 2, .* \{1: '2'\}: .*SIGSEGV"):
        run_match(game, [plays(1), plays(2)], move_ms=0)
    summary = run_series(game, ["random", plays(1)], games=4, seed=1, move_ms=0, workers=1)
    assert 0 < summary["failed"] < 4


def test_the_cause_of_a_failure_is_a_copy_of_the_games_exception(tmp_path):
    game = write_game(tmp_path, "raise Own('no')", more="class Own(ValueError): pass")
    with pytest.raises(BomberError, match="Own: no") as failure:
        run_match(game, [plays(2)] * 2, move_ms=0)
    assert repr(failure.value.__cause__) == "ValueError('no')"
    assert "line 5, in slip" in failure.value.__cause__.__notes__[0]


def test_a_kept_process_follows_the_caller_and_is_replaced_if_killed(tmp_path, monkeypatch):
    game = write_game(tmp_path, "open('pid', 'w').write(str(os.getpid()))")
    for folder in tmp_path / "a", tmp_path / "b", tmp_path / "c":
        folder.mkdir()
        monkeypatch.chdir(folder)
        monkeypatch.setenv("WORD", folder.name)
        assert run_match(game, [plays(2, "echo $WORD > word"), plays(1)], move_ms=0).winner == 1
        assert (folder / "word").read_text() == f"{folder.name}\n"
        if folder.name == "b":
            assert (folder / "pid").read_text() == (tmp_path / "a/pid").read_text()
            process = psutil.Process(int((folder / "pid").read_text()))
            process.kill()
            process.wait()


@pytest.mark.parametrize(
    ("command", "parts", "exit_code", "what"),
    [
        (("match", "random", "random"), {"more": "slip()"}, 2, "cannot load the game"),
        (("check", plays(2)), {}, 1, "the game failed on turn 1, whose actions were {0: '2'}"),
        (
            ("play", "--no-open"),
            {"methods": "    def __init__(self, seats, random): slip()"},
            1,
            "the game failed at its start",
        ),
    ],
    ids=["load", "check", "play"],
)
def test_a_loop_ends_each_command_with_its_line(tmp_path, command, parts, exit_code, what):
    write_game(tmp_path, LOOP, **parts)
    done = bomber(command[0], "game.py", *command[1:], *LIMIT, cwd=tmp_path)
    assert done.returncode == exit_code
    assert done.stderr.endswith(f"game.py:5: {what}: {TIMED_OUT}\n  | {LOOP}\n")


def test_a_hand_in_whose_check_the_game_fails_still_plays_in_a_tournament(tmp_path):
    write_game(tmp_path, CRASH)
    for name, move in ("a", 1), ("b", 1), ("c", 2):
        (tmp_path / "bots" / name).mkdir(parents=True)
        (tmp_path / "bots" / name / "bot.sh").write_text(hand_in(move))
    (tmp_path / "t.toml").write_text('game = "game.py"\ngames = 2\n[folders]\npath = "bots"\n')
    done = bomber("tournament", "t.toml", "--workers", 1, "--json", cwd=tmp_path)
    assert "warning: c is not checked: game.py:5: the game failed" in done.stderr
    summary = json_lines(done.stdout)[-1]
    assert (summary["failed"], [row["faults"] for row in summary["standings"]]) == (4, [{}] * 3)


def test_the_limit_is_on_each_call_and_a_bots_time_is_no_part_of_it(tmp_path):
    view = "    def view(self, seat): return time.sleep(0.4 * (len(self.picks) == 2)) or ''"
    write_game(tmp_path, "time.sleep(0.4)", methods=view)
    options = "--games", 1, "--workers", 1, "--engine-ms", 1000, "--move-ms", 0
    done = bomber("match", "game.py", plays(1, "sleep 1.2"), plays(2), *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr


def test_time_in_which_all_stood_still_does_not_count(tmp_path):
    slip = "open('stuck', 'w').close()\n    while not os.path.exists('go'): time.sleep(0.01)"
    write_game(tmp_path, slip)
    options = "--games", 1, "--workers", 1, "--engine-ms", 1000, "--move-ms", 0
    with start_bomber("match", "game.py", plays(1), plays(2), *options, cwd=tmp_path) as host:
        wait_until((tmp_path / "stuck").exists)
        time.sleep(0.1)  # for the host to see the call
        stopped = [psutil.Process(host.pid), *family(host)]
        for process in stopped:
            process.suspend()
        time.sleep(1.1)
        stopped[0].resume()
        time.sleep(0.1)
        (tmp_path / "go").touch()
        for process in stopped:
            with suppress(psutil.NoSuchProcess):  # the game has ended already
                process.resume()
        assert host.wait() == 0, host.stderr.read()


@linux_only
def test_bots_do_not_inherit_the_games_memory_limit(tmp_path):
    write_game(tmp_path, "bytes(300 << 20)")
    bot = plays(2, "ulimit -d > limit")
    options = "--games", 1, "--workers", 1, "--engine-mb", 256
    done = bomber("match", "game.py", bot, plays(1), *options, cwd=tmp_path)
    assert "it may use 256 MiB" in done.stderr
    assert (tmp_path / "limit").read_text() == "unlimited\n"


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("SIGKILL", ("match", "game.py", plays(2), plays(2), "--workers", 1)),
        ("SIGINT", ("play", "game.py", plays(2), "--seat", 2, "--no-open")),
    ],
    ids=["match", "play"],
)
def test_a_game_that_is_stuck_in_c_does_not_outlive_the_host(tmp_path, name, command):
    write_game(tmp_path, STUCK)
    with start_bomber(*command, "--engine-ms", 0, cwd=tmp_path) as host:
        wait_until((tmp_path / "stuck").exists)
        started = family(host)
        host.send_signal(getattr(signal, name))
        host.wait(30)

        def is_gone(process):
            try:
                return process.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        wait_until(lambda: all(map(is_gone, started)))


MEDDLING = """\
def meddle():
    import tempfile
    os.chdir(os.path.join(os.path.dirname(__file__), "data"))
    os.environ["PATH"] = os.environ["MINE"] = tempfile.tempdir = "/nowhere"
    os.umask(0o777)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
def assert_kept():
    assert os.path.exists("cards") and os.environ["MINE"] and os.umask(0o777) == 0o777
    assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
"""


@pytest.mark.parametrize(
    ("more", "methods"),
    [
        ("meddle()", ""),
        ("", "    def __init__(self, seats, random): self.picks = []; meddle()"),
        ("", "    def scores(self): assert_kept(); return self.picks"),
    ],
    ids=["on loading", "at the start", "in a turn"],
)
def test_a_game_keeps_its_surroundings_and_bots_keep_the_hosts(more, methods, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/cards").touch()
    slip = "meddle()" if "scores" in methods else "assert_kept()"
    write_game(tmp_path, slip, MEDDLING + more, methods)
    first = '[ -z "$MINE" ] && [ "$(umask)" != 0777 ] || exit 1'
    (tmp_path / "bot.sh").write_text(script(2, first))
    bots = ["frames:sh bot.sh"] * 2
    done = bomber("match", "game.py", *bots, *GAMES, "--workers", 1, "--out", "o", cwd=tmp_path)
    *results, _ = json_lines(done.stdout)
    assert [each["status"] for game in results for each in game["players"]] == ["ok"] * 8
    assert len([each for each in tmp_path.glob("o/replays/*") if each.stat().st_mode & 0o400]) == 4


def test_a_league_says_whose_game_failed_and_what_became_of_a_hand_in(tmp_path):
    write_game(tmp_path, "1 / 0")
    (tmp_path / "drop").mkdir()
    (tmp_path / "drop/bob.sh").write_text(hand_in(2))

    def league(*words):
        return bomber("league", words[0], "L", *words[1:], cwd=tmp_path).stderr

    league("init", "game.py")
    league("add", "ann", "random")
    said = league("add", "cy", plays(2))
    assert "cy is left out" in said
    assert "--no-check" in said
    league("add", "cy", plays(2), "--no-check")
    said = league("run", "--games", 2, "--workers", 1, "--watch", "drop")
    assert "(ann vs cy) is scored for nobody" in said
    assert (
        "division by zero\n  | 1 / 0" in said.partition("bob.sh is left out")[2].split("game 1")[0]
    )
