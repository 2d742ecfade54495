from pathlib import Path

import pytest

from bomber.replay.host_paths import command_without_paths, without_paths, word_without_paths


@pytest.mark.parametrize(
    ("text", "public"),
    [
        (
            'File "/old/Class 3, v1.b x/L/entries/1-bob/ai/plan.py", line 3',
            'File "ai/plan.py", line 3',
        ),
        ("at f (/old/Ann's (2) class/entries/12-b_b/bot.js:3:9)", "at f (bot.js:3:9)"),
        ("at file:///srv/my class/entries/1-bob/bot.mjs:3", "at bot.mjs:3"),
        ("/usr/bin/python3: can't open /srv/L/entries/1-bob/a/b.py", "python3: can't open a/b.py"),
        ("cwd is /srv/L/entries/1-bob", "cwd is ."),
        ("/srv/cup/.bomber-entries/cup/bots/Ann Lee/src/a.c:1: error", "src/a.c:1: error"),
        (r'File "C:\Users\Ann Lee\L\entries\1-bob\ai\plan.py"', r'File "ai\plan.py"'),
        (r"no file: 'C:\\Users\\Ann Lee\\book.bin'", "no file: 'book.bin'"),
        (r"C:\Programs\Python312\python.exe: failed", "python.exe: failed"),
        (r"\\school\staff\bot.exe failed", "bot.exe failed"),
        ("D:/class/bot.exe", "bot.exe"),
        ("cp /home/t/a b/c", "cp a b/c"),
        (r"copy C:\t\a b\c", r"copy a b\c"),
        (
            'File "/opt/my env/lib/site-packages/bomber/api/frames.py"',
            'File "bomber/api/frames.py"',
        ),
        ("full: '/var/tmp/bomber-scratch-x_1k/a/b'", "full: 'scratch/a/b'"),
        ("/srv/class/game.py:3: in /srv/a.py and b/c", "game.py:3: in a.py and b/c"),
        ("c++ -I/srv/include/x PATH=/srv/a/bin:/opt/b/sbin", "c++ -Ix PATH=bin:sbin"),
        (r"\x1b[35m/srv/a/b.py\n/srv/a/c.py", r"\x1b[35mb.py\nc.py"),
        ("~/class/bots/a.py ~ann/bots/b.py", "a.py b.py"),
    ],
)
def test_a_path_loses_the_hosts_folders(text, public):
    assert without_paths(text) == public


@pytest.mark.parametrize(
    "text",
    [
        "won 3/4/5, a / b / c, (a+b)/c/d",
        "score 3 /4 of 5/6 ok",
        "rnbqkbnr/pppppppp/8/8 w",
        "see https://example.org/a/b",
        r"</b></i> /\/\ |/|/| ./ai/plan.py",
    ],
)
def test_other_text_with_slashes_stays(text):
    assert without_paths(text) == text


@pytest.mark.parametrize("name", ["Class of 2026, spring", "cs101.fall term", "Ann's (2) -x"])
def test_a_runs_own_folder_and_its_parents_go_whatever_their_names(name):
    run = Path("/srv", name, "league").absolute()
    text = f"{run / 'x.py'}:3 reads {run.parent / 'data' / 'y.txt'} for 1/2"
    assert without_paths(text, run / "replays") == "x.py:3 reads y.txt for 1/2"


def test_a_command_keeps_its_other_words():
    command = """/usr/bin/python3 bots/a.py '/srv/Ann'"'"'s, v1.b x/b.py' "C:\\a b\\c.exe" """
    assert command_without_paths(command) == """python3 bots/a.py 'b.py' "c.exe" """
    assert word_without_paths("/srv/a, b: c/game.py") == "game.py"


def test_a_folder_that_exists_here_goes_whatever_its_name(tmp_path):
    (folder := tmp_path / "Ann Lee" / "term 2").mkdir(parents=True)
    text = f"{folder / 'a.py'} and {folder / 'b.py'} won 3/4"
    assert without_paths(text) == "a.py and b.py won 3/4"
    assert without_paths(f"a={folder / 'a.py'} b=[{folder / 'b.py'}]") == "a=a.py b=[b.py]"
