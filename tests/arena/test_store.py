import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from arena.contests import summary_of

from bomber.arena.store.report import read_report
from bomber.errors import InputError

# Written by the first release. These files must never be made anew.
SAMPLES = Path(__file__).parent / "stores"


def copy_of(name, tmp_path):
    return shutil.copytree(SAMPLES / name, tmp_path / "a #1?")


def edit(directory, statement):
    with closing(sqlite3.connect(directory / "results.sqlite")) as database, database:
        database.execute(statement)


@pytest.mark.parametrize("name", ["v1-sprt", "v1-swiss", "v1-knockout"])
def test_a_store_of_the_first_release_gives_its_standings(name, tmp_path):
    summary = json.loads(msgspec.json.encode(read_report(copy_of(name, tmp_path)).summary))
    expected = json.loads((SAMPLES / name / "summary.json").read_text())
    for key in "games", "finished", "crosstable", "pentanomial", "verdict":
        assert summary.get(key) == expected.get(key)
    for found, row in zip(summary["standings"], expected["standings"], strict=True):
        assert found["rating"] == pytest.approx(row.pop("rating"), abs=0.1)
        assert found["error95"] == pytest.approx(row.pop("error95"), abs=0.1)
        assert {key: found[key] for key in row} == row


def test_a_store_of_the_first_release_resumes(tmp_path):
    directory = copy_of("v1-swiss", tmp_path)
    summary = summary_of("tournament", directory / "tournament.toml", "--out", directory)
    expected = json.loads((SAMPLES / "v1-swiss/summary.json").read_text())
    assert summary["crosstable"] == expected["crosstable"]


def test_a_report_has_the_llr_after_each_pair(tmp_path):
    directory = copy_of("v1-sprt", tmp_path)
    report = read_report(directory)
    assert [games for games, _ in report.llr_trace] == list(range(2, report.summary.games + 1, 2))
    assert report.llr_trace[-1][1] == report.summary.llr


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 2", "store version 2 is newer than this bomber's 1"),
        ("PRAGMA application_id = 0", "not the results of a match or tournament"),
        ("UPDATE games SET result = '{' WHERE number = 2", "damaged"),
        ("UPDATE games SET seed = 1 WHERE number = 2", "game 2 is not the one in the schedule"),
        ("DROP TABLE games", "damaged"),
    ],
)
def test_a_store_that_cannot_be_read_is_refused_with_the_reason(tmp_path, statement, message):
    directory = copy_of("v1-sprt", tmp_path)
    edit(directory, statement)
    with pytest.raises(InputError, match=message):
        read_report(directory)


def test_a_directory_without_a_store_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no results\.sqlite here"):
        read_report(tmp_path)
    (tmp_path / "results.sqlite").write_text("name,points\n" * 100)
    with pytest.raises(InputError, match="not a database"):
        read_report(tmp_path)
