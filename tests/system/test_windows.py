"""What only Windows does. `make wine` runs these."""

import ctypes
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import venv
import zipfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from bomber._core import Timer
from bomber.errors import HostError
from bomber.match.blame import start_fault
from bomber.system.reactor import READ, Reactor
from bomber.system.stdout import is_closed_pipe
from harness import ENV, IS_WINDOWS, bomber, is_wine, json_lines, start_bomber, wait_until
from programs import ANSWERS, GOOD, PYTHON, Game, program, running_in, write_config

pytestmark = pytest.mark.skipif(not IS_WINDOWS, reason="this is not Windows")

CLINGY = """
sleeper = [sys.executable, '-S', '-c', 'import time; time.sleep(99)']
subprocess.Popen(sleeper, creationflags=subprocess.DETACHED_PROCESS)
try:
    subprocess.Popen(sleeper, creationflags=subprocess.CREATE_BREAKAWAY_FROM_JOB)
except OSError:
    pass
open('ready', 'w').close()
"""
PATIENT = "--move-ms", 30_000, "--startup-ms", 30_000


def test_nothing_outlives_a_normal_end(tmp_path):
    game = Game(tmp_path, f"{CLINGY}{GOOD}\ntime.sleep(99)", GOOD, engine=CLINGY + "referee()")
    assert game.statuses == ["ok", "ok"]


@pytest.mark.parametrize("workers", [1, 2])
def test_nothing_outlives_a_host_that_is_killed(tmp_path, workers):
    bot = f"frames:{program(tmp_path / 'bot.py', CLINGY + 'time.sleep(99)')}"
    flags = "--startup-ms", "0", "--workers", str(workers), "--oversubscribe"
    # Not through the launchers, whose own jobs would do the work.
    command = [PYTHON, "-m", "bomber", "match", "u3t", bot, "random", *flags]
    environment = {**ENV, "PYTHONPATH": ";".join(sys.path)}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as host:
        wait_until((tmp_path / "ready").exists)
        assert len(running_in(tmp_path)) >= 3
        host.kill()
    wait_until(lambda: not running_in(tmp_path))


def test_a_config_takes_paths_as_people_type_them(tmp_path):
    folder = tmp_path / "Al O'Hara & Zoë"
    folder.mkdir()
    config = write_config(folder, GOOD)
    (folder / "run.bat").write_text(f'"{PYTHON}" -S "%~dp0bot1\\bot.py"\r\n')
    lines = [
        f'"{PYTHON}" -S engine.py',
        rf'"{PYTHON.removesuffix(".exe")}" -S .\bot1\bot.py',
        f'"{folder}\\run.bat"',
        "RUN.BAT",
        "./run",
    ]
    config.write_text("\r\n".join(lines), "utf-8-sig")
    game = Game(folder, config=config)
    assert [game.heard(seat) for seat in range(1, 5)] == [ANSWERS] * 4
    assert "python" not in game.log.lower().replace(PYTHON.lower(), "")


def test_a_batch_file_gets_its_arguments_as_text(tmp_path):
    config = write_config(tmp_path, f"open('words', 'w').write(repr(sys.argv[1:]))\n{GOOD}")
    (tmp_path / "run.cmd").write_text(f'"{PYTHON}" -S bot1\\bot.py %*\r\n')
    lines = [f'"{PYTHON}" engine.py', "run 'a b' x&md^made a=1", "run %PATH%"]
    config.write_text("\n".join(lines))
    game = Game(tmp_path, config=config)
    assert (tmp_path / "words").read_text() == repr(["a b", "x&md^made", "a=1"])
    assert game.statuses == ["ok", "not_started"]


def test_a_file_that_is_no_program_is_named(tmp_path):
    config = write_config(tmp_path, GOOD)
    good = config.read_text()
    config.write_text(good + r"bot1\bot.py")
    done = bomber("dispatch", config, cwd=tmp_path)
    assert done.returncode == 2
    assert r"cannot start 'bot1\bot.py': it is no .exe or .bat" in done.stderr
    (tmp_path / "broken.exe").write_text("no program")
    config.write_text(good + "broken")
    assert Game(tmp_path, config=config).statuses == ["ok", "not_started"]


@pytest.mark.skipif(is_wine(), reason="wine does not tell how full a pipe is")
def test_a_bot_that_has_not_read_is_told_from_one_that_has(tmp_path):
    flags = "--startup-ms", 3000, "--strikes", 1
    game = Game(tmp_path, "time.sleep(99)", "sys.stdin.read()", GOOD, flags=flags)
    assert "has not read its input" in game.player(1)["fault"]
    assert "it read its input" in game.player(2)["fault"]


def test_more_bots_than_one_wait_can_cover(tmp_path):
    game = Game(tmp_path, *[GOOD] * 24, flags=("--startup-ms", 60_000))
    assert game.heard(24) == ANSWERS


def test_more_sockets_than_select_takes():
    with ExitStack() as stack:
        reactor, ready = stack.enter_context(closing(Reactor())), []
        pairs = [tuple(map(stack.enter_context, socket.socketpair())) for _ in range(600)]
        for number, (ours, _) in enumerate(pairs):
            reactor.watch(
                ours.fileno(), READ, lambda _, n=number: (ready.append(n), reactor.stop())
            )
        pairs[-1][1].send(b"!")
        Timer(reactor, reactor.stop).set(time.perf_counter() + 30)
        reactor.run()
    assert ready == [599]


def test_pipes_sockets_and_threads_share_a_game():
    bots = "tcp:bomber bot simple --connect {host}:{port}", "frames:bomber bot simple", "search"
    flags = "--size", "9x9", "--games", 3, "--max-turns", 20, "--nodes", 50, "--json"
    *results, _ = json_lines(bomber("match", "bomberman", *bots, *flags, *PATIENT).stdout)
    assert [(p["status"], p["missed"]) for r in results for p in r["players"]] == [("ok", 0)] * 9


@pytest.mark.parametrize(
    "flags", [["--sandbox"], ["--freeze"], ["--max-tasks", 9], ["--pin"], ["--scheduler", "x"]]
)
def test_what_windows_lacks_is_refused_with_the_reason(flags):
    done = bomber("match", "u3t", "u3tp:bomber u3tp", "random", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert flags[0] in done.stderr
    assert re.search("Linux|Unix", done.stderr)


SHELLS = {
    "bat": (["cmd", "/c"], "if errorlevel 1 exit 1"),
    "ps1": (["pwsh", "-ExecutionPolicy", "Bypass", "-File"], "if (-not $?) { exit 1 }"),
}


@pytest.mark.parametrize("suffix", SHELLS)
@pytest.mark.parametrize("kind", ["bomberman", "bomberman --protocol tcp", "u3t", "engine", "game"])
def test_the_commands_that_new_prints_work_in_each_shell(tmp_path, kind, suffix):
    shell, check = SHELLS[suffix]
    if not shutil.which(shell[0]):
        pytest.skip("PowerShell is not installed")
    # An environment that is not activated, in a folder whose name has a space.
    venv.create(home := tmp_path / "Al Smith")
    (home / "Lib/site-packages/outer.pth").write_text(sysconfig.get_path("purelib"))
    new = [home / "Scripts/python", "-m", "bomber", "new", *kind.split(), "my bot"]
    printed = subprocess.check_output(new, cwd=tmp_path, text=True).splitlines()
    assert "Al Smith" in printed[-1]
    (script := tmp_path / f"next.{suffix}").write_text("".join(f"{x}\n{check}\n" for x in printed))
    done = subprocess.run([*shell, script], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_arguments_are_taken_as_they_are():
    name = "*$$%%~"
    assert name in bomber("match", "u3t", "random", "random", "--name", name, "--games", 2).stdout


def test_a_batch_file_that_names_a_missing_program_has_not_started(tmp_path):
    config = write_config(tmp_path, GOOD)
    (tmp_path / "run.bat").write_text("no-such-program\n")
    config.write_text(config.read_text() + "run")
    assert Game(tmp_path, config=config).statuses == ["ok", "not_started"]


def test_a_failure_of_the_host_is_not_taken_for_a_bots_or_for_a_closed_pipe():
    from bomber.system.windows.calls import system_error

    assert not is_closed_pipe(ctypes.WinError(1450))
    with pytest.raises(HostError):
        start_fault(system_error(1450), "bot")


def test_a_league_takes_a_folder_and_refuses_names_that_leave_it(tmp_path):
    def league(*words):
        return bomber("league", *words, cwd=tmp_path)

    bomber("new", "u3t", "mine", cwd=tmp_path)
    assert "--no-sandbox" in league("init", "class", "u3t").stderr
    league("init", "class", "u3t", "--no-sandbox", *PATIENT)
    for name, source in ("mine", ".\\mine\\"), ("chance", "random"):
        assert league("add", "class", name, source).returncode == 0
    for name in "a/C:escaped.py", "bot.py:stream", "a/.. /bot.py", "NUL.py":
        with zipfile.ZipFile(tmp_path / "bad.zip", "w") as archive:
            archive.writestr(name, "print()")
        assert "does not allow this name" in league("add", "class", "bad", "bad.zip").stderr
    assert "python mine/bot.py" in league("add", "class", "b", r"u3tp:python mine\bot.py").stderr
    assert league("run", "class", "--games", 2).returncode == 0
    shown = json.loads(league("show", "class", "--json").stdout)
    assert "mine" in str(shown)


def test_a_python_games_endless_loop_costs_only_that_game(tmp_path):
    bomber("new", "game", ".", cwd=tmp_path)
    words = "match", "game.py", "random", "random", "--games", 2, "--workers", 1
    assert bomber(*words, cwd=tmp_path).returncode == 0
    with (tmp_path / "game.py").open("a") as file:
        file.write("\n    def play(self, actions):\n        while True: pass\n")
    done = bomber(*words, "--engine-ms", 3000, cwd=tmp_path)
    assert done.stderr.count("did not return in 3,000 ms") == 2


def test_a_run_holds_its_folder_and_resumes_after_a_kill(tmp_path):
    words = "match", "u3t", "random", "random", "--workers", 1, "--out", tmp_path, "--games"
    with start_bomber(*words, 10**7) as first:
        wait_until(lambda: any(tmp_path.glob("replays/*9.*")))
        assert "another run" in bomber(*words, 10**7).stderr
        first.kill()
    wait_until(lambda: "another run" not in bomber(*words, 2).stderr)


def test_a_bot_that_is_rewritten_in_place_is_noticed(tmp_path):
    bomber("new", "u3t", ".", cwd=tmp_path)
    (tmp_path / "run.bat").write_text(f'"{sys.executable}" bot.py\n')
    words = "match", "u3t", r"u3tp:.\run", "random", *PATIENT, "--out", "run", "--games"
    assert bomber(*words, 2, cwd=tmp_path).returncode == 0
    with (tmp_path / "bot.py").open("a") as file:
        file.write("# changed\n")
    assert "bot.py has changed" in bomber(*words, 2, cwd=tmp_path).stderr


def test_a_closed_stdout_ends_the_game_quietly(tmp_path):
    config = write_config(tmp_path, GOOD, engine="referee(10**9)")
    with start_bomber("dispatch", config, "display", cwd=tmp_path) as host:
        assert host.stdout.readline().startswith("-- turn 1")
        host.stdout.close()
        assert (host.wait(), host.stderr.read()) == (1, "")
    assert running_in(tmp_path) == []


def test_names_reach_a_pipe_as_utf8():
    done = bomber("match", "u3t", "random", "random", "--name", "Łódź", "--games", 2, text=False)
    assert "Łódź".encode() in done.stdout


@pytest.mark.skipif(not is_wine(), reason="this is Windows itself")
def test_wine_runs_with_no_random_addresses_so_that_no_start_fails_by_chance():
    no_random_addresses = 0x40000
    with open("Z:/proc/self/personality") as flags:
        assert int(flags.read(), 16) & no_random_addresses


def test_a_build_on_a_share_runs_in_its_entry_or_is_the_hosts_failure(tmp_path):
    share = Path(rf"\\localhost\{tmp_path.drive[0]}$", *tmp_path.parts[1:])
    if is_wine():  # It has folders for shares, but gives them no drive letters.
        share = Path(r"\\server", tmp_path.name)
        Path(f"Z:{os.environ['WINEPREFIX']}/dosdevices/unc/server", tmp_path.name).mkdir(
            parents=True, exist_ok=True
        )
    if not share.is_dir():
        pytest.skip("this machine does not share its disks")
    bomber("league", "init", share / "class", "u3t", "--no-sandbox", "--opening-plies", 0)
    (source := tmp_path / "bot.txt").write_text("text")
    given = "--build", "copy bot.txt built", "--run", "bomber u3tp", "--protocol", "u3tp"
    done = bomber("league", "add", share / "class", "ann", source, *given, "--no-check")
    if is_wine():
        assert rf"cmd needs a drive letter for \\server\{tmp_path.name}" in done.stderr
    else:
        assert any(share.glob("class/entries/*/built")), done.stderr
