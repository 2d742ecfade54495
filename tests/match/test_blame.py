"""Nobody wins or loses for a failure of the host, or for a bot that never ran."""

import os
import resource
import shutil
import subprocess
import sys
from textwrap import dedent

import psutil
import pytest
from contest.contests import AUCTION, bidder, stored_numbers, summary_of

from harness import BOMBER, ENV, ROOT, bomber, json_lines, start_bomber, wait_until
from programs import GOOD, Game, program

HONEST = f"frames:sh {ROOT / 'tests/soak/honest.sh'} 1"
BROKEN = f"frames:{sys.executable} -Sc 'import time; time.sleep(0.2); syntax error'"
SLOWLY_BROKEN = "sh -c 'sleep 0.3; exit 1'"

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")


def limited(kind, most):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}


@pytest.mark.parametrize("wire", ["frames", "codingame", "u3tp"])
def test_a_broken_bot_does_not_win_because_its_rival_failed_first(wire):
    bots = "codingame:false", f"{wire}:{SLOWLY_BROKEN}"
    done = bomber("match", "u3t", *bots, "--games", 2, "--workers", 1)
    assert (done.returncode, done.stderr.count("scored for nobody")) == (1, 2)


def test_nor_behind_an_engine_that_ends_at_the_first_missing_action(tmp_path):
    engine = """
    frame(); send('settings'); send('turn 1 1', 1); frame()
    send('turn 1 2', 'WINNER 2'); frame(); send('turn 2 1', 'WINNER 2'); frame()
    """
    game = f"engine:{program(tmp_path / 'engine.py', engine)}"
    done = bomber("match", game, BROKEN, f"frames:{SLOWLY_BROKEN}", "--games", 2, "--workers", 1)
    assert (done.returncode, done.stderr.count("scored for nobody")) == (1, 2)
    sound = f"frames:{program(tmp_path / 'bot.py', GOOD)}"
    done = bomber("match", game, BROKEN, sound, "--games", 1, "--workers", 1, "--json")
    [result, _] = json_lines(done.stdout)
    assert (result["winner"], result["players"][1]["status"]) == (2, "ok")


def test_a_host_without_files_scores_nothing_and_the_games_are_still_missing(tmp_path):
    def command(workers):
        options = "--workers", workers, "--oversubscribe", "--out", tmp_path / str(workers)
        return "match", "u3t", HONEST, HONEST, "--games", 2, "--move-ms", 0, *options

    # Side by side, since each pauses for seconds between its tries.
    hosts = {n: start_bomber(*command(n), **limited(resource.RLIMIT_NOFILE, 15)) for n in (1, 2)}
    for workers, host in hosts.items():
        output, errors = host.communicate()
        assert (host.returncode, output) == (1, "")
        assert "Too many open files" in errors
        assert "Traceback" not in errors
        assert stored_numbers(tmp_path / str(workers)) == []
        assert [row["faults"] for row in summary_of(*command(workers))["standings"]] == [{}, {}]


@linux_only
def test_a_game_that_the_host_failed_is_played_again_after_a_pause(tmp_path):
    waits = f"frames:sh -c 'touch {tmp_path}/up; until [ -e {tmp_path}/go ]; do sleep 0.01; done;"
    waits += f" echo >> {tmp_path}/starts; exec {HONEST.removeprefix('frames:')}'"
    options = "--games", 1, "--move-ms", 0, "--workers", 1, "--out", tmp_path / "out", "--json"
    with start_bomber("match", "u3t", waits, "random", *options) as host:
        wait_until((tmp_path / "up").exists)
        usual = resource.prlimit(host.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(host.pid, resource.RLIMIT_FSIZE, (1, usual[1]))
        (tmp_path / "go").touch()
        wait_until((tmp_path / "starts").exists)
        wait_until(lambda: len(psutil.Process(host.pid).children(recursive=True)) == 2)  # no bot
        resource.prlimit(host.pid, resource.RLIMIT_FSIZE, usual)
        output, errors = host.communicate()
    assert "game 1 was played again, because" in errors
    assert [player["status"] for player in json_lines(output)[0]["players"]] == ["ok", "ok"]
    assert bomber("verify", tmp_path / "out/replays/000001.jsonl").returncode == 0


def test_64_seats_start_within_256_files():
    bots = [bidder(1)] * 64
    summary = summary_of(
        "match",
        AUCTION,
        *bots,
        "--games",
        1,
        "--move-ms",
        0,
        "--workers",
        1,
        **limited(resource.RLIMIT_NOFILE, 256),
    )
    assert [row["faults"] for row in summary["standings"]] == [{}] * 64


@pytest.mark.skipif(os.getuid() or not shutil.which("setpriv"), reason="it needs root and setpriv")
def test_an_entrant_that_leaks_threads_harms_no_other(tmp_path):
    leak = """
    import threading
    threading.stack_size(1 << 18)
    def leak():
        for _ in range(150):
            try: threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
            except RuntimeError: time.sleep(0.02)
    threading.Thread(target=leak, daemon=True).start()
    for line in sys.stdin:
        if line.startswith('LEGAL'): time.sleep(0.03); send('action', line.split()[1])
    """
    honest = """
    import threading
    for line in sys.stdin:
        if line.startswith('LEGAL'):
            threading.Thread(target=send, args=('action', line.split()[1])).start()
    """
    bots = [f"frames:{program(tmp_path / f'{n}.py', honest if n else leak)}" for n in range(4)]
    entrants = "".join(f'[[entrants]]\nname = "{n}"\nbot = "{bot}"\n' for n, bot in enumerate(bots))
    (tmp_path / "t.toml").write_text(dedent(f'game = "u3t"\nclock.move_ms = 0\n{entrants}'))
    # The limit on tasks binds a user other than root, which here may still read root's files.
    keep = "+dac_override"
    user = (
        "setpriv",
        f"--reuid={60_000 + os.getpid() % 1000}",
        "--securebits=+no_setuid_fixup",
        f"--inh-caps={keep}",
        f"--ambient-caps={keep}",
    )
    command = (
        BOMBER,
        "tournament",
        tmp_path / "t.toml",
        "--workers",
        "2",
        "--oversubscribe",
        "--json",
    )
    done = subprocess.run(
        ["prlimit", "--nproc=100", *user, *command], capture_output=True, text=True, env=ENV
    )
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    summary = json_lines(done.stdout)[-1]
    assert summary["games"] == 12
    assert [row["faults"] for row in summary["standings"] if row["name"] != "0"] == [{}] * 3


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("frame(); time.sleep(1); sys.exit(4)", "crashed", "exited with code 4"),
        ("time.sleep(99)", "timeout", "slow to start (--startup-ms)"),
    ],
)
def test_a_bot_that_never_answered_is_not_always_told_to_flush(tmp_path, code, status, words):
    startup_ms = 30_000 if status == "crashed" else 300
    flags = "--startup-ms", startup_ms, "--timeout-ms", 100, "--strikes", 1
    game = Game(tmp_path, code, code, flags=flags)
    assert game.statuses == [status] * 2
    assert words in game.player(1)["fault"]
    assert "flush" not in game.log


@linux_only
@pytest.mark.skipif(not shutil.which("javac"), reason="Java is not installed")
def test_a_jvm_without_memory_is_told_of_xmx(tmp_path):
    (tmp_path / "Bot.java").write_text("class Bot { public static void main(String[] a) {} }")
    command = (
        "match",
        "u3t",
        "frames:java -Xms512m Bot.java",
        "random",
        "--games",
        1,
        "--workers",
        1,
    )
    rows = summary_of(*command, "--memory-mb", 256, cwd=tmp_path)["standings"]
    assert "-Xmx64m" in rows[-1]["first_fault"]
