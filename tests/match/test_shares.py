"""One entrant cannot use up what the others need."""

import os
import sys
from collections import defaultdict

import pytest
from contest.contests import summary_of

from harness import bomber, json_lines
from programs import ANSWERS, GOOD, Game, program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these options need Linux")

THREADS = """
import threading
threading.stack_size(1 << 18)
for _ in range({}): threading.Thread(target=time.sleep, args=(99,), daemon=True).start()
time.sleep(0.5)
"""
# Its memory makes the fork after each answer outlast its rival's turn.
FORKER = """
import os
ballast = bytearray(b"x") * (100 << 20)
while True:
    input()
    print([input() for _ in range(int(input()))][0], flush=True)
    os.waitpid(os.fork() or os._exit(0), 0)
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


@pytest.mark.parametrize(("flags", "ran"), [((), False), (("--no-freeze",), True)])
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


def test_games_keep_to_cores_of_their_own(tmp_path):
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        pytest.skip("it needs two cores")
    note = f"os.sched_setaffinity(0, {cores}); time.sleep(0.5); "
    note += "print(os.sched_getaffinity(0), file=open('seen', 'a'))"
    bot = f"frames:{program(tmp_path / 'bot.py', FIRST_LEGAL.format(note))}"
    options = "--games", 2, "--max-turns", 2, "--move-ms", 0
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


def test_pinning_is_refused_where_it_cannot_be_had():
    done = bomber("match", "bomberman", "frames:true", "frames:true", "--pin", "--oversubscribe")
    assert (done.returncode, "does not work with --oversubscribe" in done.stderr) == (2, True)


# Says on which cores it runs, and when it thought. With an argument it also blows itself up, and
# has a thread that says whenever it runs.
THINKER = """
import threading
def say(*words): os.write(2, (' '.join(map(str, words)) + '\\n').encode())
def ponder():
    while True: say('ran', time.monotonic()); time.sleep(0.005)
frame(), frame()
if sys.argv[1:]: threading.Thread(target=ponder, daemon=True).start()
while not frame()[1][0].startswith('WINNER'):
    began = time.monotonic(); time.sleep(0.02)
    say('thought', began, time.monotonic(), *os.sched_getaffinity(0))
    send('action', 'B' if sys.argv[1:] else '-')
time.sleep(0.1)
"""


def simultaneous_game(folder, cores, *flags, rival="", more=()):
    """What each seat said, as lists of numbers by seat and first word."""
    bot = f"frames-full:{program(folder / 'bot.py', THINKER)}"
    options = "--games", 1, "--max-turns", 25, "--move-ms", 0, "--rules", "modern", *flags
    done = bomber(
        *("match", "bomberman", bot, f"{bot} {rival}", *more, *options, "--out", folder / "out"),
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    )
    assert done.returncode == 0, done.stderr
    said = defaultdict(list)
    for line in (folder / "out/logs/000001.log").read_text().splitlines():
        word, *numbers = line.partition("] ")[2].split()
        said[int(line.split()[1]), word].append(list(map(float, numbers)))
    return said


@pytest.mark.parametrize("flags", [(), ("--sandbox",)])
def test_bots_that_think_at_once_have_a_core_each(tmp_path, flags):
    if len(cores := sorted(os.sched_getaffinity(0))[:2]) < 2:
        pytest.skip("it needs two cores")
    said = simultaneous_game(tmp_path, cores, *flags)
    used = [{core for _, _, *own in said[seat, "thought"] for core in own} for seat in (1, 2)]
    assert sorted(map(sorted, used)) == [cores[:1], cores[1:]]


@pytest.mark.parametrize(
    ("flags", "overlaps"), [((), False), (("--sandbox",), False), (("--no-freeze",), True)]
)
def test_with_too_few_cores_no_rival_runs_while_a_bot_thinks(tmp_path, flags, overlaps):
    core = [min(os.sched_getaffinity(0))]
    said = simultaneous_game(tmp_path, core, *flags, rival="busy", more=["idle"])
    assert len(said[2, "thought"]) < len(said[1, "thought"]) == 25  # so a dead rival is tried too
    during = [
        moment
        for began, ended, _ in said[1, "thought"]
        for (moment,) in said[2, "ran"]
        if began < moment < ended
    ]
    assert bool(during) == overlaps


@pytest.mark.parametrize("flags", [(), ("--sandbox",)])
def test_a_process_that_is_born_while_its_parent_is_frozen_is_woken(tmp_path, flags):
    (tmp_path / "forker.py").write_text(FORKER)
    bots = f"codingame:{sys.executable} -S forker.py", "random"
    options = "--games", 2, "--max-turns", 24, "--move-ms", 10_000, "--workers", 1, "--no-pin"
    summary = summary_of("match", "u3t", *bots, *options, *flags, cwd=tmp_path)
    assert [row["faults"] for row in summary["standings"]] == [{}, {}]
