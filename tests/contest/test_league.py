import csv
import random
import shutil
import signal
import time
from collections import Counter
from contextlib import contextmanager

import pytest
from contest.contests import AUCTION, bidder
from contest.leagues import League, bot_text, zipped

from bomber.contest.league.run import run_league
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store import opening
from bomber.contest.store.opening import reading_league
from harness import ROOT, bomber, json_lines, start_bomber, wait_until


def with_searches(folder, nodes=(1, 30, 300)):
    league = League(folder, "u3t")
    for count in nodes:
        league.ok("add", f"n{count}", "search", "--clock", f"nodes={count}")
    return league


@contextmanager
def running(league, *flags):
    with (league.folder / "said").open("w") as said:
        process = start_bomber("league", "run", league.path, *flags, stderr=said)
    with process:
        try:
            yield process
        finally:
            process.kill()


def games_of(league):
    with reading_league(league.path) as opened:
        return list(opened.games())[::-1]


def assert_totals_match_games(league):
    with reading_league(league.path) as opened:
        kept = opened.board()
    counted = Scoreboard(kept.plan)
    for game in reversed(games_of(league)):
        counted.add(game)
    assert (kept.totals, kept.records) == (counted.totals, counted.records)
    assert kept.sets.pairings == counted.sets.pairings
    assert [t.outcomes for t in kept.tallies] == [t.outcomes for t in counted.tallies]


def test_ratings_are_anchored_and_keep_their_history(tmp_path):
    league = with_searches(tmp_path, (30, 1000))
    league.ok("add", "worst", "random")  # a search of one node is too near the anchor to be sure of
    *results, summary = json_lines(
        league.ok("run", "--games", 120, "--json", "--workers", 2).stdout
    )
    assert len(results) == summary["games"] == 120
    assert summary == league.summary()
    best, anchor, worst = summary["standings"]
    assert (anchor["name"], anchor["rating"], anchor["error95"]) == ("n30", 0, 0)
    assert best["rating"] > best["error95"] > 0 > worst["rating"]
    [version] = json_lines(league.ok("show", "N1000", "--json").stdout)
    games = [point["games"] for point in version["history"]]
    assert len(games) > 1
    assert games == sorted(games)
    assert_totals_match_games(league)


def test_a_set_has_one_seed_and_every_seating_even_across_runs(tmp_path):
    league = League(tmp_path, "bomberman", "--seats", 3, "--size", "7x7", "--max-turns", 30)
    for number in range(4):
        league.ok("add", f"r{number}", "random")
    for games in 4, 5:
        league.ok("run", "--games", games)
    fixtures = [game.fixture for game in games_of(league)]
    assert sorted(Counter(fixture.seed for fixture in fixtures).values()) == [3, 3, 3]
    seats = Counter((f.seed, *place) for f in fixtures for place in enumerate(f.entrants))
    assert set(seats.values()) == {1}


def test_a_new_version_replaces_the_last_and_a_retired_entrant_rests(tmp_path):
    league = with_searches(tmp_path)
    league.ok("run", "--games", 12)
    before = league.standings()
    league.ok("add", "n30", "random")
    league.ok("retire", "n300")
    league.ok("run", "--games", 12)
    summary = league.summary()
    states = [(row["name"], row["state"], row["games"]) for row in summary["versions"]]
    assert states == [
        ("n1", "playing", before["n1"]["games"] + 12),
        ("n30", "replaced", before["n30"]["games"]),
        ("n300", "retired", before["n300"]["games"]),
        ("n30", "playing", 12),
    ]
    league.ok("add", "=1+1", "random")
    rows = list(csv.DictReader(league.ok("show", "--csv").stdout.splitlines()))
    assert {row["name"]: row["state"] for row in rows} == {
        "n1": "playing",
        "n30": "playing",
        "'=1+1": "playing",
        "n300": "retired",
    }


def test_kills_and_adds_beside_a_run_leave_the_league_whole(tmp_path):
    league, dice = with_searches(tmp_path, (1, 30)), random.Random(1)
    for number in range(3):
        with running(league, "--workers", 2):
            league.ok("add", f"late{number}", "random")
            wait_until(lambda: league.standings()[f"late{number}"]["games"])  # noqa: B023
            assert "another run" in league.command("run", "--games", 1).stderr
            time.sleep(dice.random() / 10)
        assert_totals_match_games(league)
    league.ok("run", "--games", 30)
    with reading_league(league.path) as opened:
        numbers = [each.number for each in opened.pending()]
    numbers += [game.fixture.number for game in games_of(league)]
    assert sorted(numbers) == list(range(1, len(numbers) + 1))


def test_a_killed_add_leaves_no_version_and_no_files(tmp_path):
    league = League(tmp_path)
    (tmp_path / "bot.py").write_text(bot_text())
    flags = "--build", "touch begun; sleep 100"
    with start_bomber("league", "add", league.path, "ann", tmp_path / "bot.py", *flags) as process:
        wait_until(lambda: list(league.path.glob("entries/*/begun")))
        process.kill()
    assert league.summary()["versions"] == []
    league.ok("add", "bob", "bot.py")
    assert [path.parent.name for path in league.path.glob("entries/*/*")] == ["0-bob"]


def test_a_watched_folder_is_taken_once_each_file_is_whole(tmp_path):
    league = League(tmp_path)
    league.ok("add", "base", "random")
    (drop := tmp_path / "drop").mkdir()
    whole = zipped(tmp_path / "whole.zip", {"bot.py": bot_text()}).read_bytes()
    (drop / "ann.zip").write_bytes(whole[:50])
    (drop / "bob.zip.crdownload").write_bytes(whole)
    said = tmp_path / "said"
    with running(league, "--watch", drop, "--workers", 1) as process:
        wait_until(lambda: "tried again when it changes" in said.read_text())
        assert len(league.summary()["versions"]) == 1
        (drop / "ann.zip").write_bytes(whole)
        wait_until(lambda: league.standings().get("ann", {}).get("games"))
        process.send_signal(signal.SIGINT)
        assert "ann" in process.communicate()[0]
        assert process.returncode == 130
    league.ok("run", "--watch", drop, "--games", 1)
    assert [row["name"] for row in league.summary()["versions"]] == ["base", "ann"]


def test_a_network_disk_gets_a_warning(tmp_path, monkeypatch):
    league, said = with_searches(tmp_path, (1, 30)), []
    monkeypatch.setattr(opening, "network_file_system", lambda directory: "nfs4")
    run_league(league.path, 1, None, {"workers": 1}, lambda *game: None, said.append)
    assert sum("network disk (nfs4)" in line for line in said) == 1


def test_an_engine_is_found_from_any_directory(tmp_path):
    shutil.copy(ROOT / "tests" / "contest" / "programs" / "auction.py", tmp_path)
    league = League(tmp_path, AUCTION.replace(str(ROOT / "tests" / "contest" / "programs"), "."))
    for bid in 1, 2:
        league.ok("add", f"bids {bid}", bidder(bid), *["--no-check"] * (bid == 1))
    league.folder = ROOT
    league.ok("run", "--games", 2)
    assert league.standings()["bids 2"]["wins"] == 2


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (("init", "u3t"), "already holds a league"),
        (("add", "ann", "missing.zip"), "no such file or folder"),
        (("add", "ann@2", "random"), "stand for a version"),
        (("add", "a\x1b[2J", "random"), "control characters"),
        (("add", "ann", "random", "--run", "x"), "are for a file"),
        (("run", "--games", 1), "a game needs 2 entrants"),
        (("retire", "ann"), "no entrant is named"),
    ],
)
def test_mistakes_are_named(tmp_path, arguments, why):
    done = League(tmp_path).command(*arguments)
    assert done.returncode == 2
    assert why in done.stderr


def test_a_match_does_not_write_into_a_league(tmp_path):
    done = bomber("match", "u3t", "random", "random", "--out", League(tmp_path).path)
    assert (done.returncode, "holds a league" in done.stderr) == (2, True)


def test_show_reads_a_store_of_version_1(tmp_path):
    shutil.copytree(ROOT / "tests" / "contest" / "stores" / "v1-swiss", tmp_path / "old")
    [released] = json_lines((tmp_path / "old" / "summary.json").read_text())
    [shown] = json_lines(bomber("league", "show", tmp_path / "old", "--json").stdout)
    assert shown["crosstable"] == released["crosstable"]


def test_a_first_entrant_that_never_played_is_no_anchor_once_retired(tmp_path):
    league = with_searches(tmp_path, (1, 30))
    league.ok("retire", "n1")
    assert league.summary()["anchor"] == "n30"
    done = league.ok("show", "--csv")
    assert "n30 has no game yet" in done.stderr
    assert next(csv.DictReader(done.stdout[1:].splitlines()))["rank"] == ""


def test_no_game_is_played_while_the_machine_cannot_start_an_entrant(tmp_path):
    league = League(tmp_path)
    (tmp_path / "bot.exe").write_bytes(b"MZ")
    (tmp_path / "bot.exe").chmod(0o755)
    (tmp_path / "bot.rb").touch()
    league.ok("add", "base", "random")
    unchecked = "--no-check", "--protocol", "u3tp", "--run"
    league.ok("add", "ann", "bot.exe", *unchecked, "./bot.exe")
    league.ok("add", "bob", "bot.rb", *unchecked, "no-such-ruby bot.rb")
    done = bomber("league", "run", league.path, "--games", 2)
    assert done.returncode == 2
    assert "ann cannot start on this machine: './bot.exe' is a program for another" in done.stderr
    assert "bob cannot start on this machine: 'no-such-ruby' is not on PATH" in done.stderr
    assert league.summary()["games"] == 0
