import errno
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from contest.contests import plan_of, summary_of

from bomber.contest.options import RunOptions
from bomber.contest.plan import Series
from bomber.contest.run import run_plan
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import summarize
from bomber.contest.store.opening import writing
from bomber.contest.store.report import read_board
from bomber.errors import BomberError, InputError
from harness import BOMBER, IS_WINDOWS

# Written by the first release. These files must never be made anew.
SAMPLES = Path(__file__).parent / "stores"


def copy_of(name, tmp_path):
    folder = tmp_path / ("a #1%" if IS_WINDOWS else "a #1?")
    return shutil.copytree(SAMPLES / name, folder, copy_function=shutil.copy)


def edit(directory, statement):
    with closing(sqlite3.connect(directory / "results.sqlite")) as database, database:
        database.execute(statement)


@pytest.mark.parametrize("name", ["v1-sprt", "v1-swiss", "v1-knockout"])
def test_a_store_of_the_first_release_gives_its_standings(name, tmp_path):
    summary = json.loads(msgspec.json.encode(summarize(read_board(copy_of(name, tmp_path)))))
    expected = json.loads((SAMPLES / name / "summary.json").read_text())
    for key in "games", "finished", "crosstable", "pentanomial", "verdict":
        assert summary.get(key) == expected.get(key)
    for found, row in zip(summary["standings"], expected["standings"], strict=True):
        rating, _ = row.pop("rating"), row.pop("error95")
        if expected["rating_model"] == "bradley-terry":
            assert found["rating"] == pytest.approx(rating, abs=found["error95"])
        assert {key: found[key] for key in row} == row


def test_a_store_of_the_first_release_resumes(tmp_path):
    directory = copy_of("v1-swiss", tmp_path)
    summary = summary_of("tournament", directory / "tournament.toml", "--out", directory)
    expected = json.loads((SAMPLES / "v1-swiss/summary.json").read_text())
    assert summary["crosstable"] == expected["crosstable"]


def test_a_report_has_the_llr_after_each_pair(tmp_path):
    directory = copy_of("v1-sprt", tmp_path)
    board = read_board(directory)
    assert [games for games, _ in board.pair_stats.trace] == list(range(2, board.scored + 1, 2))
    assert board.pair_stats.trace[-1][1] == summarize(board).llr


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 6", "store version 6 is newer than this bomber's 5"),
        ("PRAGMA application_id = 0", "not the results of a match, a tournament or"),
        ("UPDATE games SET result = '{' WHERE number = 2", "damaged"),
        ("UPDATE games SET seed = 1 WHERE number = 2", "game 2 is not the one in the schedule"),
        ("DROP TABLE games", "damaged"),
        ("ALTER TABLE games ADD COLUMN digest DEFAULT 'text'", "damaged"),
    ],
)
def test_a_store_that_cannot_be_read_is_refused_with_the_reason(tmp_path, statement, message):
    directory = copy_of("v1-sprt", tmp_path)
    edit(directory, statement)
    with pytest.raises(InputError, match=message):
        read_board(directory)


def test_a_directory_without_a_store_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no results\.sqlite here"):
        read_board(tmp_path)
    (tmp_path / "results.sqlite").write_text("name,points\n" * 100)
    with pytest.raises(InputError, match="not a database"):
        read_board(tmp_path)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
def test_a_store_that_was_left_in_wal_mode_opens_in_a_read_only_place(tmp_path):
    directory = copy_of("v1-sprt", tmp_path)
    edit(directory, "PRAGMA journal_mode = WAL")
    read_only = "bwrap", "--dev-bind", "/", "/", "--ro-bind", directory, directory
    view = BOMBER, "view", directory, "--export", tmp_path / "page.html"
    done = subprocess.run([*read_only, *view], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_disk_without_locks_is_not_taken_for_another_run(tmp_path, monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.lockf", no_locks)
    with (
        pytest.raises(BomberError, match="No locks available"),
        writing(tmp_path, plan_of(Series(2), 2), print),
    ):
        pass


@pytest.mark.parametrize(("kind", "warnings"), [("nfs4", 1), ("ext4", 0)])
def test_a_network_disk_gets_a_warning(tmp_path, monkeypatch, kind, warnings):
    device = tmp_path.stat().st_dev
    mounts = tmp_path / "mountinfo"
    mounts.write_text(
        f"9 1 {os.major(device)}:{os.minor(device)} / /home rw shared:1 - {kind} h:/ rw\n"
    )
    monkeypatch.setattr("bomber.system.disks._MOUNTS", mounts)
    said = []
    options = RunOptions(workers=1, out=tmp_path / "out")
    run_plan(Scoreboard(plan_of(Series(2), 2)), options, lambda *game: None, said.append)
    assert sum("network disk" in line for line in said) == warnings
