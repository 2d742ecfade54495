import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from contest.contests import summary_of, untimed

from bomber import read_replay, run_match, run_series
from bomber.games.u3t.u3tp import parse_score
from harness import ENV, bomber, json_lines

RANDOMS = "match", "u3t", "random", "random", "--workers", 1
OPENINGS = ["55 51 15", "11", "99 91 19 95"]


def replays(folder):
    return sorted((folder / "replays").iterdir())


def header(path):
    return json.loads(path.read_text().partition("\n")[0])


def test_openings_are_played_in_order_from_both_sides(tmp_path):
    (tmp_path / "book.txt").write_bytes(
        b"\xef\xbb\xbf# mine\r\n55, 51,15 \r\n\r\n 11 # a corner\r\n99\t91 19 95"
    )
    summary_of(*RANDOMS, "--games", 8, "--openings", "book.txt", "--out", "out", cwd=tmp_path)
    games = replays(tmp_path / "out")
    wanted = [opening for opening in [*OPENINGS, OPENINGS[0]] for _ in range(2)]
    assert [header(path)["game"]["openings"] for path in games] == [[each] for each in wanted]
    for path, opening in zip(games, wanted, strict=True):
        first, *_, last = read_replay(path).states()
        assert (81 - first.text[:81].count("."), last.over) == (len(opening.split()), True)
        assert first.text[81] == opening[-1]


@pytest.mark.parametrize(
    ("text", "more", "why"),
    [
        ("55 51\n55 11", (), "book.txt:2: move 2 of the opening"),
        ("5 5", (), "book.txt:1: move 1 of the opening: '5' is not a move"),
        ("# none", (), "it has no opening"),
        ("55", ("--opening-plies", 2), "not both"),
        ("55", ("codingame:true",), "cannot take openings"),
    ],
)
def test_bad_openings_are_refused(text, more, why, tmp_path):
    (tmp_path / "book.txt").write_text(text)
    bots = ["random"] * (1 + (len(more) != 1))
    done = bomber("match", "u3t", *bots, *more, "--openings", "book.txt", cwd=tmp_path)
    assert (done.returncode, why in done.stderr) == (2, True), done.stderr


def test_each_bot_may_have_its_own_clock(tmp_path):
    bots = "u3t", "search", "u3tp:bomber u3tp", "--name", "weak", "--nodes", 3000, "--move-ms", 0
    bots += "--rules", "codingame"  # which has few draws
    bots += "--workers", 1, "--reuse"
    summary = summary_of("match", *bots, "--clock", "weak:nodes=2", "--games", 6, "--out", tmp_path)
    assert summary["losses"] >= 5
    nodes = [[clock["nodes"] for clock in header(path)["clocks"]] for path in replays(tmp_path)]
    assert nodes == [[2, 3000], [3000, 2]] * 3
    assert summary_of("match", *bots, "--clock", "2:nodes=2", "--games", 4)["wins"] == 4


def test_only_the_bot_with_the_short_clock_runs_out_of_time(tmp_path):
    slow = "codingame:sh -c 'read a; read n; read move; sleep 0.4; echo $move; sleep 9'"
    (tmp_path / "t.toml").write_text(
        f'game = "u3t"\nmax_turns = 1\n[clock]\nstartup_ms = 20000\n'
        f'[[entrants]]\nname = "patient"\nbot = "{slow}"\n'
        f'[[entrants]]\nname = "hurried"\nbot = "{slow}"\n'
        "clock = { move_ms = 10, startup_ms = 100, margin_ms = 0 }\n"
    )
    rows = summary_of("tournament", tmp_path / "t.toml", "--workers", 1)["standings"]
    faults = {row["name"]: row["faults"] for row in rows}
    assert (faults["patient"], faults["hurried"]["timeout"] > 0) == ({}, True)


@pytest.mark.parametrize(
    "text", ["nodes=5", "3:nodes=5", "1:node=5", "1:nodes", "1:increment_ms=5"]
)
def test_a_wrong_clock_is_refused(text):
    done = bomber(*RANDOMS, "--clock", text)
    assert (done.returncode, done.stderr.startswith("--clock: ")) == (2, True)


def test_a_game_is_played_again_from_its_seed():
    bots = "match", "bomberman", "simple", "random", "--size", "9x9", "--json", "--workers", 1
    third = json_lines(bomber(*bots, "--games", 3).stdout)[2]
    again, _ = json_lines(bomber(*bots, "--game-seed", third["seed"]).stdout)
    assert untimed(again) == untimed(third)


def test_an_engines_scores_are_kept(tmp_path):
    path = tmp_path / "game.jsonl"
    run_match("u3t", ["u3tp:bomber u3tp -o MultiPV=3", "random"], nodes=3000, replay=path)
    replay = read_replay(path)
    own = [turn[0] for turn in replay.scores[::2]]
    assert (replay.result.winner, own[-1], abs(own[0]) < 0.9) == (1, 1.0, True)
    assert {turn[1] for turn in replay.scores} == {None}


@pytest.mark.parametrize(
    ("line", "score"),
    [
        (b"info depth 3 multipv 1 score -0.120 line 51 15", -0.12),
        (b"55 0.121756\r", 0.121756),
        (b"55 1e-05", 1e-5),
        (b"info score 34", 34),
        (b"bestmove 55", None),
        (b"55 nan", None),
        (b"55 1e999", None),
        (b"info score cp 20", None),
    ],
)
def test_scores_are_read_as_given(line, score):
    assert parse_score(line) == score


def test_a_whole_match_is_one_call_on_any_thread(tmp_path):
    flags = "--games", 10, "--nodes", 40, "--seed", 3, "--clock", "2:nodes=20"
    typed = summary_of("match", "u3t", "search", "search", *flags)
    options = {"games": 10, "nodes": 40, "seed": 3, "clocks": [None, {"nodes": 20}]}
    with ThreadPoolExecutor() as threads:
        called = threads.submit(run_series, "u3t", ["search"] * 2, out=tmp_path, **options)
    assert untimed(called.result()) == untimed(typed)
    assert (tmp_path / "standings.csv").exists()
    tested = run_series("u3t", ["search", "random"], nodes=200, sprt=(-5, 100), workers=1)
    assert tested["verdict"] == "H1"


@pytest.mark.parametrize(
    "options",
    [{"games": 0}, {"sprt": (5, 0)}, {"names": ["a", "b", "c"]}, {"clocks": [{"node": 1}]}],
)
def test_the_call_refuses_wrong_values(options):
    with pytest.raises(ValueError, match=r"\w"):
        run_series("u3t", ["random"] * 2, **options)


def test_the_tuning_example_runs():
    command = [sys.executable, "-m", "bomber.examples.tune_u3t", "1", "2"]
    done = subprocess.run(command, env=ENV, capture_output=True, text=True, check=True)
    assert re.fullmatch(r"caution -?\d\.\d\d scored \d+%\n", done.stdout)
