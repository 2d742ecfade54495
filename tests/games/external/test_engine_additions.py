"""What an engine may do beyond the published protocol."""

import csv
import json
import sys

import pytest

from bomber.web.recording import read_recording
from harness import bomber, json_lines
from programs import GOOD, Game, program, write_config

START = "frame(); send('settings'); "
TURN = "send('turn 1 1', 1); frame(); "
ECHO = "for turn in turns(): send('action', turn, os.environ.get('BOMBER_SEED'))"


def verified(folder, *bots, engine, flags=()):
    game = Game(folder, *bots, engine=engine, flags=("--replay", "r.jsonl", *flags))
    assert game.exit_code == 0, game.log
    done = bomber("verify", folder / "r.jsonl", "--json")
    assert json.loads(done.stdout)["result"] == game.result
    return game


def test_the_engine_gets_the_seed_and_bots_do_not(tmp_path):
    engine = START + "send('turn 1 1', os.environ['BOMBER_SEED']); print(sys.argv[1:], frame()[1])"
    config = write_config(tmp_path, ECHO, engine=engine + "; send('result', 'SCORES 1')")
    config.write_text(config.read_text().replace("\n", " -s={seed}\n", 1))
    game = Game(tmp_path, config=config, flags=("--seed", 42))
    assert (game.result["seed"], game.log) == (42, "[engine] ['-s=42'] ['42', 'None']\n")


def test_our_own_engine_repeats_a_game_from_the_dispatchers_seed(tmp_path):
    (tmp_path / "cfg").write_text(
        "bomber engine bomberman --format full\n" + "bomber bot idle\n" * 2
    )
    first, again, other = (
        bomber("dispatch", tmp_path / "cfg", "display", "--max-turns", 1, "--seed", seed).stdout
        for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("body", "ranks", "winner"),
    [
        ("'SCORES 1 2.5 -3'", [2, 1, 3], 2),
        ("'scores', 4, ' 4 ', 1", [1, 1, 3], 1),
        ("'SCORES 0 0 0'", [1, 1, 1], None),
    ],
)
def test_ranks_follow_the_scores(tmp_path, body, ranks, winner):
    game = verified(tmp_path, *[GOOD] * 3, engine=f"{START}{TURN}send('result', {body})")
    assert [player["rank"] for player in game.result["players"]] == ranks
    assert (game.result["winner"], game.result["reason"]) == (winner, "scores")
    assert game.player(1)["score"] == {2: 1, 1: 4, None: 0}[winner]


def test_turns_come_in_any_order_and_a_bot_can_be_put_out(tmp_path):
    engine = f"""{START}
for turn, seat in (5, 2), (5, 2), (6, 1), (9, 2):
    send(f'turn {{turn}} {{seat}}', turn)
    print(*frame())
    if turn == 6: send('fault 2', 'it', 'cheated')
send('result', 'SCORES 1 0')"""
    game = verified(tmp_path, GOOD, GOOD, engine=engine)
    heard = [line[9:] for line in game.log.splitlines() if line.startswith("[engine]")]
    assert heard == ["action 5 2 ['a5']"] * 2 + ["action 6 1 ['a6']", "action 9 2 ['NOACTION']"]
    assert (game.statuses, game.player(2)["fault"]) == (["ok", "illegal"], "it cheated")
    assert game.result["turns"] == 4


TOGETHER = f"""{START}
for turn in 1, 2, 3:
    for seat in 3, 1, 2:
        send(f'turn {{turn}} {{seat}}', turn * 10 + seat)
        time.sleep(0.05)
    print(*(frame() for _ in range(3)))
send('result', 'SCORES 1 2 3')"""
WAITS = """
for turn in turns():
    open(f'asked{turn}', 'w').close()
    while not all(os.path.exists(f'asked{turn // 10}{n}') for n in (1, 2, 3)): time.sleep(0.01)
    send('action', turn)
"""


@pytest.mark.parametrize("flags", [(), ("--freeze",)] if sys.platform == "linux" else [()])
def test_turns_handed_out_together_are_thought_about_together(tmp_path, flags):
    game = verified(tmp_path, *[WAITS] * 3, engine=TOGETHER, flags=flags)
    assert [player["missed"] for player in game.result["players"]] == [0, 0, 0]
    assert "('action 3 3', ['33']) ('action 3 1', ['31']) ('action 3 2', ['32'])" in game.log


def test_a_game_can_be_cut_while_turns_are_handed_out(tmp_path):
    engine = START + "[send(f'turn {t} {s}', t) for t in (1, 2, 3) for s in (1, 2)]; time.sleep(99)"
    game = verified(tmp_path, GOOD, GOOD, engine=engine, flags=("--max-turns", 1))
    assert (game.result["reason"], game.statuses) == ("max_turns", ["ok", "ok"])


@pytest.mark.parametrize(
    ("frames", "quoted"),
    [
        ("send('result', 'SCORES 1')", "'SCORES 1' is not SCORES and 2 numbers"),
        ("send('result', 'SCORES 1 nan')", "'SCORES 1 nan'"),
        ("send('result', '1 2')", "'1 2'"),
        ("send('fault 3', 'why')", "'START fault 3'"),
        (
            "send('scene', 'RECT 1 2 3')",
            "'RECT 1 2 3' is wrong: write RECT x y width height colour",
        ),
        ("send('scene 1', 'CIRCLE 0 0 1 url(x)')", "a colour is"),
        ("send('scene', 'ROW ' + 'x' * 70000)", "limit of 65,536"),
        ("send('turn 1 2', 'WINNER 1 2')", "'WINNER 1 2' names several winners"),
        ("send('turn 2 1', 'WINNER ann'); frame()", "'WINNER ann' is not WINNER and a seat"),
        ("send('turn 2 1', 1); frame()", "without naming a winner"),
    ],
)
def test_a_wrong_frame_is_quoted_and_blamed_on_the_engine(tmp_path, frames, quoted):
    bot = "frame(), frame()\nwhile True: frame(); send('action', 1)"
    game = Game(tmp_path, bot, bot, engine=START + TURN + frames)
    assert (game.exit_code, game.result) == (1, None)
    assert game.log.startswith("the engine failed")
    assert quoted in game.log
    assert "--action-label" not in game.log


def test_scores_reach_the_standings_of_a_tournament_with_six_seats(tmp_path):
    engine = """
    seats = range(1, int(frame()[1][0]) + 1); send('settings')
    send('result', 'SCORES', *[(send(f'turn 1 {s}', 1), frame()[1][0])[1] for s in seats])
    """
    text = f"game = {json.dumps('engine:' + program(tmp_path / 'engine.py', engine))}\nseats = 6\n"
    bot = program(tmp_path / "bot.py", "for _ in turns(): send('action', sys.argv[1])")
    for n in range(6):
        text += f'[[entrants]]\nname = "bot{n}"\nbot = "frames:{bot} {n}.5"\n'
    (tmp_path / "t.toml").write_text(text)
    done = bomber("tournament", tmp_path / "t.toml", "--workers", 1, "--out", tmp_path / "out")
    assert "Mean score" in done.stdout
    with (tmp_path / "out/standings.csv").open() as file:
        rows = [(row["name"], row["mean_score"], row["games"]) for row in csv.DictReader(file)]
    assert rows == [(f"bot{n}", f"{n}.5", "6") for n in reversed(range(6))]


def test_check_shows_what_the_engine_said_of_a_bot(tmp_path):
    engine = START + TURN + "print('9 is no column', file=sys.stderr); send('result', 'SCORES 0 1')"
    game, bot = program(tmp_path / "engine.py", engine), program(tmp_path / "bot.py", GOOD)
    [report] = json_lines(bomber("check", f"engine:{game}", f"frames:{bot}", "--json").stdout)
    assert report["notes"][-1]["lines"] == ["[engine] 9 is no column"]


def test_the_viewer_marks_a_fault_in_the_turn_that_it_happened(tmp_path):
    crashes = "for turn in turns(): send('action', 1 / (2 - turn))"
    verified(tmp_path, GOOD, crashes, engine="referee()")
    marks = read_recording(tmp_path / "r.jsonl").about().marks
    assert {(mark.turn, mark.seat) for mark in marks} == {(2, 2)}
