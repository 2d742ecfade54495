"""`--retries`: a bot answers again after an illegal move, and is told why."""

import sys

import pytest

import bomber
from bomber.games.choice import parse_bot
from bomber.replay.playback import Playback
from bomber.replay.reader import read_records
from bomber.replay.redaction import public_replay
from bomber.replay.rerun import Rerun
from programs import program

# Its first two turns each begin with two bad answers: a word, and none at all.
CLUMSY = """
bad = ["secret", "", None] * 2
with open(sys.argv[1], "w", buffering=1) as heard:
    while True:
        label, body = frame()
        print(f"START {label}", *body, f"STOP {label}", sep="\\n", file=heard)
        if body[-1].startswith("LEGAL"):
            answer = bad.pop(0) if bad else None
            send("action", body[-1].split()[1] if answer is None else answer)
"""
STUBBORN = """
import bomber
def choose(seen):
    if why := bomber.why_illegal():
        bomber.fact("told", why)
        return seen.legal[0]
    return 85 if seen.cells == ("." * 9,) * 9 else seen.legal[0]
"""


def play(folder, retries):
    bot = f"frames:{program(folder / 'bot.py', CLUMSY)} {(folder / 'heard').as_posix()}"
    replay = folder / "game.jsonl"
    options = {"retries": retries, "move_ms": 30_000, "replay": replay}
    result = bomber.run_match("u3t", [bot, "random"], **options)
    playback = Playback(replay)
    turns = [event for event in playback if getattr(event, "seats", None) == [1]]
    assert playback.result == result
    return bot, replay, result.players[0], turns


@pytest.mark.parametrize(("retries", "moves"), [(0, 1), (1, 1), (3, 2)])
def test_a_bot_is_out_once_its_retries_are_used_up(tmp_path, retries, moves):
    player = play(tmp_path, retries)[2]
    assert (player.status, player.retries, player.moves) == ("illegal", retries, moves)
    assert (tmp_path / "heard").read_text().count("RETRY") == retries


def test_retries_are_told_recorded_for_the_owner_alone_and_rerun(tmp_path):
    bot, replay, player, turns = play(tmp_path, 4)
    assert (player.status, player.retries, player.moves) == ("ok", 4, len(turns))
    assert player.timed == player.moves - 1
    heard = (tmp_path / "heard").read_text()
    first, second = turns[0].retries
    assert (first.action, second.action, turns[2].retries) == ("secret", None, None)
    assert "'secret'" in first.why
    assert f"\nRETRY {first.why}\nLEGAL " in heard
    assert "\nRETRY no move was given, and there is no passing\nLEGAL " in heard

    for seats in [1], [2]:
        header, records = read_records(replay)
        events = public_replay(header, (event for _, event in records), seats)[1]
        assert ("secret" in repr(list(events))) == (seats == [1])

    sent = []
    Rerun(replay, 0).transcribe("frames", sent.append)
    assert b"".join(sent).decode() == heard
    assert Rerun(replay, 0).compare(parse_bot(bot), False, print) == (len(turns), 0, None)
    program(tmp_path / "bot.py", CLUMSY.replace("secret", "other"))
    assert Rerun(replay, 0).compare(parse_bot(bot), False, print).first == (1, "secret", "other")


def test_a_retry_in_the_first_turn_is_not_given_the_time_for_starting(tmp_path):
    bot = program(
        tmp_path / "bot.py",
        "frame(); frame(); frame(); send('action', 'x'); input()\ntime.sleep(999)",
    )
    options = {"retries": 1, "move_ms": 20, "startup_ms": 30_000, "games": 1, "out": tmp_path / "o"}
    bomber.run_series("u3t", [f"frames:{bot}", "random"], **options)
    player = bomber.read_replay(next(tmp_path.rglob("*.jsonl"))).result.players[0]
    assert (player.status, player.retries) == ("timeout", 1)
    assert 20 <= player.think_ms < 30_000


@pytest.mark.parametrize("as_program", [False, True])
def test_a_python_bot_is_told_why(tmp_path, as_program):
    exec(STUBBORN, names := {})
    (tmp_path / "bot.py").write_text(f"{STUBBORN}bomber.play_frames(choose)")
    command = f"frames:'{sys.executable}' '{tmp_path}/bot.py'"
    bots = [command if as_program else names["choose"], "random"]
    player = bomber.run_match("u3t", bots, opening_plies=0, retries=1, move_ms=30_000).players[0]
    assert (player.status, player.retries) == ("ok", 1)
    assert "85" in player.facts["told"]


@pytest.mark.parametrize(
    ("game", "bot", "options", "words"),
    [
        ("bomberman", "random", {"retries": 1}, "Bomberman cannot refuse a move"),
        ("u3t", "u3tp:true", {"retries": 1}, "a u3tp bot cannot be asked again"),
        ("u3t", "codingame:true", {"clocks": [{"retries": 1}]}, "a codingame bot cannot"),
        ("u3t", "random", {"retries": 1001}, "from 0 to 1000"),
        ("u3t", "random", {"clocks": [{"retries": 1001}]}, "from 0 to 1000"),
    ],
)
def test_retries_are_refused_where_they_cannot_work(game, bot, options, words):
    with pytest.raises(ValueError, match=words):
        bomber.run_series(game, [bot, "random"], **options)
