"""Stores that earlier releases wrote open whole, and no reader or kill harms them."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.metadata import version

import msgspec
import pytest
from contest.contests import summary_of
from contest.test_report import rows_by
from contest.test_store import SAMPLES, copy_of, edit

from bomber.contest.stats.summary import summarize
from bomber.contest.store import opening
from bomber.contest.store.migrations import VERSION, version_of
from bomber.contest.store.report import read_board
from harness import bomber, unix_only

# It is killed when it comes to the n-th statement that a migration runs.
KILLED = """
import os, sys
from pathlib import Path
from bomber.contest.store import opening
connect, left = opening._connect, iter(range(int(sys.argv[2]), -1, -1))
def traced(directory):
    database = connect(directory)
    database.execute("PRAGMA cache_size = 1")  # so that changes reach the file before the commit
    database.set_trace_callback(lambda statement: next(left) or os._exit(9))
    return database
opening._connect = traced
with opening.reading(Path(sys.argv[1])): pass
"""


def shown(directory):
    return json.loads(msgspec.json.encode(summarize(read_board(directory))))


def stored_version(directory):
    with closing(sqlite3.connect(directory / "results.sqlite")) as database:
        return version_of(database)


def assert_holds(found, expected):
    """All that the older release said is still said. Only the ratings are fitted anew."""
    if isinstance(expected, dict):
        for key in expected.keys() - {"rating", "error95", "field_error95"}:
            assert_holds(found[key], expected[key])
        if expected.get("rating"):
            assert found["rating"] == pytest.approx(expected["rating"], abs=found["error95"])
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == expected


@pytest.mark.parametrize("is_ours", [True, False])
@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("v2-round-robin", "."),
        ("v3-match", "."),
        ("v3-live", "."),
        ("v3-own-game", "league"),
        ("v3-poker-swiss", "."),
        ("v4-match", "."),
        ("v4-league", "."),
    ],
)
def test_a_store_of_an_earlier_release_gives_its_summary(
    tmp_path, monkeypatch, name, part, is_ours
):
    monkeypatch.setattr(opening, "_is_ours", lambda directory: is_ours)
    directory = copy_of(name, tmp_path) / part
    before = sorted(directory.glob("results*"))
    assert_holds(shown(directory), json.loads((SAMPLES / name / "summary.json").read_text()))
    assert is_ours or sorted(directory.glob("results*")) == before
    assert stored_version(directory) == (VERSION if is_ours else int(name[1]))


@unix_only
@pytest.mark.parametrize("statements", [1, 12, 14, 20, 28])
def test_a_kill_during_a_migration_leaves_the_old_store_or_the_new(tmp_path, statements):
    directory = copy_of("v1-sprt", tmp_path)
    whole = shown(shutil.copytree(directory, tmp_path / "whole"))
    killed = subprocess.run([sys.executable, "-c", KILLED, directory, str(statements)])
    assert killed.returncode == 9
    assert shown(directory) == whole


def lengthened(tmp_path):
    """A store of version 4, with enough games for its migration to pack two blocks."""
    edit(
        directory := copy_of("v4-match", tmp_path),
        """WITH RECURSIVE more(n) AS (SELECT 8 UNION SELECT n + 8 FROM more WHERE n < 2048)
            INSERT INTO games SELECT number + n, round, seed, entrants, result, error, replay,
                number + n FROM more, games WHERE number <= 8""",
    )
    return directory


@unix_only
def test_a_kill_while_blocks_are_packed_leaves_the_old_store(tmp_path):
    directory = lengthened(tmp_path)
    script = KILLED.replace("next(left) or", "'BETWEEN 1024' not in statement or")
    assert subprocess.run([sys.executable, "-c", script, directory, "0"]).returncode == 9
    assert stored_version(directory) == 4
    with opening.reading(directory) as store:
        assert (store.count(), store.blocks.missing()) == (2056, [2])
    assert sum(row["games"] for row in rows_by(directory, "seat").values()) == 2 * 2056


@pytest.mark.parametrize("is_ours", [True, False])
@pytest.mark.parametrize("name", ["v1-swiss", "v3-league", "v3-live", "v3-poker", "v4-league"])
def test_a_report_on_an_older_store_adds_up_to_its_standings(tmp_path, monkeypatch, name, is_ours):
    monkeypatch.setattr(opening, "_is_ours", lambda directory: is_ours)
    [file] = copy_of(name, tmp_path).rglob("results.sqlite")
    rows, board = rows_by(file.parent, "seat").values(), read_board(file.parent)
    for entrant, tally in zip(board.roster.versions, board.tallies, strict=True):
        own = [row for row in rows if row["name"] == entrant.label]
        kinds = "losses", "draws", "wins"
        assert [sum(row[kind] for row in own) for kind in kinds] == tally.outcomes


def test_a_stored_match_is_given_more_games(tmp_path):
    match = "match", "u3t", "search", "random", "--nodes", 30, "--workers", 1, "--games"
    directory = copy_of("v3-match", tmp_path)
    longer, fresh = summary_of(*match, 7, "--out", directory), summary_of(*match, 7)
    assert (longer["games"], longer["crosstable"]) == (7, fresh["crosstable"])
    assert sorted(os.listdir(directory / "replays")) == [f"00000{n}.jsonl" for n in (5, 6, 7)]
    fewer = bomber(*match, 4, "--out", directory)
    assert (fewer.returncode, "games was 7 and is now 4" in fewer.stderr) == (2, True)
    edit(directory, "UPDATE run SET plan = json_set(plan, '$.format.games', 7000)")
    assert summary_of(*match, 7, "--out", directory) == longer


def test_a_stored_league_takes_a_copy_of_its_game_at_its_next_run(tmp_path):
    folder = copy_of("v3-own-game", tmp_path)
    run = "league", "run", folder / "league", "--games", 2, "--workers", 1
    (folder / "elsewhere.txt").touch()
    assert "its own copy of the game" in bomber(*run).stderr
    assert (folder / "league/game-copy/elsewhere.txt").exists()
    shutil.rmtree(folder / "rules")
    (folder / "league/game-copy/elsewhere.txt").unlink()
    assert summary_of(*run, "--allow-changes")["games"] == 10


def test_a_stored_league_with_too_much_to_copy_plays_on(tmp_path):
    folder = copy_of("v3-own-game", tmp_path)
    with (folder / "lecture.mp4").open("wb") as file:
        file.truncate(300 << 20)
    done = bomber("league", "run", folder / "league", "--games", 2, "--workers", 1)
    assert (done.returncode, "cannot keep a copy of its game" in done.stderr) == (0, True)


def test_a_stored_league_does_not_copy_a_game_that_has_changed(tmp_path):
    folder = copy_of("v3-own-game", tmp_path)
    (folder / "rules/game.py").write_text("# another game")
    done = bomber("league", "run", folder / "league", "--games", 2)
    assert (done.returncode, "game.py has changed" in done.stderr) == (2, True)
    assert not (folder / "league/game-copy").exists()


def test_a_stored_poker_league_is_ranked_by_score_and_keeps_its_history_by_wins(tmp_path):
    directory = copy_of("v3-poker", tmp_path)
    before = json.loads((directory / "summary.json").read_text())
    summary = shown(directory)
    scores = [row["mean_score"] for row in summary["standings"]]
    assert (summary["ranked_by"], scores) == ("score", sorted(scores, reverse=True))
    assert (summary["games"], summary["crosstable"]) == (41, before["crosstable"])
    edit(directory, "UPDATE run SET plan = json_set(plan, '$.ranked_by', 'wins')")
    assert_holds(shown(directory)["versions"][0]["mean_score"], before["versions"][0]["mean_score"])
    assert json.loads(bomber("league", "show", directory, "b", "--json").stdout)["history"]


@pytest.mark.parametrize(
    ("name", "note"), [("v3-teams", "never mates"), ("v3-poker-swiss", "began ranked by wins")]
)
def test_a_stored_schedule_goes_on_as_it_began(tmp_path, name, note):
    directory = copy_of(name, tmp_path)
    expected = json.loads((directory / "summary.json").read_text())["crosstable"]
    if "poker" in name:  # a run needs the OpenSpiel that it began with
        digest = f"OpenSpiel {version('open_spiel')}"
        edit(directory, f"UPDATE run SET plan = json_set(plan, '$.game.digest', '{digest}')")
    edit(directory, "DELETE FROM games WHERE number > 5")
    options = "--out", directory, "--workers", 1, "--json"
    done = bomber("tournament", directory / "tournament.toml", *options)
    assert note in done.stderr
    assert json.loads(done.stdout.splitlines()[-1])["crosstable"] == expected
