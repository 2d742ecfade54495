"""An export lacks the answer that put a bot out, and no other."""

import gzip
import json
import os
import sys
from threading import Thread

import pytest
from contest.leagues import League

from bomber.replay.playback import Playback
from bomber.web.recording import PublicRecording, read_recording
from harness import bomber, unix_only

LEFT_OUT = "(left out)"
# It gives each of its arguments in turn. `*` is the first legal move.
BOT = """\
import sys
answers = iter(sys.argv[1:])
for line in sys.stdin:
    if line.startswith("LEGAL"): legal = line.split()[1:]
    if line.startswith("STOP turn"):
        answer = next(answers, "")
        answer = answer and (legal[0] if answer == "*" else answer) + "\\n"
        print(f"START action\\n{answer}STOP action", flush=True)
"""
# A seat that says `blame` puts the first seat out.
GAME = """\
from bomber import GameState
class Talk(GameState):
    seats = 3
    def __init__(self, seats, random): self.turn = 0
    def acting(self): return [self.turn % 3] if self.turn < 9 else []
    def view(self, seat): return ""
    def legal_moves(self, seat): return ["fine", "blame"]
    def scores(self): return [1, 2, 3]
    def play(self, actions):
        self.turn += 1
        if "blame" in actions.values(): self.disqualify(0, "it was blamed")
"""
ENGINE = """\
import sys
def send(label, body=""): print(f"START {label}\\n{body}\\nSTOP {label}", flush=True)
def receive():
    lines = []
    while not (line := sys.stdin.readline()).startswith("STOP"): lines.append(line or exit())
    return "".join(lines[1:]).strip()
receive()
send("settings")
for turn in 1, 2, 3:
    for seat in 1, 2:
        send(f"turn {turn} {seat}", "LEGAL fine")
        if receive() != "fine": send(f"fault {seat}", "no such move")
send("result", "SCORES 1 2")
"""


def bot(folder, answers):
    (folder / "bot.py").write_text(BOT)
    return f"frames:'{sys.executable}' bot.py {answers}"


def replay_of(folder, game, *answers):
    (folder / "game.py").write_text(GAME)
    (folder / "engine.py").write_text(ENGINE)
    game = f"engine:'{sys.executable}' engine.py" if game == "engine" else game
    bots = [bot(folder, each) for each in answers]
    done = bomber("match", game, *bots, "--games", 1, "--workers", 1, "--out", "o", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "o/replays/000001.jsonl"


def published(path):
    return answers_in(read_recording(path, ()))


def answers_in(recording):
    """The first seat's answers. A legal move of u3t is given as `*`."""
    acts = [act for frame in recording.chunk(0) for act in frame.acts]
    return [
        "*" if act.action.isdigit() else act.action for act in acts if act.seat == 1 and act.action
    ]


@pytest.mark.parametrize(
    ("game", "answers", "expected"),
    [
        ("u3t", ["'*' '*'", "'*' '*' '*'"], ["*", "*"]),
        ("u3t", ["'*' debug", "'*' '*'"], ["*", LEFT_OUT]),
        ("game.py", ["fine", "blame fine fine", "fine fine fine"], ["fine"]),
        ("game.py", ["fine debug", "fine fine fine", "fine fine fine"], ["fine", LEFT_OUT]),
        ("engine", ["fine", "fine fine fine"], ["fine"]),
        ("engine", ["fine debug", "fine fine fine"], ["fine", LEFT_OUT]),
    ],
)
@unix_only
def test_only_the_refused_answer_is_withheld(game, answers, expected, tmp_path):
    replay = replay_of(tmp_path, game, *answers)
    assert published(replay) == expected
    playback = Playback(replay)
    live = PublicRecording(playback.header, guarded=True)
    for event in playback:
        live.follow(event)
    assert answers_in(live) == expected
    # The same from a pipe, and without the result.
    os.mkfifo(pipe := tmp_path / "pipe")
    cut = "".join(replay.read_text().splitlines(keepends=True)[:-1])
    Thread(target=pipe.write_text, args=[cut], daemon=True).start()
    assert published(pipe) == expected


@pytest.mark.parametrize(("answers", "withheld"), [("'*' '*'", 0), ("'*' debug", 1)])
def test_an_exported_replay_verifies(answers, withheld, tmp_path):
    league = League(tmp_path)
    league.ok("add", "ann", "random")
    league.ok("add", "dee", bot(tmp_path, answers), "--no-check")
    league.ok("run", "--games", 1, "--workers", 1)
    assert bomber("view", league.path, "--export", tmp_path / "out", "--for", "ann").returncode == 0
    replay = tmp_path / "out/replays/000001.jsonl.gz"
    text = gzip.decompress(replay.read_bytes()).decode()
    assert "illegal" in [
        each["status"] for each in json.loads(text.splitlines()[-1])["result"]["players"]
    ]
    assert (text.count(LEFT_OUT), "debug" in text) == (withheld, False)
    assert bomber("verify", replay).returncode == 0
