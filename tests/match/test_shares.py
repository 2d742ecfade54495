"""One entrant cannot use up what the others need."""

import os
import shutil
import sys

import pytest
from arena.contests import summary_of

from harness import bomber, json_lines
from programs import ANSWERS, GOOD, Game, program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these options need Linux")

THREADS = """
import threading
threading.stack_size(1 << 18)
for _ in range({}): threading.Thread(target=time.sleep, args=(99,), daemon=True).start()
time.sleep(0.5)
"""
FIRST_LEGAL = """
for line in sys.stdin:
    if line.startswith('LEGAL'):
        {}
        send('action', line.split()[1])
"""


@pytest.mark.parametrize(
    ("greed", "flags"),
    [
        (THREADS.format(20), ("--max-tasks", 20)),
        (
            "for _ in range(20): os.fork() or (os.setsid(), time.sleep(99))\ntime.sleep(99)",
            ("--max-tasks", 20),
        ),
        (THREADS.format(20).replace("time.sleep(0.5)", ""), ("--max-tasks", 20)),
        (THREADS.format(256), ("--sandbox",)),
    ],
    ids=["threads", "processes", "in a quick game", "sandbox"],
)
def test_a_bot_with_too_many_tasks_is_out(tmp_path, greed, flags):
    if "--sandbox" in flags and not shutil.which("bwrap"):
        pytest.skip("bubblewrap is not installed")
    game = Game(tmp_path, f"{greed}\n{GOOD}", THREADS.format(19) + GOOD, flags=flags)
    assert (game.statuses, game.heard(2)) == (["protocol", "ok"], ANSWERS)
    assert "--max-tasks" in game.player(1)["fault"]


def test_long_actions_leave_a_replay_of_ordinary_size(tmp_path):
    code = "for line in sys.stdin:\n if line == 'STOP turn\\n': send('action', 'x' * 1_000_000)"
    bot = f"frames:{program(tmp_path / 'bot.py', code)}"
    options = "--games", 1, "--max-turns", 40, "--move-ms", 0, "--out", tmp_path / "out"
    assert summary_of("match", "bomberman", bot, "idle", *options)["draws"] == 1
    replay = tmp_path / "out/replays/000001.jsonl"
    assert replay.stat().st_size < 20_000
    assert bomber("verify", replay).returncode == 0


@pytest.mark.parametrize(("flags", "ran"), [((), True), (("--freeze",), False)])
def test_a_frozen_bots_processes_do_not_run_in_its_rivals_turn(tmp_path, flags, ran):
    ticker = """
    if not os.fork():
        os.setsid()
        while True: open('ticks', 'a').write('.'); time.sleep(0.001)
    while not os.path.exists('ticks'): time.sleep(0.01)
    """
    watch = "time.sleep(0.1); size = os.path.getsize('ticks'); time.sleep(0.2); "
    watch += "print(os.path.getsize('ticks') > size, file=open('seen', 'a'))"
    bots = (
        program(
            tmp_path / "ticker.py", ticker.replace("\n    ", "\n") + FIRST_LEGAL.format("pass")
        ),
        program(tmp_path / "watcher.py", FIRST_LEGAL.format(watch)),
    )
    options = "--games", 1, "--max-turns", 4, "--move-ms", 0, *flags
    summary = summary_of("match", "u3t", *(f"frames:{bot}" for bot in bots), *options, cwd=tmp_path)
    assert [row["faults"] for row in summary["standings"]] == [{}, {}]
    assert (tmp_path / "seen").read_text().split() == [str(ran)] * 2


def test_pinned_games_keep_to_cores_of_their_own(tmp_path):
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        pytest.skip("it needs two cores")
    note = f"os.sched_setaffinity(0, {cores}); time.sleep(0.5); "
    note += "print(os.sched_getaffinity(0), file=open('seen', 'a'))"
    bot = f"frames:{program(tmp_path / 'bot.py', FIRST_LEGAL.format(note))}"
    options = "--games", 2, "--max-turns", 2, "--move-ms", 0, "--pin", "--max-tasks", 9
    done = bomber(
        "match",
        "u3t",
        bot,
        "random",
        *options,
        "--json",
        cwd=tmp_path,
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    )
    assert json_lines(done.stdout)[-1]["games"] == 2
    assert set((tmp_path / "seen").read_text().split()) == {f"{{{core}}}" for core in cores}


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (("--oversubscribe",), "does not work with --oversubscribe"),
        (("--scheduler", "tcp://127.0.0.1:1"), "does not work with --scheduler"),
        ((), "2 bots think at once in a game"),
    ],
)
def test_pinning_is_refused_where_it_cannot_be_had(flags, why):
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})}
    done = bomber("match", "bomberman", "frames:true", "frames:true", "--pin", *flags, **one_core)
    assert (done.returncode, why in done.stderr) == (2, True)
