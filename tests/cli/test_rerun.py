import json
import shlex
import sys
from pathlib import Path

import pytest
from contest.contests import AUCTION, bidder

from bomber import read_replay
from harness import ROOT, bomber, json_lines
from programs import GOOD, Game

OLD = ROOT / "tests" / "replay" / "version-1"
LINES_REFEREE = ROOT / "tests" / "games" / "external" / "programs" / "referee.py"
TCP_SPY = """
import socket, sys
server = socket.create_connection((sys.argv[1], int(sys.argv[2])))
with open("heard", "wb") as out:
    for number, line in enumerate(server.makefile("rb")):
        out.write(line)
        out.flush()
        if b'"playing"' in line:
            server.sendall(b"bomb\\n" if number == 6 else b"down\\n")
"""
CODINGAME = """
while True:
    input()
    print([input() for _ in range(int(input()))][0], flush=True)
"""
PYTHON_GAME = """
from bomber import GameState

class Count(GameState):
    def __init__(self, seats, rng): self.said = [rng.randrange(99)]
    def settings(self): return "LIMIT 5"
    def acting(self): return [len(self.said) % 2] if len(self.said) < 6 else []
    def view(self, seat): return f"{seat} {self.said}"
    def play(self, moves): self.said += moves.values()
    def scores(self): return [1, 0]
"""


def python(folder, code):
    (folder / "bot.py").write_text(code)
    return shlex.join([sys.executable, "-S", "bot.py"])


def spied(wire, command):
    return f"{wire}:sh -c {shlex.quote(f'tee heard | {command}')}"


def recorded(folder, game, *arguments):
    options = "--games", 1, "--workers", 1, "--out", "out"
    done = bomber("match", game, *arguments, *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "out" / "replays" / "000001.jsonl"


def printed(replay, seat, *more):
    done = bomber("rerun", replay, "--seat", seat, *more, text=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def cases(folder):
    (folder / "count.py").write_text(PYTHON_GAME)
    engine = "bomber u3tp"
    talker = "while read -r line; do case $line in DEAL*) echo 5; echo hi;; esac; done"
    small = "--size", "7x7", "--max-turns", 40
    return {
        "u3tp": ("u3t", spied("u3tp", engine), "random", "--nodes", 50, "--total-ms", 90_000),
        "codingame": ("u3t", spied("codingame", python(folder, CODINGAME)), "random"),
        "u3t frames": ("u3t", spied("frames", "bomber bot random --seed 1"), "random"),
        "frames": ("bomberman", spied("frames", "bomber bot simple --seed 1"), "idle", *small),
        "full": ("bomberman", spied("frames-full", "bomber bot random --seed 1"), "idle", *small),
        "engine": (AUCTION, spied("frames", bidder(2).partition(":")[2]), bidder(1)),
        "python": ("count.py", spied("frames", bidder(2).partition(":")[2]), bidder(1)),
        "referee": (
            f"referee:{sys.executable} -S {LINES_REFEREE}",
            spied("codingame", talker),
            f"codingame:sh -c {shlex.quote(talker)}",
        ),
    }


@pytest.mark.parametrize(
    "case",
    ["u3tp", "codingame", "u3t frames", "frames", "full", "engine", "python", "referee"],
)
def test_it_prints_what_the_program_read_and_feeds_it_the_same(case, tmp_path):
    game, bot, *rest = cases(tmp_path)[case]
    replay = recorded(tmp_path, game, bot, *rest, "--move-ms", 30_000)
    heard = (tmp_path / "heard").read_bytes()
    assert printed(replay, 1) == heard
    done = bomber("rerun", replay, "--seat", 1, bot, "--json", cwd=tmp_path)
    turns = read_replay(replay).result.players[0].moves
    assert (done.returncode, turns > 0) == (0, True), done.stderr
    assert json.loads(done.stdout) == {"turns": turns, "differences": 0, "first": None}
    assert (tmp_path / "heard").read_bytes() == heard


def test_a_tcp_client_gets_the_same_updates_also_once_it_is_dead(tmp_path):
    bot = f"tcp:{python(tmp_path, TCP_SPY)} {{host}} {{port}}"
    flags = "--size", "9x9", "--max-turns", 60, "--move-ms", 30_000
    replay = recorded(tmp_path, "bomberman", bot, "idle", "idle", *flags)
    heard = (tmp_path / "heard").read_bytes()
    assert b'"dead"' in heard
    # Nobody waits for a dead client, so it may have been too slow for some of its updates.
    living, last = heard.partition(b'"dead"')[0], heard.splitlines()[-2]
    assert bomber("rerun", replay, "--seat", 1, bot, cwd=tmp_path).returncode == 0
    for again in printed(replay, 1), (tmp_path / "heard").read_bytes():
        assert (again.partition(b'"dead"')[0], again.splitlines()[-2]) == (living, last)


@pytest.mark.parametrize("failure", ["sys.exit(3)", "time.sleep(60)", "send('nonsense')"])
def test_the_input_ends_with_the_turn_that_put_the_bot_out(failure, tmp_path):
    bot = f"for turn in turns(): send('action', 'a') if turn < 2 else {failure}"
    flags = "--replay", "game.jsonl", "--timeout-ms", 500, "--strikes", 1
    assert Game(tmp_path, bot, GOOD, flags=flags).statuses[0] != "ok"
    assert printed(tmp_path / "game.jsonl", 1).endswith(b"START turn\n2\n2\nSTOP turn\n")


def test_it_names_the_first_turn_that_differs_and_plays_on(tmp_path):
    replay = recorded(tmp_path, "u3t", "search", "random", "--nodes", 300)
    assert bomber("rerun", replay, "--seat", 1, "search").returncode == 0
    done = bomber("rerun", replay, "--seat", 1, "random", "--json")
    [report], actions = json_lines(done.stdout), read_replay(replay).actions
    first = report["first"]
    assert (done.returncode, report["turns"]) == (1, (len(actions) + 1) // 2)
    assert first["recorded"] == actions[first["turn"] - 1][0] != first["answered"]
    assert f"turn {first['turn']} differs" in bomber("rerun", replay, "--seat", 1, "random").stdout


def test_a_debugger_may_hold_the_bot_past_its_deadline(tmp_path):
    command = python(tmp_path, CODINGAME)
    flags = "--move-ms", 400, "--startup-ms", 400, "--margin-ms", 400
    replay = recorded(tmp_path, "u3t", f"codingame:{command}", "random", *flags)
    held = "rerun", replay, "--seat", 1, f"codingame:sh -c 'sleep 1.2; {command}'"
    assert "the bot gave no answer" in bomber(*held, cwd=tmp_path).stdout
    assert bomber(*held, "--no-deadlines", cwd=tmp_path).returncode == 0


def test_an_old_or_cut_off_replay(tmp_path):
    assert "--protocol" in bomber("rerun", OLD / "u3t.jsonl", "--seat", 1).stderr
    whole = printed(OLD / "u3t.jsonl", 1, "--protocol", "frames")
    assert b"WINNER" in whole
    cut = Path(tmp_path / "cut.jsonl")
    cut.write_bytes(b"".join((OLD / "u3t.jsonl").read_bytes().splitlines(True)[:6]))
    start = printed(cut, 1, "--protocol", "frames")
    assert (whole.startswith(start), start.count(b"START turn")) == (True, 3)
    for arguments, why in [
        ((OLD / "engine.jsonl", "--seat", 1), "too old"),
        ((OLD / "u3t.jsonl", "--seat", 3), "has seats 1 to 2"),
        ((OLD / "u3t.jsonl", "--seat", 1, "tcp:true"), "cannot play u3t"),
    ]:
        done = bomber("rerun", *arguments)
        assert (done.returncode, why in done.stderr, done.stdout) == (2, True, "")
