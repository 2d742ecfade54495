"""A league plays its own copies of the game and of the entries, and only while they are whole."""

import shutil
import sys

import pytest
from contest.contests import PROGRAMS, bidder, summary_of
from contest.leagues import SHELL_BOT, League

from bomber import run_match
from bomber.contest.league.run import run_league
from harness import bomber, json_lines, unix_only

WRITING = """
import os, pathlib
here = pathlib.Path(__file__).parent
def of(chest):
    (folder := here / "logs" / os.urandom(8).hex()).mkdir()
    (folder / "game.log").touch()
    with open(here / "all.log", "a") as log: log.write(chest)
    return int(chest)
"""
FIRST_LEGAL = """
import sys
for line in sys.stdin:
    if line.startswith("LEGAL"): print("START action", line.split()[1], "STOP action", sep="\\n")
    sys.stdout.flush()
"""


@pytest.fixture
def rules(tmp_path):
    return shutil.copytree(PROGRAMS / "treasure", tmp_path / "rules")


def two_randoms(folder):
    league = League(folder, "rules/game.py")
    for name in "ab":
        league.ok("add", name, "random")
    return league


@pytest.fixture(scope="module")
def unplayed(tmp_path_factory):
    shutil.copytree(PROGRAMS / "treasure", (folder := tmp_path_factory.mktemp("new")) / "rules")
    return two_randoms(folder)


@pytest.fixture
def league(unplayed, tmp_path):
    return unplayed.copied_to(tmp_path)


def scores_of(league):
    *results, _ = json_lines(league.ok("run", "--games", 4, "--workers", 1, "--json").stdout)
    return {player["score"] for result in results for player in result["players"]}


def test_a_league_keeps_its_game_whatever_becomes_of_the_original(rules, tmp_path):
    league = two_randoms(tmp_path)
    (rules / "maps/chests.txt").write_text("77")
    (rules / "game.py").write_text("# a typo")
    assert scores_of(league) <= {1, 2, 3}
    shutil.rmtree(rules)
    league.path = league.path.rename(tmp_path / "moved")
    league.ok("add", "c", "random")
    assert scores_of(league) <= {1, 2, 3}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda copy: (copy / "maps/chests.txt").write_text("77"), "chests.txt has changed"),
        (lambda copy: (copy / "maps/chests.txt").unlink(), "chests.txt is gone"),
        (lambda copy: (copy / "maps/more.txt").touch(), "more.txt is new"),
        (lambda copy: shutil.rmtree(copy.parent), "which is gone; put it back"),
    ],
)
def test_no_game_is_played_with_an_altered_copy_of_the_game(league, change, words):
    change(league.path / "game-copy/rules")
    done = league.command("run", "--games", 2)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert league.summary()["games"] + league.summary()["failed"] == 0


def test_a_game_in_a_hidden_folder_is_watched_too(rules, tmp_path):
    rules.rename(tmp_path / ".course")
    league = League(tmp_path, ".course/game.py")
    (league.path / "game-copy/.course/worth.py").write_text("def of(chest): return 0")
    assert "worth.py has changed" in league.command("run", "--games", 1).stderr


def test_a_change_during_a_run_reaches_no_game_and_stops_the_next_run(league):
    scores = set()

    def on_game(board, game):
        scores.update(player.score for player in game.result.players)
        (league.path / "game-copy/rules/maps/chests.txt").write_text("77")

    run_league(league.path, 4, None, {"workers": 1}, on_game, print)
    assert scores <= {1, 2, 3}
    assert "chests.txt has changed" in league.command("run", "--games", 1).stderr
    league.ok("run", "--games", 2, "--allow-changes")
    assert scores_of(league) == {77}


@unix_only
def test_a_game_may_write_beside_its_files(rules, tmp_path):
    (rules / "logs").mkdir()
    (rules / "all.log").touch()
    (rules / "again").symlink_to(".")
    (rules / "worth.py").write_text(WRITING)
    (tmp_path / "bot.py").write_text(FIRST_LEGAL)
    league = League(tmp_path, "rules/game.py")
    league.ok("add", "a", "random")
    league.ok("add", "b", "bot.py")
    league.ok("run", "--games", 4, "--workers", 2)
    assert scores_of(league) <= {1, 2, 3}
    assert len(list(league.path.glob("game-run/*/rules/logs/*/game.log"))) >= 8


@unix_only
def test_a_path_within_a_shells_line_leads_to_the_copy(tmp_path):
    (tmp_path / "rules").mkdir()
    engine = shutil.copy(PROGRAMS / "auction.py", tmp_path / "rules")
    league = League(tmp_path, f"engine:sh -c 'exec {sys.executable} -IS {engine}'")
    shutil.rmtree(tmp_path / "rules")
    for bid in 1, 2:
        league.ok("add", f"bids {bid}", bidder(bid), "--no-check")
    league.ok("run", "--games", 2, "--workers", 1)
    assert league.standings()["bids 2"]["wins"] == 2


def test_a_league_whose_game_cannot_be_copied_is_not_made(rules, tmp_path):
    rules.joinpath(*"a" * 45).mkdir(parents=True)
    init = "league", "init", "league", "rules/game.py", "--no-sandbox"
    assert "deeper than the limit" in bomber(*init, cwd=tmp_path).stderr
    shutil.rmtree(rules / "a")
    assert bomber(*init, cwd=tmp_path).returncode == 0


def test_a_league_beside_its_game_copies_neither_itself_nor_what_is_hidden(rules):
    (rules / ".env").write_text("secret")
    (rules / "venv").mkdir()
    (rules / "venv/pyvenv.cfg").touch()
    copy = League(rules, "game.py").path / "game-copy"
    copied = {path.relative_to(copy).as_posix() for path in copy.rglob("*.*")}
    assert copied == {"game.py", "worth.py", "maps/chests.txt"}


@unix_only
@pytest.mark.parametrize(
    ("change", "flags", "words"),
    [
        (lambda entry: shutil.rmtree(entry.parent), ["--allow-changes"], "bot.sh is gone"),
        (lambda entry: (entry / "book.txt").unlink(), ["--allow-changes"], "book.txt is gone"),
        (lambda entry: (entry / "bot.sh").write_text("#!/bin/sh"), [], "bot.sh has changed"),
        (lambda entry: (entry / "bot.sh").chmod(0o644), [], "bot.sh is not executable"),
        (lambda entry: (entry / "shadow.py").touch(), [], "shadow.py is new"),
    ],
)
def test_a_missing_or_altered_entry_is_refused_and_never_forfeits(tmp_path, change, flags, words):
    league = League(tmp_path)
    (tmp_path / "ann").mkdir()
    (tmp_path / "ann/bot.sh").write_text(SHELL_BOT)
    (tmp_path / "ann/book.txt").touch()
    league.ok("add", "base", "random")
    league.ok("add", "ann", "ann", "--no-check")
    change(league.path / "entries/1-ann")
    done = league.command("run", "--games", 2, *flags)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert league.summary()["games"] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only a confined entry's copy never changes")
def test_a_tournament_builds_an_altered_copy_again(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/ann.sh").write_text(SHELL_BOT)
    text = 'game = "u3t"\nopening_plies = 0\nentrants = [{bot = "random"}]\nfolders.path = "in"'
    (tmp_path / "t.toml").write_text(text + '\nfolders.protocol = "codingame"\nrun.workers = 1')
    assert bomber("tournament", tmp_path / "t.toml").returncode == 0
    (tmp_path / ".bomber-entries/t/bots/ann/ann.sh").write_text("#!/bin/sh")
    rows = summary_of("tournament", tmp_path / "t.toml")["standings"]
    assert [row["faults"] for row in rows] == [{}, {}]


def test_games_with_modules_of_one_name_each_get_their_own(rules, tmp_path):
    other = shutil.copytree(rules, tmp_path / "other")
    for folder, worth in (other, 50), (rules, 600), (rules, 7000):
        (folder / "worth.py").write_text(f"def of(chest): return {worth}")
        assert run_match(str(folder / "game.py"), ["random"] * 2).players[0].score == worth
