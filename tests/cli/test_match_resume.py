import random
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
from contest.contests import (
    AUCTION,
    Ledger,
    bidder,
    stored_numbers,
    summary_of,
    untimed,
    wait_for_end,
)

from bomber.contest.stats.summary import summarize
from bomber.contest.store.report import read_board
from harness import bomber, json_lines, start_bomber, wait_until

RANDOMS = "match", "u3t", "random", "random"


def stalling_match(tmp_path, workers):
    """A match of 8 games whose fifth, and any played beside it, never ends."""
    ledger = Ledger(tmp_path, quota=4)
    command = "match", AUCTION, ledger.bot, bidder(1), "--games", 8, "--move-ms", 0
    return ledger, (*command, "--out", tmp_path / "out", "--workers", workers, "--oversubscribe")


def stored_at_rest(ledger, tmp_path, workers):
    stalled = ledger.wait_for_stalled(workers)
    played = len(ledger.pids()) - workers
    wait_until(lambda: len(stored_numbers(tmp_path / "out")) == played)
    return stalled, played


@pytest.mark.parametrize(
    ("workers", "number", "code"),
    [(1, signal.SIGINT, 130), (2, signal.SIGINT, 130), (2, signal.SIGKILL, -9)],
)
def test_the_same_command_plays_exactly_the_missing_games(tmp_path, workers, number, code):
    ledger, command = stalling_match(tmp_path, workers)
    with start_bomber(*command) as process:
        stalled, played = stored_at_rest(ledger, tmp_path, workers)
        family = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
        process.send_signal(number)
        _, errors = process.communicate()
    assert process.returncode == code
    assert "Traceback" not in errors
    wait_for_end(stalled + family)

    ledger.allow(99)
    before = len(ledger.pids())
    assert summary_of(*command, "--workers", 1)["wins"] == 8
    assert len(ledger.pids()) - before == 8 - played


def test_a_running_match_can_be_read_but_not_run_twice(tmp_path):
    ledger, command = stalling_match(tmp_path, 1)
    with start_bomber(*command) as process:
        ledger.wait_for_stalled(1)
        second = bomber(*command)
        summary = summarize(read_board(tmp_path / "out"))
        process.terminate()
    assert second.returncode == 2
    assert "another run is using this directory" in second.stderr
    assert (summary.wins, summary.finished) == (4, False)


def test_the_game_of_a_killed_worker_is_played_again(tmp_path):
    ledger, command = stalling_match(tmp_path, 2)
    with start_bomber(*command, "--json") as process:
        stalled = ledger.wait_for_stalled(2)
        ledger.allow(99)
        for worker in psutil.Process(process.pid).children():
            worker.kill()
        output, _ = process.communicate()
    assert json_lines(output)[-1]["wins"] == 8
    wait_for_end(stalled)


def test_kills_at_random_moments_change_nothing(tmp_path):
    command = *RANDOMS, "--games", 400, "--seed", 5
    dice, replays = random.Random(0), tmp_path / "replays"
    for reached in 1, 100, 200:
        with start_bomber(*command, "--out", tmp_path) as process:
            wait_until((replays / f"{reached:06}.jsonl").exists)
            time.sleep(dice.random() / 100)
            process.kill()
    assert untimed(summary_of(*command, "--out", tmp_path)) == untimed(summary_of(*command))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (("--move-ms", 7), "clock.move_ms was 1000 and is now 7"),
        (("--name", "x"), 'entrants[0].name was "random" and is now "x"'),
    ],
)
def test_a_changed_config_is_refused_with_the_reason(tmp_path, change, reason):
    command = *RANDOMS, "--games", 2, "--out", tmp_path, "--workers", 1
    summary_of(*command)
    done = bomber(*command, *change)
    assert done.returncode == 2
    assert reason in done.stderr


@pytest.mark.parametrize(("room", "replays"), [(0, "none"), (500, "plain"), (100_000, "none")])
def test_a_full_disk_is_an_error_that_leaves_the_store_whole(tmp_path, room, replays):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = *RANDOMS, "--games", 100, "--out", tmp_path, "--replays", replays, "--workers", 1
    done = bomber(*command, preexec_fn=fill_disk)
    assert done.returncode == 1
    assert done.stderr.startswith(str(tmp_path))
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert summary_of(*command)["games"] == 100


def test_games_past_a_verdict_are_dropped_though_a_kill_came_first(tmp_path):
    command = *RANDOMS, "--sprt", "0,100", "--workers", 1, "--out", tmp_path
    games = summary_of(*command)["games"]
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        database.execute(
            "INSERT INTO games VALUES (?, 1, 1, '[0,1]', NULL, 'x', NULL, NULL)", [games + 1]
        )
    (tmp_path / f"replays/{games + 1:06}.jsonl").touch()
    assert summary_of(*command)["games"] == games
    assert stored_numbers(tmp_path) == list(range(1, games + 1))
    assert len(list((tmp_path / "replays").iterdir())) == games


def test_a_game_that_is_played_again_does_not_keep_its_old_log(tmp_path):
    command = *RANDOMS, "--games", 2, "--workers", 1, "--out", tmp_path
    summary_of(*command)
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        database.execute("DELETE FROM games WHERE number = 2")
    (tmp_path / "logs").mkdir()
    for name in "000001.log", "000002.log":
        (tmp_path / "logs" / name).write_text("the engine crashed")
    summary_of(*command)
    assert [path.name for path in (tmp_path / "logs").iterdir()] == ["000001.log"]


def test_ctrl_c_in_the_midst_of_scoring_a_game_leaves_the_summary_whole():
    code = """
import signal
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.cli.main import main
def add(self, game, add=Scoreboard._add_to_set):
    if game.fixture.number == 21: signal.raise_signal(signal.SIGINT)
    add(self, game)
Scoreboard._add_to_set = add
signal.signal(signal.SIGINT, signal.default_int_handler)
main("match u3t random random --games 99 --workers 1 --json".split())
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    summary = json_lines(done.stdout)[-1]
    assert (done.returncode, summary["games"]) == (130, 21)
    assert [row["games"] for row in summary["standings"]] == [21, 21]
