"""With no flags, engines and bots are spoken to as they expect."""

import json
import shlex
import zipfile

import pytest

from bomber.errors import InputError
from bomber.games.external.engine import action_label, label_trials
from bomber.games.external.engine.game import EngineGame
from bomber.games.external.engine.named_labels import named_labels
from bomber.match.dialect import Proof
from bomber.match.run import run_match
from bomber.match.spec import BotSpec, Clock, MatchSpec
from bomber.system.programs import Program
from harness import bomber, json_lines, linux_only
from programs import ANSWERS, GOOD, PYTHON, Game, program

ACTIONS_NOTE = "the engine takes `actions T P`"
NUMBERED_NOTE = "answers only `turn T`"

COUNTED = "open('{}', 'a').write('.')\n"
# Such an engine does not start when it is confined, as none does on macOS or Windows.
UNCONFINABLE = "assert os.access(os.path.dirname(__file__), os.W_OK)\n"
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


def race(wanted, view="steps[seat]", goal=3, turns=10**6, unknown="pass", names="'actions'"):
    """The first to make `goal` steps wins. It does `unknown` with a label that is not `wanted`.

    With the prelude's `action` and with `names`, its code names both labels, so it is tried.
    """
    return f"""
{names}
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


def scores_here(folder, engine, *bots, games=1):
    """Of the last game. `engine` is a command."""
    game = EngineGame(tuple(shlex.split(engine)), str(folder))
    commands = (shlex.split(program(folder / f"bot{n}.py", bot)) for n, bot in enumerate(bots))
    seats = tuple(BotSpec(each[-1], "frames", tuple(each)) for each in commands)
    results = [run_match(MatchSpec(game, seats, 1, Clock(0))) for _ in range(games)]
    return [player.score for player in results[-1].players]


@pytest.fixture
def counted_copies(monkeypatch):
    """Copies run unconfined, so that they can count their starts."""
    monkeypatch.setattr(label_trials, "can_confine", lambda: True)
    monkeypatch.setattr(label_trials, "confined_copy", lambda game: game)


@pytest.fixture
def no_confinement(monkeypatch):
    """As on macOS and Windows."""
    monkeypatch.setattr(label_trials, "can_confine", lambda: False)


@linux_only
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


@linux_only
def test_a_skipped_label_is_found_in_a_game_of_one_turn(tmp_path):
    assert scores(Game(tmp_path, WAIT, STEP, engine=race("actions", turns=1))) == [0, 1]


@pytest.mark.parametrize("names", ["'actions'", "actions = 0"])
def test_a_skipped_label_is_found_at_the_end_of_a_long_game(tmp_path, counted_copies, names):
    engine = race("?", "'go'", goal=520, turns=520, names=names)
    engine = program(tmp_path / "engine.py", engine.replace("'?'", "'snoitca'[::-1]"))
    assert scores_here(tmp_path, engine, STEP) == [520]


def test_a_game_that_never_shows_its_label_is_not_followed_without_end(
    tmp_path, counted_copies, monkeypatch
):
    monkeypatch.setattr(action_label, "_TRIAL_TURNS", ())
    monkeypatch.setattr(action_label, "_LAST_TRIAL_TURN_IN_DOUBT", 20)
    engine = program(tmp_path / "engine.py", race("actions", "'go'", goal=999))
    with pytest.raises(InputError, match=r"(?s)20 turns have not shown it.*--action-label"):
        scores_here(tmp_path, engine, STEP)


def noisy(folder, wanted, noise):
    """Only its scores show the steps, and each has up to `noise` added by chance."""
    scores = f"*(n + {noise} * int.from_bytes(os.urandom(4)) / 2**32 for n in steps.values()))"
    engine = race(wanted, "'go'", turns=3).replace("*steps.values())", scores)
    return program(folder / "engine.py", engine)


@pytest.mark.parametrize("wanted", ["action", "actions"])
def test_a_label_is_found_under_noise_in_the_scores(tmp_path, counted_copies, wanted):
    assert scores_here(tmp_path, noisy(tmp_path, wanted, 0.5), STEP) == [pytest.approx(3.25, 0.1)]


@pytest.mark.parametrize("wanted", ["action", "actions"])
def test_a_label_is_found_among_dice_that_only_frames_show(tmp_path, counted_copies, wanted):
    # Each copy rolls other dice, but each run of this test the same.
    dice = "dice = __import__('random').Random(os.path.getsize('engines')); rolled = 0"
    view = "(rolled := rolled + dice.randint(1, 6)) + steps[seat]"
    engine = race(wanted, view, goal=12, turns=12).replace("board =", f"{dice}; board =")
    engine = engine.replace("*steps.values())", "0)")
    game = EngineGame(tuple(shlex.split(program(tmp_path / "e.py", engine))), str(tmp_path))
    bot = BotSpec("bot", "frames", tuple(shlex.split(program(tmp_path / "bot.py", STEP))))
    run_match(MatchSpec(game, (bot,), 1, Clock(0)))
    assert (game.dialect.label, game.dialect.proof) == (wanted, Proof.HEARD)


def test_a_hidden_label_is_found_under_noise_though_the_code_leaves_no_doubt(
    tmp_path, counted_copies
):
    engine, path = noisy(tmp_path, "?", 0.5), tmp_path / "engine.py"
    code = path.read_text().replace("'actions'", "actions = 0").replace("'?'", "'snoitca'[::-1]")
    path.write_text(code)
    assert not named_labels(Program(tuple(shlex.split(engine)), str(tmp_path))).doubt
    assert scores_here(tmp_path, engine, STEP) == [pytest.approx(3.25, 0.1)]


def test_a_result_that_chance_leaves_in_doubt_is_not_given(tmp_path, counted_copies):
    with pytest.raises(InputError, match=r"(?s)chance hides what actions do.*--action-label"):
        scores_here(tmp_path, noisy(tmp_path, "actions", 1000), STEP)


@linux_only
def test_bots_that_wait_at_first_only_put_off_finding_the_label(tmp_path):
    late = "frame(), frame()\nfor n in range(999): frame(); send('action', 'STEP' * (n > 20))"
    assert scores(Game(tmp_path, late, WAIT, engine=race("actions"))) == [3, 0]


@linux_only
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


@linux_only
def test_an_engine_that_a_bad_action_crashes_is_not_given_a_label_that_it_skips(tmp_path):
    engine = race("action", "'#' * turn").replace("body == ['STEP']", "int(body[0])")
    game = Game(tmp_path, WAIT, engine=engine, flags=["--max-turns", 20])
    assert (game.exit_code, game.result) == (1, None)
    assert "ValueError" in game.log


@pytest.mark.parametrize(("names", "copies"), [("", 0), ("actions = 0", 1), ("'actions'", 3)])
def test_the_published_label_costs_copies_only_if_the_code_names_the_other(
    tmp_path, counted_copies, names, copies
):
    engine = race("action", "'#' * steps[seat] + '.'", goal=70, names=names)
    assert scores_here(tmp_path, program(tmp_path / "engine.py", engine), STEP) == [70]
    assert starts(tmp_path) == 1 + copies


def test_a_game_in_which_nothing_changes_costs_one_copy_a_trial(tmp_path, counted_copies):
    engine = program(tmp_path / "engine.py", race("action", turns=20))
    assert scores_here(tmp_path, engine, WAIT) == [0]
    assert starts(tmp_path) == 1 + 2  # at turn 14, and at the end


# It has no prelude, and records each game at an absolute path.
RECORDING = """
import os
record = open(os.path.dirname(__file__) + '/record', 'a')
input(), input(), input()
print('START settings', 'STOP', sep='\\n')
steps = 0
for turn in range(1, 5):
    print(f'START turn {turn} 1', VIEW, 'STOP', sep='\\n')
    head, body, _ = input(), input(), input()
    steps += HEARS
print(steps, file=record, flush=True)
print('START result', 'SCORES', steps, 'STOP', sep='\\n')
"""


def recording(folder, hears, view="turn", name="engine.py"):
    (folder / name).write_text(RECORDING.replace("HEARS", hears).replace("VIEW", view))
    return shlex.join([PYTHON, "-S", str(folder / name)])


@pytest.mark.parametrize(
    "hears",
    ["True", "head.split()[1] == 'action'", "head == f'START actions {turn} 1'"],
    ids=["either label", "the published label", "the other label"],
)
def test_with_no_confinement_an_engine_plays_one_true_game(tmp_path, no_confinement, hears):
    assert scores_here(tmp_path, recording(tmp_path, hears), STEP) == [4]
    assert (tmp_path / "record").read_text() == "4\n"


def test_with_no_confinement_an_engine_that_names_both_labels_needs_the_flag(
    tmp_path, no_confinement
):
    engine = program(tmp_path / "engine.py", race("actions", "turn"))
    with pytest.raises(InputError, match=r"(?s)may name both.*--action-label actions"):
        scores_here(tmp_path, engine, STEP)
    assert starts(tmp_path) == 1


@pytest.mark.parametrize("wanted", ["action", "actions"])
def test_with_no_confinement_an_engine_that_checks_its_labels_needs_no_flag(
    tmp_path, no_confinement, wanted
):
    hears = f"head.split()[1] == {wanted!r} or os._exit(0) or ('action', 'actions')"
    assert scores_here(tmp_path, recording(tmp_path, hears), STEP) == [4]
    assert (tmp_path / "record").read_text() == "4\n"


@pytest.mark.parametrize(
    "label",
    [
        "'act' + 'ions'",
        "'action' 's'",
        "'action' + ('s' if turn else '')",
        "KIND + 's'",
        "f'{KIND}s'",
        "'%ss' % KIND",
        "'{}s'.format(KIND)",
        "(lambda word: word + 's')('action')",
        "''.join([KIND, 's'])",
        "'action{}'.format('s')",
        "('action', 'actions')[1]",
    ],
)
def test_with_no_confinement_a_label_in_parts_needs_the_flag(tmp_path, no_confinement, label):
    lines = "0", "KIND: str = 'action'", f"steps += head.split()[1] == ({label})"
    with pytest.raises(InputError, match=r"(?s)may name both.*--action-label"):
        scores_here(tmp_path, recording(tmp_path, "\n    ".join(lines)), STEP)


@pytest.mark.parametrize(
    "line",
    [
        "f'RESTART {turn}s', f'STOP {turn}s', f'the action took {turn}s'",
        "label = 'action'; f'no {label} within {turn}s', ('n', 's'), {'s': 1}, label == 's'",
        "'faction' + 's' * turn",
        "log = {'action': 's'}; log['action']",
        "head == 'action'\n    f'{head}s'",
    ],
)
def test_with_no_confinement_another_s_is_no_part_of_the_label(tmp_path, no_confinement, line):
    hears = f"head.split()[1] == 'action'\n    {line}"
    assert scores_here(tmp_path, recording(tmp_path, hears), STEP) == [4]


@pytest.mark.parametrize(
    ("hears", "turns", "view", "sign"),
    [
        ("head.split()[1] == 'snoitca'[::-1]", 5, "turn", "its code shows neither"),
        ("head.split()[1] == 'action' + chr(115)", 999, "steps", "no action has changed"),
    ],
)
def test_with_no_confinement_unread_code_in_doubt_is_refused(
    tmp_path, no_confinement, hears, turns, view, sign
):
    engine = recording(tmp_path, "head.split()[1] == 'action'", view, "engine.sh")  # read in part
    assert scores_here(tmp_path, engine, STEP) == [4]
    code = RECORDING.replace("range(1, 5)", f"range(1, {turns})").replace("VIEW", view)
    (tmp_path / "engine.sh").write_text(code.replace("HEARS", hears))
    with pytest.raises(InputError, match=f"(?s){sign}.*--action-label"):
        scores_here(tmp_path, engine, STEP)


@pytest.mark.parametrize(
    "hears",
    [
        "' actions ' in head",
        "' action ' in head or {'actions': 0}['actions']",
        "head.split()[1] == open(os.path.dirname(__file__) + '/label.txt').read()",
        "head.split()[1] == 'action' + 's'",
    ],
    ids=["in a longer string", "beside a key", "from a file", "from parts"],
)
def test_a_label_that_the_code_does_not_spell_out_is_tried(tmp_path, counted_copies, hears):
    (tmp_path / "label.txt").write_text("actions")
    assert scores_here(tmp_path, recording(tmp_path, hears), STEP) == [4]


FRAMES = "print('START settings', 'STOP')\n"


@pytest.mark.parametrize(
    ("command", "files", "only"),
    [
        ("e.py", {"e.py": FRAMES + "read('action') # the engine's own"}, "action"),
        ("e.py", {"e.py": FRAMES + "actions = read('action')"}, None),
        ("e.py", {"e.py": FRAMES + "log['actions']"}, None),
        ("e.py a.cfg", {"e.py": FRAMES + "read('action')", "a.cfg": "label=actions"}, None),
        ("e.py", {"e.py": FRAMES + "assert label in ('actions', 'action')"}, "action"),
        ("e.py", {"e.py": FRAMES + r"re.match(r'START\s+actions? ', line)"}, "action"),
        ("e.py", {"e.py": FRAMES + "read('action') # a bot", "bot.py": "'actions'"}, "action"),
        ("e.py", {"e.py": FRAMES + "read('actions'), log['action']"}, None),
        ("e.py actions", {"e.py": FRAMES + "read('action')"}, None),
        ("e.py", {"e.py": "import elsewhere; log['action']"}, None),
        ("e.py", {"e.py": "from a import wire", "a/wire.py": "'START actions %d'"}, "actions"),
        ("e.js", {"e.js": "require('./io')", "io/index.js": "`START actions ${t}`"}, "actions"),
        ("e.sh", {"e.sh": "python real.py", "real.py": "'START actions'"}, "actions"),
        ("Main", {"Main.class": "\0Wire\0", "Wire.class": "\0\16START actions "}, "actions"),
        ("Main", {"Main.class": FRAMES + "START action "}, None),
        ("Main", {"Main.class": "\0\16START actions \1\0\6action\1"}, None),
        ("e.jar", {"e.jar": "not a zip"}, None),
    ],
)
def test_the_label_that_an_engines_code_names(tmp_path, command, files, only):
    for name, code in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code)
    assert named_labels(Program(("run", *command.split()), str(tmp_path))).only == only


@pytest.mark.parametrize(
    ("name", "code", "is_in_doubt"),
    [
        ("e.sh", "case $kind in actions) echo 'action taken';; esac", True),
        ("e.sh", "actions=1; read 'action' $actions ${actions} # no actions", False),
        ("e.js", "const on = { actions(body) {} }; on[kind]?.(body)", True),
        ("e.py", "getattr(self, f'on_{kind}')\ndef on_actions(self): 0", True),
        ("e.py", "getattr(self, kind), {'action': 1}\ndef actions(self): 0", True),
        ("e.py", "actions = [input()]; getattr(self, 'go')", False),
    ],
)
def test_a_label_without_quotes_leaves_doubt(tmp_path, name, code, is_in_doubt):
    (tmp_path / name).write_text(FRAMES + code)
    assert bool(named_labels(Program(("run", name), str(tmp_path))).doubt) == is_in_doubt


def test_the_label_in_a_jar(tmp_path):
    with zipfile.ZipFile(tmp_path / "e.jar", "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("game/Main.class", "START actions " * 9)
    assert named_labels(Program(("java", "-jar", "e.jar"), str(tmp_path))).only == "actions"


@linux_only
def test_a_copy_of_the_engine_reads_its_files_and_overwrites_none(tmp_path):
    (tmp_path / "goal").write_text("20")
    opens = "log = open('log', 'w', buffering=1); print('go', file=log)\n"
    engine = race("action", "print(turn, file=log) or steps[seat]", goal="int(open('goal').read())")
    assert scores(Game(tmp_path, STEP, engine=opens + engine)) == [20]
    assert (tmp_path / "log").read_text().split() == ["go", *map(str, range(1, 21))]


@linux_only
@pytest.mark.parametrize("wanted", ["action", "actions"])
def test_a_copy_of_the_engine_writes_to_no_absolute_path(tmp_path, wanted):
    engine = race(wanted, "7 * turn, steps[seat]", goal=5, turns=5)
    record = f"print(steps, file=open({str(tmp_path / 'record')!r}, 'w'))"
    engine = engine.replace("send('result'", f"{record}; send('result'")
    assert scores(Game(tmp_path, STEP, engine=engine)) == [5]
    assert (tmp_path / "record").read_text() == "{1: 5}\n"
    assert starts(tmp_path) == 1 + (wanted == "actions")


@linux_only
def test_the_trial_of_wide_seeds_records_no_game(tmp_path):
    engine = recording(tmp_path, "True", "os.environ['BOMBER_SEED']")
    assert EngineGame(tuple(shlex.split(engine))).takes_wide_seeds(1)
    assert not (tmp_path / "record").exists()


@pytest.mark.parametrize(
    "engine",
    [
        UNCONFINABLE + race("actions", turns=4),
        race("actions", "turn, steps[seat], turn < 2 or os.utime(__file__)", turns=4),
    ],
    ids=["at once", "late"],
)
def test_an_engine_that_fails_when_it_is_confined_plays_no_made_up_game(tmp_path, engine):
    game = Game(tmp_path, STEP, engine=engine)
    assert (game.exit_code, game.result, starts(tmp_path)) == (2, None, 2)
    assert "--action-label" in game.log


def test_an_engine_that_checks_its_labels_plays_though_it_fails_when_confined(tmp_path):
    engine = UNCONFINABLE + race("action", "'go'", goal=20, unknown="sys.exit()")
    assert scores(Game(tmp_path, STEP, engine=engine)) == [20]


@linux_only
def test_no_bot_loses_on_time_for_a_copy_of_the_engine(tmp_path):
    engine = """
import time; time.sleep(0.6); 'actions'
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


def test_chance_in_many_places_does_not_pass_for_the_effect_of_a_label(tmp_path, counted_copies):
    # Each copy tosses other coins, but each run of this test the same.
    toss = "__import__('random').Random(os.path.getsize(os.path.dirname(__file__) + '/engines'))"
    coins = f"' '.join(format({toss}.getrandbits(300) * (turn - 1), '0300b'))"
    engine = program(tmp_path / "engine.py", race("actions", coins, turns=2))
    assert scores_here(tmp_path, engine, STEP, WAIT) == [2, 0]


@pytest.mark.parametrize(
    "heads", ["n > 1", "n in (1, 5, 7)"], ids=["in one copy", "in three pairs"]
)
def test_a_lucky_run_of_one_coin_does_not_pass_for_a_label(tmp_path, counted_copies, heads):
    start = "(n := os.path.getsize(os.path.dirname(__file__) + '/engines'))"
    engine = race("actions", f"turn, {start} and turn == 3 and {heads}, steps[seat]", turns=3)
    assert scores_here(tmp_path, program(tmp_path / "engine.py", engine), STEP) == [3]


@linux_only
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
    game = Game(tmp_path, bot, bot, engine=race("action", names=""), flags=flags)
    assert (game.statuses, game.result["winner"]) == (["crashed"] * 2, None)
    assert (game.result["reason"], game.result["turns"]) == ("all_out", 12)
    assert bomber("verify", tmp_path / "r.jsonl").returncode == 0


def old_programs(folder):
    engine = program(folder / "engine.py", race("actions", unknown="sys.exit()"))
    old = COUNTED.format("bots") + NUMBERED.replace("f'a{turn}'", "'STEP'")
    return f"engine:{engine}", f"frames:{program(folder / 'old.py', old)}"


def test_a_match_works_the_dialect_out_once_for_all_its_workers(tmp_path):
    engine, old = old_programs(tmp_path)
    new = f"frames:{program(tmp_path / 'new.py', WAIT)}"
    flags = "--games", 4, "--workers", 2, "--oversubscribe", "--out", "out", "--json"
    done = bomber("match", engine, old, new, *flags, cwd=tmp_path)
    assert json_lines(done.stdout)[-1]["wins"] == 4
    assert (done.stderr.count(ACTIONS_NOTE), done.stderr.count(NUMBERED_NOTE)) == (1, 1)
    # The first game starts again for each finding, and the bot also has its trials.
    assert (starts(tmp_path), starts(tmp_path, "bots")) == (4 + 2, 4 + 4)


@pytest.mark.parametrize(("names", "copies"), [("actions = 0", 3), ("'actions'", 5)])
def test_a_run_stops_trying_labels_only_if_the_code_leaves_no_doubt(
    tmp_path, counted_copies, names, copies
):
    engine = program(tmp_path / "engine.py", race("action", turns=2, names=names))
    scores_here(tmp_path, engine, WAIT, games=5)
    assert starts(tmp_path) == 5 + copies


def test_check_passes_an_old_bot_and_names_the_dialect(tmp_path):
    done = bomber("check", *old_programs(tmp_path), "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["passed"]
    assert (done.stderr.count(ACTIONS_NOTE), done.stderr.count(NUMBERED_NOTE)) == (1, 1)
