import os
import shutil
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from contest.leagues import SHELL_BOT, League, bot_text, zipped

from bomber.entries import building, files
from bomber.entries.intake import take
from bomber.entries.recipe import EntryError
from bomber.entries.recognition import Contents
from bomber.errors import InputError
from harness import bomber, json_lines, linux_only

TOOLS = {"python": "sh", "javascript": "node", "cpp": "c++", "java": "javac", "rust": "rustc"}


def build(command, folder, is_confined, say=print):
    try:
        building.Builder(folder, is_confined, say).run(command)
    except EntryError as error:
        return str(error)
    return None


def names_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


@linux_only
@pytest.mark.parametrize("language", TOOLS)
def test_a_zipped_starter_is_built_in_the_sandbox_and_plays(tmp_path, language):
    if not shutil.which(TOOLS[language]):
        pytest.skip(f"{TOOLS[language]} is not on PATH")
    assert bomber("new", "u3t", "--language", language, tmp_path / "starter").returncode == 0
    hand_in = {f"My Bot (2)/{p.name}": p.read_text() for p in (tmp_path / "starter").iterdir()}
    hand_in |= {f"__MACOSX/My Bot (2)/._{Path(name).name}": "\0" for name in hand_in}
    league = League(tmp_path, "u3t", "--move-ms", 5000)
    league.ok("add", "base", "random")
    league.ok("add", "Zoë B", zipped(tmp_path / "hand in.ZIP", hand_in))
    league.ok("run", "--games", 1)
    row = league.standings()["Zoë B"]
    assert (row["games"], row["faults"]) == (1, {})


@pytest.mark.parametrize(
    ("sources", "run"),
    [
        ({"My Bot.PY": ""}, "{python} ./My Bot.PY"),
        ({"ai.py": "import board", "board.py": "", "test_ai.py": ""}, "{python} ./ai.py"),
        ({"bot.py": "", "notes.py": ""}, "{python} ./bot.py"),
        ({"src/a.cc": "int main() {}", "src/b.cc": "// no main()"}, "./built-bot"),
        ({"Bot (1).java": "package a.b;\npublic class Bot { void main() {} }"}, "a.b.Bot"),
        ({"src/main.rs": "fn main() {}", "build.rs": "fn main() {}"}, "./built-bot"),
        ({"run": "#!/bin/sh"}, "./run"),
        ({"bot.py": "# important: this bot is final", "old.py": ""}, "./bot.py"),
        ({"bot.py": "input()", "train.py": "import bot"}, "./bot.py"),
        ({"play.py": "import bot\ninput()", "bot.py": ""}, "./play.py"),
        ({"src/bot.py": "input()", "plot.py": ""}, "./src/bot.py"),
        ({"ai.cpp": "int main() {}", "plot.py": ""}, "./built-bot"),
        ({"example_bot.py": "input()", "old/first_try.py": "input()"}, "./example_bot.py"),
        ({"app.py": "input()", "test-move.py": "stdin"}, "./app.py"),
        ({"out/P.java": "void main(", "src/P.java": "void main("}, "src:built-libraries/* P"),
        ({"app/main.js": "import A from './a'; readline()", "out/a.js": "readline()"}, "out/a.js"),
        ({"A.java": "final\n" * 170_000 + "void main("}, " A"),
    ],
)
def test_the_main_file_is_found(tmp_path, sources, run):
    take(zipped(tmp_path / "a.zip", sources | {"README": ""}), folder := tmp_path / "entry")
    assert " ".join(Contents(folder).recognise().plain().run).endswith(run)


@pytest.mark.parametrize("has_flag", [True, False])
@pytest.mark.parametrize("name", ["strat\xe9gie.py", "strate\u0301gie.py"])
def test_a_name_with_an_accent_unpacks_as_it_was_typed(tmp_path, name, has_flag):
    plain = "Q" * len(name.encode())
    archive = zipped(tmp_path / "a.zip", {name if has_flag else plain: ""})
    archive.write_bytes(archive.read_bytes().replace(plain.encode(), name.encode()))
    take(archive, tmp_path / "entry")
    assert os.listdir(tmp_path / "entry") == ["strat\xe9gie.py"]


def test_two_likely_main_files_are_named_and_not_guessed(tmp_path):
    take(zipped(tmp_path / "a.zip", {"v1.py": "", "v2.py": ""}), folder := tmp_path / "entry")
    with pytest.raises(EntryError, match=r"v1\.py, v2\.py"):
        Contents(folder).recognise().plain()


@pytest.mark.parametrize("name", ["../out", "a/../../out", "..\\out", "C:/out", "{tmp}/out"])
def test_an_archive_cannot_write_outside_by_a_path(tmp_path, name):
    archive = zipped(tmp_path / "a.zip", {"bot.py": "", name.format(tmp=tmp_path): "x"})
    with pytest.raises(InputError, match="would lie outside the entry"):
        take(archive, tmp_path / "entry")
    assert names_in(tmp_path) == ["a.zip"]


def test_links_are_left_out_of_an_archive_and_of_a_folder(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "secret").write_text("x")
    link = zipfile.ZipInfo("door")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    archive = zipped(tmp_path / "a.zip", {"bot.py": "", link: str(outside), "door/planted": "x"})
    assert "left out door" in take(archive, tmp_path / "one")[0]
    assert names_in(outside) == ["secret"]

    (folder := tmp_path / "given").mkdir()
    (folder / "bot.py").touch()
    (folder / "door").symlink_to(outside)
    os.mkfifo(folder / "pipe")
    assert len(take(folder, tmp_path / "two")) == 2
    assert os.listdir(tmp_path / "two") == ["bot.py"]


@pytest.mark.parametrize(
    ("contents", "why"),
    [
        (lambda: {"big": bytes(files.MOST_BYTES + 1)}, "limit of 256 MB"),
        (lambda: {str(n): "" for n in range(files.MOST_FILES + 1)}, "limit of 10,000 files"),
        (lambda: {"a/" * files.MOST_DEPTH + "b": ""}, "deeper than the limit of 40"),
        (lambda: {"a": "", "a/b": ""}, "holds a/b twice"),
        (lambda: {"__MACOSX/._a": ""}, "holds no file"),
    ],
)
def test_an_archive_past_a_limit_is_refused(tmp_path, contents, why):
    with pytest.raises(InputError, match=why):
        take(zipped(tmp_path / "a.zip", contents()), tmp_path / "entry")


def test_any_damage_to_an_archive_is_a_clear_error_or_harmless(tmp_path):
    whole = zipped(tmp_path / "a.zip", {"d/bot.py": bot_text(), "d/b": "b"}).read_bytes()
    refused = 0
    for place in range(len(whole)):
        for data in whole[:place], whole[:place] + b"\xff" + whole[place + 1 :]:
            (tmp_path / "a.zip").write_bytes(data)
            try:
                take(tmp_path / "a.zip", tmp_path / "entry")
            except InputError:
                refused += 1
    assert refused > len(whole)


def test_a_failed_version_gets_its_log_and_the_last_good_one_stays(tmp_path):
    league = League(tmp_path)
    (tmp_path / "bot.py").write_text(bot_text())
    league.ok("add", "ann", "bot.py")
    (tmp_path / "bot.py").write_text("valid_actions = (")
    (tmp_path / "bot.c").write_text("int main() { missing_semicolon }")
    for source, word in ("bot.py", "SyntaxError"), ("bot.c", "missing_semicolon"):
        done = league.command("add", "ANN", source)
        assert done.returncode == 1
        assert word in done.stderr
        assert "version 1 stays in" in done.stdout
    assert "missing_semicolon" in league.ok("show", "ann").stdout
    league.ok("add", "base", "random")
    league.ok("run", "--games", 2)
    row = league.standings()["ann"]
    assert (row["version"], row["failed_version"], row["games"], row["faults"]) == (1, 3, 2, {})


def test_build_and_run_cover_other_languages_and_a_command_is_copied(tmp_path):
    league = League(tmp_path)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "source.sh").write_text(SHELL_BOT)
    assert (
        "--run and --build"
        not in league.ok(
            "add", "built", "mine", "--build", "cp source.sh made && echo done", "--run", "sh made"
        ).stderr
    )
    league.ok("add", "command", "codingame:sh mine/source.sh")
    shutil.rmtree(tmp_path / "mine")
    league.ok("run", "--games", 2)
    assert [(row["games"], row["faults"]) for row in league.standings().values()] == [(2, {})] * 2


def test_a_build_is_held_to_its_limits_and_leaves_nothing_running(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "BUILD_SECONDS", 0.3)
    said = []
    script = "sleep 100 & echo $!; cat; wait"
    assert "limit of 0.3 s" in build(("sh", "-c", script), tmp_path, False, said.append)
    assert subprocess.run(["ps", "-p", said[0]], capture_output=True).returncode == 1
    monkeypatch.setattr(building, "BUILT_BYTES", 1 << 20)
    script = "head -c 2000000 /dev/zero > big"
    assert "limit of 1 MB" in build(("sh", "-c", script), tmp_path, False)


@linux_only
def test_a_build_in_the_sandbox_reaches_only_its_own_folder(tmp_path):
    (folder := tmp_path / "entry").mkdir()
    (tmp_path / "rival").write_text("secret")
    script = "cat ../rival > seen; echo x > ../planted; ln -s ../rival door; true"
    assert build(("sh", "-c", script), folder, True) is None
    assert names_in(tmp_path) == ["entry/seen", "rival"]
    assert (folder / "seen").read_text() == ""


def test_a_tournament_takes_zips_and_names_what_it_leaves_out(tmp_path):
    (students := tmp_path / "students").mkdir()
    zipped(students / "ann.zip", {"ann/bot.py": bot_text()})
    zipped(students / "bob.zip", {"bot.py": "valid_actions = ("})
    (students / "cy.py").write_text(bot_text(-1))
    (students / "dee.tar.gz").touch()
    (tmp_path / "t.toml").write_text(
        'game = "u3t"\n[folders]\npath = "students"\nprotocol = "codingame"\n'
    )
    command = "tournament", tmp_path / "t.toml", "--json", "--workers", 1, "--out", tmp_path / "out"
    done = bomber(*command)
    assert done.returncode == 0, done.stderr
    assert "dee.tar.gz is left out" in done.stderr
    assert "bob will forfeit" in done.stderr
    rows = {row["name"]: row for row in json_lines(done.stdout)[-1]["standings"]}
    assert {name: bool(row["faults"]) for name, row in rows.items()} == {
        "ann": False,
        "bob": True,
        "cy": False,
    }
    zipped(students / "late.zip", {"bot.py": bot_text()})
    again = bomber(*command)
    assert again.returncode == 0, again.stderr
    assert "preparing" not in again.stderr
    assert "late.zip is left out: the tournament began without it" in again.stderr


def test_a_folder_that_the_command_names_is_not_unwrapped(tmp_path):
    league = League(tmp_path)
    source = zipped(tmp_path / "a.zip", {"ann/src/bot.py": bot_text()})
    league.ok("add", "ann", source, "--run", "python src/bot.py", "--protocol", "codingame")


def test_a_command_that_names_a_folder_by_its_full_path_runs_the_copy(tmp_path):
    league = League(tmp_path)
    (folder := tmp_path / "package").mkdir()
    (folder / "__main__.py").write_text(bot_text())
    done = league.ok("add", "ann", f"codingame:python {folder}", "--no-check")
    assert "Plays as codingame:python ./package" in done.stderr


def test_a_command_brings_no_neighbour_of_its_file_along(tmp_path):
    league = League(tmp_path)
    for name in "ann", "bob":
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "bot.py").write_text(bot_text())
    done = league.ok("add", "ann", "codingame:python class/ann/bot.py", "--no-check")
    assert "Copied class/ann/bot.py" in done.stderr
    assert done.stderr.count("Copied") == 1


def test_odd_file_names_fail_at_most_their_own_entry(tmp_path):
    league = League(tmp_path)
    (folder := tmp_path / "bob").mkdir()
    (folder / "l\udcf6sung.py").write_text(bot_text())
    league.ok("add", "bob", folder, "--no-check")
    (tmp_path / "Main.java").write_text(f"public class {'ж' * 150} {{ void main() {{}} }}")
    assert "version 1 failed" in league.command("add", "cy", "Main.java").stdout
    os.mkfifo(tmp_path / "pipe.zip")
    assert "holds no file" in league.command("add", "dee", "pipe.zip").stderr


@linux_only
@pytest.mark.parametrize("tool", ["rustc", "python3", "node"])
def test_a_confined_build_gets_the_tool_that_is_on_the_path(tmp_path, tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not on PATH")
    script = f"{tool} --version > version"
    assert build(("sh", "-c", script), tmp_path, True) is None
    expected = subprocess.run([tool, "--version"], capture_output=True, text=True, cwd="/").stdout
    assert (tmp_path / "version").read_text() == expected


def test_a_build_that_leaves_too_long_a_path_fails_alone(tmp_path):
    script = "import os\nfor _ in range(30): os.mkdir('d' * 200); os.chdir('d' * 200)"
    why = build((sys.executable, "-c", script), tmp_path, False)
    assert "cannot be read" in why
