"""With no flags, engines and bots are spoken to as they expect."""

import json

import pytest

from harness import bomber, json_lines, linux_only
from programs import ANSWERS, GOOD, Game, program

ACTIONS_NOTE = "the engine takes `actions T P`"
NUMBERED_NOTE = "answers only `turn T`"

COUNTED = "open('{}', 'a').write('.')\n"
# Such an engine's copies run unconfined, so that their starts are counted too.
UNCONFINED = "assert os.access(os.path.dirname(__file__), os.W_OK)\n"
STEP = "frame(), frame()\nwhile True: frame(); send('action', 'STEP')"
WAIT = STEP.replace("STEP", "WAIT")
NUMBERED = """
frame(), frame()
for turn in range(1, 99):
    assert frame()[0] == f'turn {turn}'
    send(f'action {turn}', f'a{turn}')
"""
AHEAD = """
frame(), frame()
for turn in range(1, 99):
    send(f'action {turn}', f'a{turn}')
    assert frame()[0] == f'turn {turn}'
"""


def race(wanted, view="steps[seat]", goal=3, turns=10**6, unknown="pass"):
    """The first to make `goal` steps wins. It does `unknown` with a label that is not `wanted`."""
    return f"""
open(os.path.dirname(__file__) + '/engines', 'a').write('.')
steps = dict.fromkeys(range(1, int(frame()[1][0]) + 1), 0)
board = os.urandom(8).hex()
send('settings')
for turn in range(1, {turns} + 1):
    for seat in steps:
        send(f'turn {{turn}} {{seat}}', {view})
        label, body = frame()
        if label.split()[0] not in {wanted!r}.split():
            {unknown}
        elif body == ['STEP']:
            steps[seat] += 1
    if max(steps.values()) >= {goal}:
        break
send('result', 'SCORES', *steps.values())
"""


def starts(folder, name="engines"):
    return len((folder / name).read_text())


def scores(game):
    assert game.exit_code == 0, game.log
    return [player["score"] for player in game.result["players"]]


@pytest.mark.parametrize(
    "engine",
    [
        race("actions", "board, steps[seat]"),
        race("actions", "f'TURN {turn} AT {steps[seat]}'"),
        race("actions", "'go'", turns=3),
        race("actions", "f'BALL {7 * turn % 10} AT {steps[seat]}', '#' * turn"),
        race("actions", "f'WIND {os.urandom(4).hex()} AT {steps[seat]}'"),
        race("actions", "f'{board[: turn + 4]} {steps[seat]}'"),
        race("actions", "os.urandom(8).hex() if turn > 9 else turn, steps[seat]"),
        race("actions", "os.urandom(8).hex()", turns=3),
    ],
    ids=[
        *("on a random board", "beside a turn counter", "where only the result shows it"),
        *("beside a ball and a timer", "beside chance in each turn", "as a random board is shown"),
        *("with chance that begins late", "where all but the result is chance"),
    ],
)
def test_a_label_that_is_skipped_in_silence_is_found_out(tmp_path, engine):
    game = Game(tmp_path, WAIT, STEP, engine=engine, flags=["--replay", "r.jsonl"])
    assert (scores(game), game.result["turns"]) == ([0, 3], 3)
    assert game.log.count(ACTIONS_NOTE) == 1
    assert json.loads(bomber("verify", tmp_path / "r.jsonl", "--json").stdout)["result"] == (
        game.result
    )


def test_a_skipped_label_is_found_in_a_game_of_one_turn(tmp_path):
    assert scores(Game(tmp_path, WAIT, STEP, engine=race("actions", turns=1))) == [0, 1]


def test_bots_that_wait_at_first_only_put_off_finding_the_label(tmp_path):
    late = "frame(), frame()\nfor n in range(999): frame(); send('action', 'STEP' * (n > 20))"
    assert scores(Game(tmp_path, late, WAIT, engine=race("actions"))) == [3, 0]


@pytest.mark.parametrize(
    ("engine", "bot", "expected"),
    [
        (race("action", "'go'", goal=10), STEP, [10]),
        (race("action actions", turns=10), WAIT, [0]),
        (race("action", turns=10, unknown="steps[seat] -= 5"), WAIT, [0]),
        (race("action", "os.urandom(8).hex(), steps[seat]", goal=15), STEP, [15]),
        (race("action", "os.urandom(8).hex()", turns=15), WAIT, [0]),
    ],
    ids=["frames that hide all", "idle bots", "unknown labels are punished", "chance", "only that"],
)
def test_an_engine_that_hears_the_published_label_keeps_it(tmp_path, engine, bot, expected):
    game = Game(tmp_path, bot, engine=engine)
    assert (scores(game), game.log) == (expected, "")


def test_an_engine_that_a_bad_action_crashes_is_not_given_a_label_that_it_skips(tmp_path):
    engine = race("action", "'#' * turn").replace("body == ['STEP']", "int(body[0])")
    game = Game(tmp_path, WAIT, engine=engine, flags=["--max-turns", 20])
    assert (game.exit_code, game.result) == (1, None)
    assert "ValueError" in game.log


@pytest.mark.parametrize("goal", [5, 70])
def test_the_published_dialect_costs_one_copy_of_the_engine(tmp_path, goal):
    engine = UNCONFINED + race("action", "'#' * steps[seat] + '.'", goal=goal)
    game = Game(tmp_path, COUNTED.format("bots") + STEP, engine=engine)
    assert (scores(game), starts(tmp_path), starts(tmp_path, "bots")) == ([goal], 2, 1)


def test_a_copy_of_the_engine_reads_its_files_and_overwrites_none(tmp_path):
    (tmp_path / "goal").write_text("20")
    opens = "log = open('log', 'w', buffering=1); print('go', file=log)\n"
    engine = race("action", "print(turn, file=log) or steps[seat]", goal="int(open('goal').read())")
    assert scores(Game(tmp_path, STEP, engine=UNCONFINED + opens + engine)) == [20]
    assert (tmp_path / "log").read_text().split() == ["go", *map(str, range(1, 21))]
    assert starts(tmp_path) == 2


@linux_only
@pytest.mark.parametrize("wanted", ["action", "actions"])
def test_a_copy_of_the_engine_writes_to_no_absolute_path(tmp_path, wanted):
    engine = race(wanted, "7 * turn, steps[seat]", goal=5, turns=5)
    record = f"print(steps, file=open({str(tmp_path / 'record')!r}, 'w'))"
    engine = engine.replace("send('result'", f"{record}; send('result'")
    assert scores(Game(tmp_path, STEP, engine=engine)) == [5]
    assert (tmp_path / "record").read_text() == "{1: 5}\n"
    assert starts(tmp_path) == 1 + (wanted == "actions")


def test_an_engine_that_fails_late_when_it_is_confined_is_tried_unconfined(tmp_path):
    view = "turn, steps[seat], turn < 2 or os.utime(__file__)"
    assert scores(Game(tmp_path, STEP, engine=race("actions", view, turns=4))) == [3]


def test_an_engine_that_starts_only_in_its_own_folder_is_tried_there(tmp_path):
    engine = f"assert os.path.samefile('.', {str(tmp_path)!r})" + race(
        "actions", "7 * turn", turns=3
    )
    assert scores(Game(tmp_path, STEP, WAIT, engine=engine)) == [3, 0]


def test_no_bot_loses_on_time_for_a_copy_of_the_engine(tmp_path):
    engine = """
import time; time.sleep(0.6)
frame(); send('settings')
for turn in range(1, 17):
    send(f'turn {turn} 1', 2 * turn); send(f'turn {turn} 2', 2 * turn)
    if turn > 13 and (frame()[1], frame()[1]) != (['STEP'], ['STEP']):
        send('result', 'SCORES', 0, 0)
    elif turn <= 13:
        frame(), frame()
send('result', 'SCORES', 1, 1)
"""
    slower = "import time\n" + STEP.replace("; send", "; time.sleep(0.01); send")
    game = Game(tmp_path, STEP, slower, engine=engine, flags=["--timeout-ms", 400])
    assert scores(game) == [1, 1]
    assert max(player["longest_ms"] for player in game.result["players"]) < 400


def test_chance_in_many_places_does_not_pass_for_the_effect_of_a_label(tmp_path):
    # Each copy tosses other coins, but each run of this test the same.
    toss = "__import__('random').Random(os.path.getsize(os.path.dirname(__file__) + '/engines'))"
    coins = f"' '.join(format({toss}.getrandbits(300) * (turn - 1), '0300b'))"
    game = Game(tmp_path, STEP, WAIT, engine=UNCONFINED + race("actions", coins, turns=2))
    assert scores(game) == [2, 0]


def test_an_engine_that_fails_on_the_other_label_is_not_given_it(tmp_path):
    engine = race("action", turns=2, unknown="assert 'actions' not in label")
    game = Game(tmp_path, WAIT, engine=engine)
    assert (scores(game), game.log) == ([0], "")


def test_a_given_label_is_not_put_on_trial(tmp_path):
    flags = "--action-label", "action"
    game = Game(tmp_path, STEP, engine=race("actions", turns=10), flags=flags)
    assert (scores(game), starts(tmp_path)) == ([0], 1)


def test_each_bot_gets_the_turn_label_that_it_needs(tmp_path):
    plain = NUMBERED.replace("f'turn {turn}'", "'turn'")
    game = Game(tmp_path, NUMBERED, plain, AHEAD, engine="referee(label='actions')")
    assert game.statuses == ["ok"] * 3
    assert [game.heard(seat) for seat in (1, 2, 3)] == [ANSWERS] * 3
    assert (game.log.count(NUMBERED_NOTE), game.log.count("Error")) == (2, 0)


def test_a_bot_that_waits_for_a_numbered_turn_gets_one(tmp_path):
    bot = NUMBERED.replace("assert frame()[0] == f'turn {turn}'", "while frame()[0] == 'turn': 0")
    game = Game(tmp_path, bot, flags=["--timeout-ms", 1500, "--startup-ms", 1500])
    assert (game.statuses, game.heard(1)) == (["ok"], ANSWERS)


def test_a_bot_that_fails_under_both_labels_keeps_its_first_fault(tmp_path):
    game = Game(tmp_path, "frame(), frame(); sys.exit(f'got {frame()[0]}!')", GOOD)
    assert game.statuses == ["crashed", "ok"]
    assert "got turn!" in game.player(1)["fault"]
    assert "turn 1!" not in game.log


def test_a_bot_that_fails_by_chance_gets_no_second_try(tmp_path):
    bot = "frame(), frame(), frame(); open('failed', 'w'); sys.exit(1)"
    game = Game(tmp_path, f"if not os.path.exists('failed'): {bot}\n{GOOD}", GOOD)
    assert game.statuses == ["crashed", "ok"]
    assert NUMBERED_NOTE not in game.log


@pytest.mark.parametrize(("bad_games", "played"), [(2, 2), (3, 0)])
def test_a_bot_that_fails_under_both_labels_is_tried_in_three_games(tmp_path, bad_games, played):
    view = "os.path.getsize('engines'), '#' * steps[seat]"
    engine = program(tmp_path / "engine.py", race("action", view))
    old = f"""
    frame(), frame()
    while (turn := frame())[0] != 'turn' and int(turn[1][0]) > {bad_games}: send('action', 'STEP')
    """
    bots = (f"frames:{program(tmp_path / f'{n}.py', bot)}" for n, bot in enumerate([old, STEP]))
    flags = "--games", 4, "--workers", 1, "--json", "--action-label", "action"
    *results, _ = json_lines(
        bomber("match", f"engine:{engine}", *bots, *flags, cwd=tmp_path).stdout
    )
    assert (
        sum(all(seat["status"] == "ok" for seat in each["players"]) for each in results) == played
    )


def test_numbered_actions_that_come_far_ahead_wait_for_their_turns(tmp_path):
    bot = r"os.write(1, b''.join(b'START action %d\na%d\nSTOP\n' % (n, n) for n in range(1, 50)))"
    game = Game(tmp_path, bot)
    assert (game.statuses, game.heard(1)) == (["ok"], ANSWERS)


@pytest.mark.parametrize(
    ("labels", "fault"),
    [("(1, 1)", "no turn asked for"), ("range(1, 10**9)", "--frame-mb")],
)
def test_actions_ahead_need_the_right_number_and_have_a_limit(tmp_path, labels, fault):
    bot = f"""
    frame(), frame(), frame()
    for n in {labels}: send(f'action {{n}}', 'x' * 299_999)
    sys.stdin.read()
    """
    # The bot gets no second turn, and the game lasts until it is out.
    engine = """
    frame(); send('settings'); send('turn 1 1', 1); frame()
    while not os.path.exists('r.jsonl') or 'protocol: ' not in open('r.jsonl').read():
        send('turn 1 2', os.urandom(8).hex()); frame(); time.sleep(0.01)
    send('result', 'SCORES 0 0')
    """
    game = Game(tmp_path, bot, WAIT, engine=engine, flags=["--frame-mb", 1, "--replay", "r.jsonl"])
    assert game.statuses == ["protocol", "ok"]
    assert fault in game.player(1)["fault"]


def test_a_game_whose_seats_are_all_out_ends_and_its_replay_verifies(tmp_path):
    bot = "frame(), frame(), frame(); send('action', 'STEP')"
    flags = "--replay", "r.jsonl", "--max-turns", 500
    game = Game(tmp_path, bot, bot, engine=race("action"), flags=flags)
    assert (game.statuses, game.result["winner"]) == (["crashed"] * 2, None)
    assert (game.result["reason"], game.result["turns"]) == ("all_out", 12)
    assert bomber("verify", tmp_path / "r.jsonl").returncode == 0


def old_programs(folder):
    engine = program(folder / "engine.py", UNCONFINED + race("actions", unknown="sys.exit()"))
    old = COUNTED.format("bots") + NUMBERED.replace("f'a{turn}'", "'STEP'")
    return f"engine:{engine}", f"frames:{program(folder / 'old.py', old)}"


def test_a_match_works_the_dialect_out_once_for_all_its_workers(tmp_path):
    engine, old = old_programs(tmp_path)
    new = f"frames:{program(tmp_path / 'new.py', WAIT)}"
    flags = "--games", 4, "--workers", 2, "--oversubscribe", "--out", "out", "--json"
    done = bomber("match", engine, old, new, *flags, cwd=tmp_path)
    assert json_lines(done.stdout)[-1]["wins"] == 4
    assert (done.stderr.count(ACTIONS_NOTE), done.stderr.count(NUMBERED_NOTE)) == (1, 1)
    # The first game starts again for each finding, and each program also has its trials.
    assert (starts(tmp_path), starts(tmp_path, "bots")) == (4 + 4, 4 + 4)


def test_a_match_stops_trying_labels_that_make_no_difference(tmp_path):
    engine = program(tmp_path / "engine.py", UNCONFINED + race("action", turns=2))
    bot = f"frames:{program(tmp_path / 'bot.py', WAIT)}"
    flags = "--games", 6, "--workers", 1
    assert bomber("match", f"engine:{engine}", bot, bot, *flags, cwd=tmp_path).returncode == 0
    assert starts(tmp_path) == 6 + 3 * 3


def test_check_passes_an_old_bot_and_names_the_dialect(tmp_path):
    done = bomber("check", *old_programs(tmp_path), "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["passed"]
    assert (done.stderr.count(ACTIONS_NOTE), done.stderr.count(NUMBERED_NOTE)) == (1, 1)
