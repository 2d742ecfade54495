import gzip
import json
from pathlib import Path

import pytest

from bomber.games.choice import parse_bot
from bomber.games.u3t.game import U3tGame
from bomber.match.run import run_match
from bomber.match.spec import MatchSpec
from bomber.replay.playback import Playback
from bomber.replay.writer import recording_to
from harness import bomber, json_lines, start_bomber, unix_only, wait_until
from programs import GOOD, Game, write_config

SAMPLES = Path(__file__).parent / "version-1"


def records(name):
    return json_lines((SAMPLES / name).read_text())


def verify(folder, lines):
    path = folder / "changed.jsonl"
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return bomber("verify", path)


@pytest.mark.parametrize("name", ["classic.jsonl", "modern.jsonl", "u3t.jsonl", "engine.jsonl"])
def test_version_1_replays_verify(name):
    (report,) = json_lines(bomber("verify", SAMPLES / name, "--json").stdout)
    stored = records(name)[-1]["result"]
    stored["players"] = [player | {"score": None, "timed": 0} for player in stored["players"]]
    assert report["result"] == stored


def test_dispatch_stores_frames_actions_and_logs(tmp_path):
    Game(tmp_path, f"print('hello')\n{GOOD}", "sys.exit(3)", flags=["--replay", "g.jsonl.gz"])
    lines = json_lines(gzip.decompress((tmp_path / "g.jsonl.gz").read_bytes()).decode())
    turns = [(t["turn"], t["seats"], t["actions"], t["state"]) for t in lines if "turn" in t]
    assert turns[2:4] == [(2, [1], ["a2"], "2\n1\n"), (2, [2], [None], "2\n2\n")]
    assert any(line.get("seat") == 1 and line["text"].endswith("hello") for line in lines)
    assert bomber("verify", tmp_path / "g.jsonl.gz").returncode == 0


def test_a_replay_is_written_as_the_game_goes(tmp_path):
    stalling = "for turn in turns(): time.sleep(99 * (turn == 3)); send('action', turn)"
    path = tmp_path / "g.jsonl.gz"
    flags = "--timeout-ms", 0, "--replay", path
    with start_bomber("dispatch", write_config(tmp_path, stalling), *flags, cwd=tmp_path) as host:
        try:
            wait_until(lambda: "cut off after turn 2" in bomber("verify", path).stdout)
        finally:
            host.kill()


@pytest.mark.parametrize("name", ["g.jsonl", "g.jsonl.gz"])
def test_a_replay_cut_at_any_byte_opens_up_to_the_cut(tmp_path, name):
    path = tmp_path / name
    result = run_match(
        MatchSpec(U3tGame(), (parse_bot("random"),) * 2, 5), audiences=recording_to(path)
    )
    whole, turns = path.read_bytes(), []
    for size in [*range(500, len(whole), 7), len(whole)]:
        path.write_bytes(whole[:size])
        playback = Playback(path)
        list(playback)
        turns.append(playback.turns)
    assert turns == sorted(turns)
    assert (turns[0] < turns[-1], playback.result) == (True, result)


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [("u3t.jsonl", "actions", ["00"]), ("u3t.jsonl", "state", 1), ("classic.jsonl", "seats", [2])],
)
def test_verify_names_the_first_turn_that_differs(tmp_path, name, field, value):
    lines = records(name)
    lines[5][field] = value
    run = verify(tmp_path, lines)
    assert run.returncode == 1
    assert "changed.jsonl:6: turn 5 differs" in run.stderr


@pytest.mark.parametrize("name", ["u3t.jsonl", "engine.jsonl"])
def test_verify_catches_a_missing_turn_and_a_false_winner(tmp_path, name):
    lines = records(name)
    assert "differs" in verify(tmp_path, lines[:2] + lines[3:]).stderr
    lines[-1]["result"]["winner"] = 9
    assert "the result differs" in verify(tmp_path, lines).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda result: result.update(seed=9), "its seed is not that of the header"),
        (lambda result: result.update(turns=-1), "the replay has 21 turns, not -1"),
        (lambda result: result["players"][0].update(seat=2), "its players are not those of"),
    ],
)
def test_verify_catches_a_result_that_is_not_of_this_game(tmp_path, change, message):
    lines = records("engine.jsonl")
    change(lines[-1]["result"])
    assert f"the result differs: {message}" in verify(tmp_path, lines).stderr


def test_verify_catches_a_winner_who_has_no_seat(tmp_path):
    lines = records("engine.jsonl")
    lines[-2]["state"] = "WINNER 3\n"
    run = verify(tmp_path, lines)
    assert run.stderr.endswith("turn 21 differs: it names WINNER 3 in a game of 2 seats\n")


def test_a_message_about_a_replay_cannot_steer_the_terminal(tmp_path):
    header = records("modern.jsonl")[0]
    assert "\\x1b" in verify(tmp_path, [header, {"type": "\x1b[2J"}]).stderr
    header["game"]["rules"]["\x1b[2J"] = 1
    assert "unknown field `\\x1b[2J`" in verify(tmp_path, [header]).stderr


def test_verify_catches_a_game_that_was_ended_early(tmp_path):
    lines = records("modern.jsonl")
    lines[-1]["result"]["turns"] = 3
    assert "not over after 3 turns" in verify(tmp_path, lines[:4] + lines[-1:]).stderr


def test_a_newer_version_and_a_damaged_line_are_refused_by_name(tmp_path):
    header, *rest = records("u3t.jsonl")
    for lines, message in [
        ([header | {"version": 2, "game": "new"}], ":1: this replay is version 2"),
        ([header, rest[0], {"type": "turn"}, *rest[2:]], ":3: damaged line"),
        ([header | {"players": ["a", "b", "c"]}], ":1: u3t takes 2"),
        (rest, ":1: not a bomber replay"),
    ]:
        run = verify(tmp_path, lines)
        assert run.returncode == 2
        assert message in run.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@unix_only
def test_a_full_disk_is_one_line(tmp_path):
    game = Game(tmp_path, GOOD, flags=["--replay", "/dev/full"])
    assert (game.exit_code, game.log.count("\n")) == (1, 1)
    assert "No space left" in game.log
