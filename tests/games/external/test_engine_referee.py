import pytest

from harness import bomber, json_lines
from programs import ANSWERS, GOOD, Game, write_config

OPENING = "frame(); send('settings'); send('turn 1 1', 1); frame(); "


def test_the_last_line_is_the_winner_and_display_shows_each_turn(tmp_path):
    config = write_config(tmp_path, GOOD, GOOD, engine="referee(ending=lambda seat: 'WINNER 2')")
    run = bomber("dispatch", config, "DISPLAY", "Debug", cwd=tmp_path)
    assert (run.returncode, run.stdout.splitlines()[-1]) == (0, "2")
    assert "-- turn 3, seat 2\n3\n5\n> a3\n" in run.stdout
    assert "engine < START action 3 2" in run.stderr


def test_json_is_all_that_stdout_holds(tmp_path):
    run = bomber("dispatch", write_config(tmp_path, GOOD), "display", "--json", cwd=tmp_path)
    (result,) = json_lines(run.stdout)
    assert list(result) == ["winner", "turns", "reason", "seed", "players"]
    assert list(result["players"][0])[:5] == ["seat", "name", "rank", "status", "missed"]
    assert (result["winner"], result["turns"]) == (1, 3)


@pytest.mark.parametrize(
    ("told", "winner"),
    [
        (("WINNER -1", "WINNER -1"), None),
        (("WINNER 0", "WINNER 0"), None),
        (("4", "WINNER 2"), 2),
        (("WINNER 1", "4"), 1),
        (("WINNER 1", "WINNER -1"), 1),
        (("WINNER 0", "WINNER 2"), 2),
        (("WINNER 1", "WINNER 2"), None),
    ],
)
def test_the_winner_is_found_however_the_engine_tells_it(tmp_path, told, winner):
    game = Game(tmp_path, GOOD, GOOD, engine=f"referee(ending=lambda seat: {told}[seat - 1])")
    assert (game.statuses, game.result["winner"]) == (["ok", "ok"], winner)


def test_an_engine_that_lingers_after_the_winner_is_ended(tmp_path):
    assert Game(tmp_path, GOOD, engine="referee(); time.sleep(99)").result["winner"] == 1


def test_a_crash_on_the_winner_frame_is_no_fault(tmp_path):
    game = Game(tmp_path, "frame(), frame()\nwhile True: send('action', int(frame()[1][0]))")
    assert (game.statuses, game.log) == (["ok"], "")


@pytest.mark.parametrize(
    "engine",
    [
        "referee(label='actions')",
        "sys.exit = lambda *_: time.sleep(99); referee(label='actions')",
        "print = lambda *a, **k: k and __builtins__.print(*a, **k); referee(label='actions')",
        "print = lambda *a, **k: __builtins__.print(*a, **k) if k else time.sleep(99);"
        "referee(label='actions')",
    ],
    ids=["complains and exits", "complains and stays", "just exits", "falls silent"],
)
def test_an_engine_that_wants_the_other_label_gets_a_second_try(tmp_path, engine):
    game = Game(tmp_path, GOOD, GOOD, engine=engine, flags=["--startup-ms", 2500])
    assert (game.statuses, game.heard(1)) == (["ok", "ok"], ANSWERS)
    (line,) = game.log.splitlines()
    assert "--action-label" in line


def test_an_engine_may_print_between_frames(tmp_path):
    engine = "plain = frame\ndef frame(): return (plain(), print('noted'))[0]\nreferee()"
    game = Game(tmp_path, GOOD, engine=engine)
    assert game.heard(1) == ANSWERS
    assert set(game.log.splitlines()) == {"[engine] noted"}


def test_a_given_label_is_never_changed(tmp_path):
    engine = "referee(label='actions')"
    assert Game(tmp_path, GOOD, engine=engine, flags=["--action-label", "actions"]).log == ""
    game = Game(tmp_path, GOOD, engine=engine, flags=["--action-label", "action"])
    assert game.exit_code == 1
    assert "complaint on stderr" in game.log


@pytest.mark.parametrize(
    ("engine", "expected", "came"),
    [
        ("sys.exit(7)", "settings", "exited with code 7"),
        ("time.sleep(99)", "settings", "fell silent"),
        ("send('turn 1 1', 1)", "settings", "sent 'START turn 1 1'"),
        ("send('settings'); send('turn 1 3', 1)", "turn 1 1", "sent 'START turn 1 3'"),
        (OPENING + "1 / 0", "turn 1 2", "ZeroDivisionError"),
        (OPENING + "send('turn 1 2', 1); frame()", "turn 2 1", "without naming a winner"),
        (OPENING + "send('turn 1 2', 1); os.abort()", "turn 2 1", "SIGABRT"),
        (OPENING + "send('turn 1 2', 'WINNER -1'); 1 / 0", "turn 2 1", "exited with code 1"),
        (OPENING + "send('turn 1 2', 1); print('START a\\nSTART b')", "turn 2 1", "'START b'"),
        (OPENING + "send('turn 1 2', 1); send('turn x 1', 1)", "turn 2 1", "'START turn x 1'"),
    ],
)
def test_an_engine_fault_is_an_error_and_never_a_draw(tmp_path, engine, expected, came):
    engine = f"print('last words', file=sys.stderr); {engine}"
    game = Game(tmp_path, GOOD, GOOD, engine=engine, flags=["--engine-ms", 2500])
    assert (game.exit_code, game.result) == (1, None)
    assert f"expected 'START {expected}'" in game.log
    assert came in game.log
    assert "  | last words" in game.log


def test_a_winner_who_has_no_seat_is_an_engine_fault(tmp_path):
    game = Game(tmp_path, GOOD, engine="referee(ending=lambda seat: 'WINNER 5')")
    assert (game.exit_code, game.result) == (1, None)
    assert "WINNER 5" in game.log


def test_the_turn_limit_cuts_a_game_but_not_its_announcement(tmp_path):
    cut = Game(tmp_path, GOOD, GOOD, flags=["--max-turns", 2]).result
    assert (cut["winner"], cut["turns"], cut["reason"]) == (None, 2, "max_turns")
    whole = Game(tmp_path, GOOD, GOOD, flags=["--max-turns", 3]).result
    assert (whole["winner"], whole["turns"]) == (1, 3)


def test_actions_may_be_numbered_long_empty_or_loosely_framed(tmp_path):
    bot = r"""
    replies = [b'START action 1\nx\n\ny\nSTOP action 1\n', b'START action\r\nz\r\nSTOP\r\n',
               b'START action\nSTOP action\n']
    for turn in turns(): os.write(1, replies[turn - 1])
    """
    game = Game(tmp_path, bot)
    assert (game.statuses, game.heard(1)) == (["ok"], ["x|y", "z", "NOACTION"])


def test_bots_get_their_number_the_settings_and_numbered_turns_on_request(tmp_path):
    bot = "seen = [*frame()[1], frame()[0]]\nwhile True: send('action', *seen, frame()[0])"
    assert Game(tmp_path, GOOD, bot).heard(2)[1] == "2|settings|turn"
    assert Game(tmp_path, bot, flags=["--numbered-turns"]).heard(1)[1] == "1|settings|turn 2"


def test_an_engine_may_write_its_frames_ahead(tmp_path):
    engine = """
    send('settings')
    for turn in 1, 2, 3: send(f'turn {turn} 1', turn)
    send('turn 4 1', 'WINNER 1')
    """
    game = Game(tmp_path, GOOD, engine=engine)
    assert (game.result["winner"], game.player(1)["moves"]) == (1, 3)
