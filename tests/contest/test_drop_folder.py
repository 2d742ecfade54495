"""Whose a dropped file is."""

import os
import unicodedata
from functools import partial

import pytest
from contest.leagues import League, bot_text, zipped

from bomber.contest.league import watching
from bomber.contest.store.opening import editing_league


@pytest.fixture
def league(tmp_path, monkeypatch):
    """Its `look` takes what is in `drop`, as the start of a run does, and gives what was said."""
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(watching, "_LOOK_SECONDS", 0)
    monkeypatch.setattr(watching, "_REST", 0)
    # A check plays several games, and has no say in whose a file is.
    monkeypatch.setattr(watching, "Instructions", partial(watching.Instructions, check=False))
    league = League(tmp_path)
    league.drop = tmp_path / "drop"
    league.drop.mkdir()

    def look():
        said = []
        with editing_league(league.path) as store:
            watcher = watching.Watcher(store, league.drop, said.append)
            for _ in range(2):
                for path in watcher.ready():
                    watcher.take(path)
            league.labels = [version.label for version in store.roster().versions]
        return [line.replace(f"{league.drop}{os.sep}", "") for line in said if "warning" in line]

    league.look = look
    return league


def drop(league, *names, says="thinking"):
    """Each is newer than the one before."""
    for age, name in enumerate(names, 1):
        path, text = league.drop / name, bot_text(says=says + ascii(name))
        zipped(path, {"bot.py": text}) if name.endswith(".zip") else path.write_text(text)
        os.utime(path, (age, age))


def test_numbered_files_are_separate_entrants_and_each_updates_its_own(league):
    drop(league, "Team (1).py", "Team (2).py", "bot.py", "bot (1).py")
    assert league.look() == []
    drop(league, "Team (2).py", says="better")
    assert league.look() == []
    assert league.labels == ["Team (1)", "Team (2)", "bot", "bot (1)", "Team (2)@2"]


def test_a_name_belongs_to_the_first_file_that_took_it(league):
    rivals = ["zoé.zip", "ZOÉ.py", unicodedata.normalize("NFD", "zoé.py")]
    (league.drop / "zoé.rar").write_text("Rar!")
    assert "only a zip" in league.look()[0]
    (league.drop / "zoé.rar").unlink()
    drop(league, "zoé.py", *rivals)
    if len(os.listdir(league.drop)) < 4:
        pytest.skip("this file system takes some of these names for one")
    assert [line.partition("; ")[0] for line in league.look()] == [
        f"warning: {name} is left out: the name zoé belongs to {owner}"
        for name, owner in zip(rivals, ["zoé.py", "zoé.py", r"'zo\xe9.py'"], strict=True)
    ]
    assert league.labels == ["zoé"]


def test_another_ending_takes_over_once_the_earlier_file_is_gone(league):
    drop(league, "alice.py", "alice.zip", "Alice.py")
    if len(os.listdir(league.drop)) < 3:
        pytest.skip("this file system ignores letter case")
    said = []
    with editing_league(league.path) as store:
        watcher = watching.Watcher(store, league.drop, said.append)

        def look():
            for path in watcher.ready():
                watcher.take(path)
            return [version.watched for version in store.roster().versions]

        assert look() == ["alice.py"]
        assert "to update alice, remove alice.py from the folder" in said[1]
        (league.drop / "alice.py").unlink()
        assert look() == ["alice.py", "alice.zip"]
        assert "Alice.py is left out: the name alice belongs to alice.zip" in said[-1]
        drop(league, "alice.py")
        assert look() == ["alice.py", "alice.zip"]
        (league.drop / "alice.zip").unlink()
        assert look() == ["alice.py", "alice.zip", "alice.py"]
        assert list(store.roster().by_name) == ["alice"]


def test_a_drop_neither_takes_the_hosts_entrant_nor_revives_a_retired_one(league):
    league.ok("add", "baseline", "random")
    league.ok("add", "ann", zipped(league.drop / "ann.zip", {"bot.py": bot_text()}), "--no-check")
    drop(league, "gone.py")
    assert league.look() == []
    league.ok("retire", "gone")
    assert league.look() == []
    drop(league, "Baseline.py", "gone.py", says="again")
    taken, revived = league.look()
    assert "Baseline.py is left out: the host added baseline" in taken
    assert "gone is retired; only `bomber league add`" in revived
    assert league.labels == ["baseline", "ann", "gone"]


def test_files_that_an_older_league_merged_make_no_second_entrant(league):
    drop(league, "alice.zip")
    league.look()
    drop(league, "alice.zip", says="second")
    league.look()
    # An older bomber took a second download as a version, and passed over an exact copy.
    (league.drop / "alice.zip").rename(league.drop / "alice (1).zip")
    drop(league, "alice.zip")
    (league.drop / "alice (2).zip").write_bytes((league.drop / "alice.zip").read_bytes())
    with editing_league(league.path) as store:
        store.change(store.roster(), 1, watched="alice (1).zip")
    [warning] = league.look()
    assert "alice (2).zip is left out: it is an exact copy of alice" in warning
    assert league.labels == ["alice", "alice@2"]
    drop(league, "alice (1).zip", says="third")
    league.look()
    assert league.labels == ["alice", "alice@2", "alice@3"]


def test_a_file_that_is_no_hand_in_is_named(league):
    (league.drop / "syllabus.pdf").write_text("%PDF")
    [warning] = league.look()
    assert "syllabus.pdf is left out" in warning
