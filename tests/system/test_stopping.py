import signal
import subprocess
import sys
import time

import psutil
import pytest

from bomber import run_match
from harness import BOMBER, bomber, json_lines, start_bomber, wait_until
from programs import GOOD, Game, program, running_in, write_config

CLINGY = """
for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.SIG_IGN)
subprocess.Popen(['sleep', '99'])
subprocess.run(['sh', '-c', 'sleep 99 &'], start_new_session=True)
open('ready', 'w').close()
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands us orphans")


def start_stuck_game(folder):
    config = write_config(folder, CLINGY + "time.sleep(99)", GOOD)
    host = start_bomber("dispatch", config, "--startup-ms", 0, cwd=folder)
    wait_until((folder / "ready").exists)
    assert sum(process.name() == "sleep" for process in running_in(folder)) >= 1
    return host


def test_nothing_outlives_a_normal_end(tmp_path):
    game = Game(tmp_path, f"{CLINGY}{GOOD}\ntime.sleep(99)", GOOD, engine=CLINGY + "referee()")
    assert game.statuses == ["ok", "ok"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_nothing_outlives_a_signal(tmp_path, number):
    with start_stuck_game(tmp_path) as host:
        host.send_signal(number)
        assert host.wait() == 128 + number
        assert "Traceback" not in host.stderr.read()
    assert running_in(tmp_path) == []


def test_nothing_outlives_a_host_that_is_killed_outright(tmp_path):
    with start_stuck_game(tmp_path) as host:
        host.kill()
    wait_until(lambda: not running_in(tmp_path))


def test_nothing_outlives_a_closed_stdout(tmp_path):
    config = write_config(tmp_path, CLINGY + GOOD, engine="referee(10**9)")
    with start_bomber("dispatch", config, "display", cwd=tmp_path) as host:
        assert host.stdout.readline().startswith("-- turn 1")
        host.stdout.close()
        assert host.wait() == 1
        assert "Traceback" not in host.stderr.read()
    assert running_in(tmp_path) == []


def test_a_waiting_host_wakes_only_to_see_that_it_was_not_stopped(tmp_path):
    with start_stuck_game(tmp_path) as host:
        watched = psutil.Process(host.pid)

        def sleeps_through_a_while():
            before, cpu = sum(watched.num_ctx_switches()), watched.cpu_times()
            time.sleep(0.3)
            return sum(watched.num_ctx_switches()) - before <= 4 and cpu == watched.cpu_times()

        try:
            wait_until(sleeps_through_a_while)
        finally:
            host.terminate()


def test_a_bot_has_a_moment_to_save_its_work(tmp_path):
    Game(tmp_path, f"{GOOD}\nsys.stdin.read()\nopen('saved', 'w').close()")
    assert (tmp_path / "saved").exists()


SUPERVISOR = "int(open(f'/proc/{os.getppid()}/stat').read().rpartition(')')[2].split()[1])"


def test_nothing_outlives_a_bot_that_kills_its_guard(tmp_path):
    game = Game(tmp_path, f"{CLINGY}os.kill(os.getppid(), signal.SIGKILL)\ntime.sleep(99)", GOOD)
    assert game.statuses == ["crashed", "ok"]


@pytest.mark.parametrize("name", ["SIGKILL", "SIGSTOP"])
def test_games_go_on_after_a_bot_signals_the_supervisor(tmp_path, name):
    # The second turn comes only once every program of the game has started.
    code = f"""
    for turn in turns():
        if turn == 2: os.kill({SUPERVISOR}, signal.{name})
        send('action', 'a')
    """
    bots = [
        f"frames:{program(tmp_path / 'a.py', code)}",
        f"frames:{program(tmp_path / 'b.py', GOOD)}",
    ]
    engine = f"engine:{program(tmp_path / 'engine.py', 'referee()')}"
    flags = "--games", 3, "--workers", 1, "--move-ms", 30_000, "--json"
    done = bomber("match", engine, *bots, *flags, cwd=tmp_path)
    results = json_lines(done.stdout)[:-1]
    assert [player["status"] for result in results for player in result["players"]] == ["ok"] * 6
    assert running_in(tmp_path) == []


def test_a_command_starts_one_supervisor_which_ends_with_it(tmp_path):
    code = f"""
    print({SUPERVISOR}, file=open('pids', 'a'), flush=True)
    while True:
        if (last := frame()[1][-1]).startswith('LEGAL'): send('action', last.split()[1])
    """
    bomber("check", "u3t", f"frames:{program(tmp_path / 'a.py', code)}", cwd=tmp_path)
    first, *later = (tmp_path / "pids").read_text().split()
    assert set(later) == {first}
    assert not psutil.pid_exists(int(first))


def test_a_kept_supervisor_gets_the_files_that_a_crowd_needs(tmp_path):
    config = write_config(tmp_path)
    config.write_text(config.read_text() + "sh -c 'exec cat >/dev/null'\n" * 20)
    dispatch = BOMBER, "dispatch", config, "--sandbox", "--timeout-ms", "0"
    command = "sh", "-c", 'ulimit -Sn 32; exec "$@"', "sh", *dispatch
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "-1\n"), done.stderr


def test_a_program_inherits_no_descriptor_and_no_ignored_signal(tmp_path):
    config = write_config(tmp_path, GOOD)
    probe = "sh -c 'exec >probe; ls /proc/$$/fd; grep SigIgn /proc/$$/status'"
    config.write_text(f"{config.read_text()}{probe}\n")
    Game(tmp_path, config=config)
    *descriptors, _, ignored = (tmp_path / "probe").read_text().split()
    assert descriptors == ["0", "1", "2"]
    assert not int(ignored, 16) & 1 << signal.SIGPIPE - 1


def test_a_python_setting_meant_for_bots_does_not_break_their_start(monkeypatch):
    run_match("u3t", ["random", "random"])
    monkeypatch.setenv("PYTHONHOME", "/no/such/place")
    bot = "frames:sh -c 'read line; printf \"START action\\nnonsense\\nSTOP action\\n\"; cat >&2'"
    assert run_match("u3t", [bot, "random"]).players[0].status in ("illegal", "protocol")
