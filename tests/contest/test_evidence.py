"""A row of results is one program's, and repeated games are not taken for more evidence."""

import base64
import gzip
import json
import random
import re
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from contest.contests import AUCTION, BIDDER, bidder, stored_numbers, summary_of
from contest.test_store import SAMPLES

from bomber.contest.stats.distinct import DistinctGames
from bomber.replay.redaction import public_names
from harness import bomber, json_lines

# With no opening, these play the same two games again and again.
SEARCHES = "match", "u3t", "search", "search", "--opening-plies", 0, "--nodes", 1, "--workers", 1
BOT = "import sys, helper\nfor line in sys.stdin:\n if line[:9] == 'STOP turn': helper.answer()\n"
HELPER = "def answer(): print('START action', 2, 'STOP action', sep='\\n')\n"


def append(path, text="# more\n"):
    with path.open("a") as file:
        file.write(text)


@pytest.fixture
def entry(tmp_path):
    folder = tmp_path / "entries" / "ann"
    folder.mkdir(parents=True)
    for name, text in ("bot.py", BOT), ("helper.py", HELPER), ("notes.py", ""), ("book.bin", "1"):
        (folder / name).write_text(text)
    (tmp_path / "t.toml").write_text(
        f"""game = "{AUCTION}"
        clock.move_ms = 0
        limits.sandbox = false
        run.workers = 1
        entrants = [{{ bot = "{bidder(1)}" }}]
        folders = {{ path = "entries", bot = "frames:{sys.executable} -S bot.py" }}"""
    )
    return folder


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda folder: append(folder / "bot.py"), "entries/ann/bot.py has changed"),
        (lambda folder: append(folder / "book.bin"), "entries/ann/book.bin has changed"),
        (lambda folder: (folder / "helper.py").unlink(), "entries/ann/helper.py is gone"),
        (lambda folder: append(folder / "new.py"), "entries/ann/new.py is new"),
    ],
)
def test_a_changed_entry_is_refused_and_its_file_named(tmp_path, entry, change, words):
    command = "tournament", tmp_path / "t.toml", "--out", tmp_path / "out"
    assert summary_of(*command)["games"] == 2
    change(entry)
    done = bomber(*command)
    assert (done.returncode, done.stdout, words in done.stderr) == (2, "", True), done.stderr


def test_a_contest_that_was_copied_elsewhere_resumes(tmp_path, entry, tmp_path_factory):
    before = summary_of("tournament", "t.toml", "--out", "out", cwd=tmp_path)
    append(entry / "what I noticed.txt")
    copy = shutil.copytree(
        tmp_path, tmp_path_factory.mktemp("other") / "copy", copy_function=shutil.copy
    )
    assert summary_of("tournament", "t.toml", "--out", "out", cwd=copy) == before


@pytest.mark.parametrize("words", ["bot.py", "-m bot"])
def test_a_match_watches_the_modules_beside_a_script_and_not_its_notes(entry, words):
    command = "match", AUCTION, f"frames:{sys.executable} -S {words}", bidder(1), "--games", 2
    command += "--move-ms", 0, "--out", "out", "--workers", 1
    append(entry / "bot.py", "# See notes.txt.\n")
    append(entry / "notes.txt")
    summary_of(*command, cwd=entry)
    append(entry / "notes.txt")
    append(entry / "plot.py")
    summary_of(*command, cwd=entry)
    append(entry / "helper.py")
    assert "helper.py has changed" in bomber(*command, cwd=entry).stderr


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("python -S b.py", {"b.py": "", "lib/__init__.py": "", "lib/a/brain.py": "I = 1"}),
        ("python -S b.py", {"b.py": "", "lib/brain.py": "I = 1"}),
        ("sh run.sh", {"run.sh": "exec ./mybot", "mybot": "#!/bin/sh"}),
        ("sh -c 'python sub/b.py'", {"sub/b.py": ""}),
        ("python -S b.py --weights=w.txt", {"b.py": "", "w.txt": "1"}),
        ("python -S sub/b.py", {"pyvenv.cfg": "", "sub/b.py": ""}),
    ],
    ids=["package", "folder", "wrapper", "shell", "data", "beside an environment"],
)
def test_the_last_of_these_files_is_watched(tmp_path, command, files):
    for name, text in {"notes.txt": "", **files}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
        (tmp_path / name).chmod(0o755 if text.startswith("#!") else 0o644)
    match = "match", "u3t", f"frames:{command}", "random", "--games", 2, "--out", "out"
    match += "--workers", 1
    summary_of(*match, cwd=tmp_path)
    append(tmp_path / "notes.txt")
    summary_of(*match, cwd=tmp_path)
    append(tmp_path / name)
    assert f"{name} has changed" in bomber(*match, cwd=tmp_path).stderr
    assert "mix two versions" in bomber(*match, "--allow-changes", cwd=tmp_path).stderr
    assert "mix two versions" not in bomber(*match, cwd=tmp_path).stderr


def test_a_changed_engine_is_refused(tmp_path):
    shutil.copy(BIDDER.with_name("auction.py"), tmp_path)
    command = "match", f"engine:{sys.executable} auction.py", bidder(1), bidder(2), "--games", 2
    summary_of(*command, "--out", "out", cwd=tmp_path)
    append(tmp_path / "auction.py")
    assert (
        "the game: auction.py has changed" in bomber(*command, "--out", "out", cwd=tmp_path).stderr
    )


def test_a_program_that_changes_during_a_run_ends_it(tmp_path, entry):
    append(
        entry / "helper.py",
        "import os\nif os.path.exists('once'): open('bot.py', 'a').write('#')\nopen('once', 'w')",
    )
    done = bomber("tournament", tmp_path / "t.toml", "--out", tmp_path / "out", "--workers", 1)
    assert (done.returncode, stored_numbers(tmp_path / "out")) == (2, [1])
    assert "entries/ann/bot.py: changed, or was being written, during the run" in done.stderr


def test_a_change_that_was_allowed_does_not_allow_the_next(tmp_path, entry):
    append(entry / "helper.py", "open('bot.py', 'a').write('#')")
    command = "tournament", tmp_path / "t.toml", "--out", tmp_path / "out", "--workers", 1
    assert bomber(*command, "--allow-changes").stderr.count("mix two versions") == 1
    assert bomber(*command).returncode == 0
    append(entry / "bot.py")
    assert "bot.py has changed" in bomber(*command).stderr


def test_a_bot_may_write_its_own_data(tmp_path, entry):
    append(
        entry / "helper.py", "open('book.bin', 'a').write('1'); open('notes.py', 'a').write('1')"
    )
    command = "tournament", tmp_path / "t.toml", "--out", tmp_path / "out", "--workers", 1
    first, second = bomber(*command), bomber(*command)
    assert (first.returncode, second.returncode) == (0, 0)
    assert first.stderr.count("book.bin changed during the run") == 1


def test_a_run_that_began_with_an_earlier_built_in_search_says_so(tmp_path):
    command = "match", "u3t", "search", "random", "--nodes", 9, "--games", 2, "--out", tmp_path
    assert "warning" not in bomber(*command).stderr + bomber(*command).stderr
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        database.execute("DELETE FROM programs")
    assert "the built-in search has changed" in bomber(*command).stderr


def test_an_unfinished_store_of_the_first_release_is_finished(tmp_path):
    directory = shutil.copytree(SAMPLES / "v1-swiss", tmp_path / "copy")
    games = stored_numbers(directory)
    with closing(sqlite3.connect(directory / "results.sqlite")) as database, database:
        database.execute("DELETE FROM games WHERE number = ?", [games[-1]])
    summary = summary_of("tournament", directory / "tournament.toml", "--out", directory)
    assert (summary["finished"], summary["distinct_games"]) == (True, None)
    assert stored_numbers(directory) == games


def test_repeats_give_no_verdict_either_when_the_first_have_no_digests(tmp_path):
    command = *SEARCHES, "--clock", "1:nodes=500", "--sprt", "0,100", "--out", tmp_path
    summary_of(*command)
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        database.execute("DELETE FROM games WHERE number > 7")
        database.execute("UPDATE games SET digest = NULL")
    summary = summary_of(*command)
    assert (summary["verdict"], summary["games"]) == (None, 100)


@pytest.mark.parametrize("nodes", [500, 1])
def test_one_pair_of_games_repeated_gives_no_verdict(nodes):
    done = bomber(*SEARCHES, "--clock", f"1:nodes={nodes}", "--sprt", "0,5", "--json")
    summary = json_lines(done.stdout)[-1]
    assert (summary["verdict"], summary["distinct_games"], summary["games"]) == (None, 2, 100)
    assert (summary["wins"] > summary["losses"]) == (nodes > 1)
    assert "only 2 of the 100 games are distinct" in done.stderr
    assert "every set of games went the same way" in done.stderr


def test_games_that_differ_are_counted_so_without_a_warning():
    options = "--games", 20, "--max-turns", 3, "--workers", 1, "--json"
    done = bomber("match", "bomberman", "idle", "idle", *options)
    assert (json_lines(done.stdout)[-1]["distinct_games"], done.stderr) == (20, "")


def test_a_long_runs_distinct_games_are_counted_exactly():
    rng, distinct = random.Random(1), DistinctGames()
    for digest in [rng.getrandbits(56) for _ in range(60_000)] * 2:
        distinct.add(digest)
    assert distinct.count(120_000) == 60_000


def test_exported_standings_hold_no_output_and_no_path(tmp_path):
    (tmp_path / "my bots").mkdir()
    (tmp_path / "my bots/crash.py").write_text("raise ValueError('my secret plan')")
    bot = f"frames:{sys.executable} '{tmp_path}/my bots/crash.py'"
    summary = summary_of("match", "u3t", bot, "random", "--games", 2, "--out", tmp_path / "out")
    assert "my secret plan" in summary["standings"][1]["first_fault"]
    assert bomber("view", tmp_path / "out", "--export", tmp_path / "page.html").returncode == 0
    packed = json.loads(re.search(r'id="answers">(.*?)</', (tmp_path / "page.html").read_text())[1])
    page = "".join(gzip.decompress(base64.b64decode(each)).decode() for each in packed.values())
    page = re.sub(r'"[a-z]+(/(by|\d+))+":', "", page)  # the names of its lists of games
    for text in page, *(path.read_text() for path in (tmp_path / "out").glob("*.csv")):
        assert "crash.py" in text
        assert not re.search("secret|my bots|/", text)
    assert "game 1: crashed" in page


def test_names_that_differ_only_in_their_folders_stay_apart():
    names = "/a/bot", "/b/bot", "bot", "sh ./x/bot --book=/c/d", "half/half"
    assert list(public_names(names).values()) == [
        "bot#2",
        "bot#3",
        "bot",
        "sh ./x/bot --book=d",
        "half/half",
    ]
