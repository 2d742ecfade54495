"""`--reuse`, with real programs that note each game that they are given."""

import re
import signal
import subprocess
import sys
from collections import Counter

import pytest
from contest.contests import untimed, wait_for_end

from bomber import read_replay
from harness import bomber, json_lines, linux_only, start_bomber, wait_until
from programs import program, running_in

PATIENT = "--move-ms", 30_000, "--startup-ms", 30_000
QUIET = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
ONE_WORKER = "--workers", 1, "--seed", 1

# Its first argument is a label for its notes. `games` counts those of this process.
U3T_BOT = """
games = 0
while True:
    label, body = frame()
    if label == "player":
        games += 1
        print("played", *sys.argv[1:], os.getpid(), file=sys.stderr, flush=True)
        {at_start}
        if {offers}: send("ready")
    elif label == "turn" and body[-1].startswith("LEGAL"):
        {at_turn}
        send("action", body[-1].split()[{choice}])
"""
ENGINE = """
games = 0
while True:
    if frame()[0] == "players":
        games += 1
        print("has begun", games, file=sys.stderr, flush=True)
        send("ready")
        send("settings")
        for turn in 1, 2:
            for seat in 1, 2:
                send(f"turn {{turn}} {{seat}}", "LEGAL 1")
                assert frame()[0].split()[0] == "{wants}"
                if games > 1: {later}
        send("result", "SCORES 1 0")
"""
COUNTING = """
import bomber, sys
moves = 0
def forget():
    global moves
    moves = 0
def choose(seen):
    global moves
    moves += 1
    return seen.legal[moves % len(seen.legal)]
bomber.play_{wire}(choose, before_game={before_game})
"""


def u3t_bot(folder, at_start="", at_turn="", offers="os.environ.get('BOMBER_REUSE')", choice=1):
    code = U3T_BOT.format(at_start=at_start, at_turn=at_turn, offers=offers, choice=choice)
    return f"frames:{program(folder / 'bot' / 'bot.py', code)}"


def counting_bot(folder, wire, before_game="forget"):
    (folder / "counting.py").write_text(COUNTING.format(wire=wire, before_game=before_game))
    return f"{wire}:{sys.executable} counting.py"


def match(folder, *arguments, games=4):
    """The results, the process of each game that a bot noted, and stderr."""
    flags = *PATIENT, *ONE_WORKER, "--games", games, "--json"
    done = bomber("match", *flags, *arguments, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert running_in(folder) == []
    pids = [line.split()[-1] for line in done.stderr.splitlines() if "played " in line]
    return json_lines(done.stdout)[:-1], [pid for pid in pids if pid.isdecimal()], done.stderr


def statuses(results):
    return Counter(player["status"] for result in results for player in result["players"])


def actions(folder):
    return [read_replay(path).actions for path in sorted((folder / "replays").iterdir())]


@pytest.mark.parametrize("flags", [(), ("--freeze",), ("--max-tasks", 8), ("--memory-mb", 500)])
def test_one_program_plays_every_game(flags, tmp_path):
    results, pids, _ = match(tmp_path, "u3t", u3t_bot(tmp_path), "random", "--reuse", *flags)
    assert (len(pids), len(set(pids)), statuses(results)) == (4, 1, {"ok": 8})


@linux_only
def test_a_confined_program_is_reused_too(tmp_path):
    bot = u3t_bot(tmp_path, at_start="print('count', games, file=sys.stderr, flush=True)")
    results, _, log = match(tmp_path, "u3t", bot, "random", "--reuse", "--sandbox")
    assert ("count 4" in log, statuses(results)) == (True, {"ok": 8})


@pytest.mark.parametrize(("offers", "flags"), [("True", ()), ("False", ("--reuse",))])
def test_a_program_is_kept_only_if_both_sides_want_it(offers, flags, tmp_path):
    results, pids, _ = match(tmp_path, "u3t", u3t_bot(tmp_path, offers=offers), "random", *flags)
    assert (len(set(pids)), statuses(results)) == (4, {"ok": 8})


def test_entrants_with_the_same_command_never_share_a_program(tmp_path):
    bot = u3t_bot(tmp_path)
    *_, log = match(tmp_path, "u3t", bot, bot, "--name", "ann", "--name", "bob", "--reuse")
    notes = {(line.split()[4], line.split()[-1]) for line in log.splitlines() if "played " in line}
    assert len(notes) == len(dict(notes)) == len({pid for _, pid in notes}) == 2


@pytest.mark.parametrize("wire", ["u3tp", "frames"])
def test_deterministic_bots_play_the_same_games(wire, tmp_path):
    rival = "u3tp:bomber u3tp" if wire == "u3tp" else "search"
    bots = "u3t", counting_bot(tmp_path, wire), rival, "--nodes", 500, "--move-ms", 0
    fresh, *_ = match(tmp_path, *bots, "--out", "fresh")
    warm, *_ = match(tmp_path, *bots, "--out", "warm", "--reuse")
    assert (untimed(warm), statuses(warm)) == (untimed(fresh), {"ok": 8})
    assert actions(tmp_path / "warm") == actions(tmp_path / "fresh")


def test_our_bomberman_bots_play_the_same_games(tmp_path):
    bots = "bomberman", "frames:bomber bot simple --seed 1", "simple", "--size", "9x9"
    match(tmp_path, *bots, "--max-turns", 60, "--out", "fresh")
    match(tmp_path, *bots, "--max-turns", 60, "--out", "warm", "--reuse")
    assert actions(tmp_path / "warm") == actions(tmp_path / "fresh")


def test_the_starter_engine_is_reused_and_deals_by_each_seed(tmp_path):
    bomber("new", "engine", tmp_path)
    for name, note in ("engine.py", "played engine"), ("bot.py", "bot"):
        source = (tmp_path / name).read_text().replace("random.uniform(-1, 2)", "0")
        start = f"import sys; print({note!r}, os.getpid(), file=sys.stderr, flush=True); main()"
        (tmp_path / name).write_text(source.replace("    main()", f"    {start}"))
    game, bot = f"engine:{sys.executable} -S engine.py", f"frames:{sys.executable} -S bot.py"
    _, fresh, _ = match(tmp_path, game, bot, bot)
    _, warm, log = match(tmp_path, game, bot, bot, "--reuse")
    assert (len(fresh), len(warm), log.count("] bot ")) == (4, 1, 2), log
    match(tmp_path, game, bot, bot, "--out", "fresh")
    match(tmp_path, game, bot, bot, "--out", "warm", "--reuse")
    games = actions(tmp_path / "warm")
    assert games == actions(tmp_path / "fresh")
    assert games[0] != games[2]


@pytest.mark.parametrize("fault", ["sys.exit('lost')", "send('action', '00'); continue"])
def test_a_fault_discards_the_program(fault, tmp_path):
    bot = u3t_bot(tmp_path, at_turn=f"if 'YOU O' in body: {fault}")
    fresh, *_ = match(tmp_path, "u3t", bot, "random")
    warm, pids, _ = match(tmp_path, "u3t", bot, "random", "--reuse")
    assert (untimed(warm), statuses(warm)["ok"]) == (untimed(fresh), 6)
    assert len(set(pids)) == 4  # a game that a reused program fails is tried with a new one


@pytest.mark.parametrize(
    "fault",
    [
        {"at_start": "if games > 1: sys.exit(3)"},
        {"at_start": "if games > 1: time.sleep(600)"},
        {"at_turn": "if games > 1: send('action', '00'); continue"},
    ],
)
def test_a_bot_loses_nothing_by_failing_to_start_anew(fault, tmp_path):
    bot, flags = u3t_bot(tmp_path, **fault), ("--name", "ann", "--startup-ms", 3000)
    fresh, *_ = match(tmp_path, "u3t", bot, "random", *flags)
    warm, _, log = match(tmp_path, "u3t", bot, "random", *flags, "--reuse")
    assert untimed(warm) == untimed(fresh)
    assert log.count("game 2 was played again, because ann failed when reused") == 1
    assert log.count("played again") == 1


def test_the_fault_of_a_try_that_does_not_count_is_still_shown(tmp_path):
    bot = u3t_bot(tmp_path, at_turn="if games == 3: raise KeyError('a rare bug')")
    *_, log = match(tmp_path, "u3t", bot, "random", "--reuse")
    assert "and is kept no more: exited with code 1" in log
    assert re.search(r"game 3: first try: .* KeyError: 'a rare bug'", log)


def engine_match(folder, *flags, wants="action", later="pass", words=""):
    engine = program(folder / "engine" / "engine.py", ENGINE.format(wants=wants, later=later))
    bot = u3t_bot(folder, offers="False", at_start="sys.stderr = open(os.devnull, 'w')")
    results, _, log = match(folder, f"engine:{engine} {words}", bot, bot, *flags)
    return untimed(results), log


@pytest.mark.parametrize("wants", ["action", "actions"])
def test_no_bot_loses_by_an_engine_that_fails_to_start_anew(wants, tmp_path):
    fresh, _ = engine_match(tmp_path, wants=wants)
    for later in "sys.exit(1)", "send('fault 1', 'it is stale')":
        warm, log = engine_match(tmp_path, "--reuse", wants=wants, later=later)
        assert (warm, statuses(warm)) == (fresh, {"ok": 8})
        assert log.count("the engine failed when reused") == 1


@pytest.mark.parametrize(
    ("wants", "words", "most"),
    [("action", "", 4), ("actions", "", 4), ("action", "{seed}", 1)],
)
def test_an_engine_is_kept_unless_its_command_has_the_seed(wants, words, most, tmp_path):
    _, log = engine_match(tmp_path, "--reuse", wants=wants, words=words)
    assert max(map(int, re.findall(r"has begun (\d)", log))) == most


def test_an_idle_worker_ends_its_programs(tmp_path):
    # The bot that is X waits until the one that was O, in the other worker, has gone.
    wait = (
        "open(('x' if 'YOU X' in body else 'o') + '.pid', 'w').write(str(os.getpid()))\n"
        "        while 'YOU X' in body and not (os.path.exists('o.pid') and not"
        " os.path.exists('/proc/' + open('o.pid').read())): time.sleep(0.01)"
    )
    flags = "--reuse", "--workers", 2, "--oversubscribe"
    results, *_ = match(tmp_path, "u3t", u3t_bot(tmp_path, at_turn=wait), "random", *flags, games=2)
    assert statuses(results) == {"ok": 4}


def test_what_a_bot_writes_after_its_game_is_no_move_in_the_next(tmp_path):
    bot = u3t_bot(tmp_path, at_start="if games > 1: send('action', '00')")
    results, pids, _ = match(tmp_path, "u3t", bot, "random", "--reuse")
    assert (len(set(pids)), statuses(results)) == (1, {"ok": 8})


def test_no_program_runs_beside_a_game_that_it_has_no_part_in(tmp_path):
    look = (
        "open(f'pids/{sys.argv[1]}', 'w').write(str(os.getpid()));"
        " print('running', *sorted(name for name in os.listdir('pids')"
        " if os.path.exists('/proc/' + open('pids/' + name).read())), file=sys.stderr)"
    )
    (tmp_path / "pids").mkdir()
    bot = u3t_bot(tmp_path, at_turn=look)
    entrants = "".join(f'[[entrants]]\nname = "{name}"\nbot = "{bot} {name}"\n' for name in "abc")
    (tmp_path / "t.toml").write_text(f'game = "u3t"\n[clock]\nmove_ms = 30000\n{entrants}')
    done = bomber("tournament", "t.toml", "--workers", 1, "--reuse", cwd=tmp_path)
    seen = {line.partition("running ")[2] for line in done.stderr.splitlines()}
    assert {"a b", "a c", "b c"} <= seen
    assert "a b c" not in seen


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_kept_program_outlives_a_run_that_is_stopped(number, workers, tmp_path):
    note = "if games == 3: open(f'{os.getpid()}.pid', 'w')"
    arguments = "match", "u3t", u3t_bot(tmp_path, at_start=note), "random", "--games", 1_000_000
    flags = "--reuse", "--freeze", "--workers", workers, *PATIENT
    with start_bomber(*arguments, *flags, cwd=tmp_path, **QUIET) as run:
        wait_until(lambda: list(tmp_path.glob("*.pid")))
        run.send_signal(number)
    wait_for_end([int(path.stem) for path in tmp_path.glob("*.pid")])
    wait_until(lambda: not running_in(tmp_path))


@pytest.mark.parametrize("wire", ["u3tp", "frames"])
def test_check_finds_a_bot_that_carries_state_over(wire, tmp_path):
    def findings(before_game, *flags):
        bot = counting_bot(tmp_path, wire, before_game)
        [report] = json_lines(bomber("check", "u3t", bot, "--json", *flags, cwd=tmp_path).stdout)
        return [[found["code"] for found in report[kind]] for kind in ("problems", "notes")]

    if wire == "u3tp":  # only --reuse makes it a problem, on any wire
        assert findings("None", *PATIENT) == [[], ["carries_state"]]
    assert findings("None", *PATIENT, "--reuse") == [["carries_state"], []]
    assert findings("forget", *PATIENT, "--reuse") == [[], []]


@pytest.mark.parametrize(
    ("bug", "problems", "notes"),
    [
        ({"at_turn": "if games == 3: sys.exit(1)"}, ["carries_state"], []),
        (
            {"at_start": "if games == 1: seat = int(body[0])", "choice": "1 if seat == 1 else -1"},
            ["carries_state"],
            [],
        ),
        ({"offers": "False"}, [], ["not_reused"]),
    ],
)
def test_check_tries_three_games_in_both_seats(bug, problems, notes, tmp_path):
    done = bomber("check", "u3t", u3t_bot(tmp_path, **bug), "--json", "--reuse", *PATIENT)
    [report] = json_lines(done.stdout)
    found = [[each["code"] for each in report[kind]] for kind in ("problems", "notes")]
    assert found == [problems, notes]
