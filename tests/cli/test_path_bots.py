"""A bot that is a path, or a path at a git revision."""

import os
import shutil
import subprocess
import zipfile

import pytest

from bomber import run_match, run_series
from bomber.entries.own import builds
from bomber.entries.own.git import revision_of
from bomber.entries.own.notation import parse_own_bot, path_bot
from bomber.entries.own.source import source_at
from bomber.errors import BomberError, InputError
from bomber.games.u3t.game import U3tGame
from harness import ENV, bomber, json_lines, start_bomber, unix_only, wait_until

pytestmark = [unix_only, pytest.mark.skipif(not shutil.which("git"), reason="it needs git")]

GAME = """\
from bomber import GameState

class Higher(GameState):
    def __init__(self, seats, random):
        self.bids = []
    def acting(self):
        return [len(self.bids)] if len(self.bids) < 2 else []
    def view(self, seat):
        return "BID"
    def legal_moves(self, seat):
        return range(10)
    def play(self, actions):
        self.bids += actions.values()
    def scores(self):
        return self.bids
"""
BOT = """\
#!/bin/sh
while read line; do
    [ "$line" = "STOP turn" ] && printf 'START action\\n%s\\nSTOP action\\n' "${1:-$(cat bid)}"
done
"""


def git(folder, *words):
    settings = (
        "-c",
        "user.name=a",
        "-c",
        "user.email=a@example.org",
        "-c",
        "protocol.file.allow=always",
    )
    done = subprocess.run(["git", *settings, *words], cwd=folder, check=True, capture_output=True)
    return done.stdout


def commit(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    for words in ["init"], ["add", "."], ["commit", "-m", "more"]:
        git(folder, *words)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """The last commit bids 3, and the working tree 5."""
    (tmp_path / "game.py").write_text(GAME)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    files = {"run.sh": BOT, "bot.toml": 'run = "sh run.sh"\n', ".gitignore": "*.secret\n"}
    commit(folder := tmp_path / "my bot", bid="3", **files)
    (folder / "bid").write_text("5")
    monkeypatch.chdir(folder)
    return folder


def env_of(repo):
    return {name: v for name, v in ENV.items() if name != "XDG_CACHE_HOME"} | {
        "HOME": str(repo.parent)
    }


def match(repo, *words):
    return bomber(
        "match", "../game.py", *words, "--workers", 1, "--json", cwd=repo, env=env_of(repo)
    )


def scores(done):
    assert done.returncode == 0, done.stderr
    return {row["name"]: row["mean_score"] for row in json_lines(done.stdout)[-1]["standings"]}


def test_each_content_is_built_once_and_a_run_keeps_to_its_own(repo):
    (repo / "key.secret").write_text("1")
    status, words = git(repo, "status", "--short"), (".", ".@HEAD", "--out", "results")
    first = match(repo, *words, "--games", 2)
    assert scores(first) == {".": 5, ".@HEAD": 3}
    assert first.stderr.splitlines() == ["building .", "building .@HEAD"]
    assert not [*repo.glob("results/**/*.secret"), *repo.parent.glob(".cache/**/*.secret")]
    assert git(repo, "status", "--short") == status + b"?? results/\n"

    (repo / "key.secret").write_text("2")
    longer = match(repo, *words, "--games", 4)
    assert (scores(longer), "building" in longer.stderr) == (scores(first), False)

    git(repo, "commit", "-am", "five")
    again = match(repo, ".@HEAD", ".@HEAD~1 8", "--games", 2)
    assert (scores(again), again.stderr) == ({".@HEAD~1 8": 8, ".@HEAD": 5}, "")
    assert not [*repo.parent.glob(".cache/bomber/builds/scratch/*")]

    moved = match(repo, *words, "--games", 6)
    assert moved.returncode == 2
    assert "another version of it: bid has changed" in moved.stderr
    (repo / "bot.toml").write_text("half written")
    kept = run_series("../game.py", words[:2], games=6, out="results", allow_changes=True)
    assert [(row["games"], row["mean_score"]) for row in kept["standings"]] == [(6, 5), (6, 3)]


def test_the_author_goes_on_editing_during_a_match(repo):
    gate = repo.parent / "gate"
    waiting = f"frames:sh -c 'until [ -e {gate} ]; do sleep 0.01; done; exec sh ../run.sh 4'"
    (repo.parent / "run.sh").write_text(BOT)
    words = "match", "../game.py", ".", waiting, "--games", 4, "--out", "../out", "--json"
    with start_bomber(*words, "--workers", 1, cwd=repo, env=env_of(repo)) as process:
        wait_until((repo.parent / "out/results.sqlite").exists)
        (repo / "bid").write_text("0")
        with pytest.raises(ValueError, match="another run is using"):
            run_series("../game.py", [".", "random"], out="../out")
        (repo / "run.sh").unlink()
        gate.touch()
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, json_lines(output)[-1]["wins"]) == (0, 4), errors


def test_what_a_bot_writes_does_not_reach_the_next_match(repo):
    (repo / "run.sh").write_text(BOT.replace("while", "echo 1 >> games; while", 1))
    (repo / "games").touch()
    counts = []
    for out in "../first", "../second":
        run_series("../game.py", [".", "random"], games=2, workers=1, out=out)
        counts += [path.read_text() for path in (repo / out).glob("bots/*/games")]
    assert counts[0] == counts[1] != (repo / "games").read_text()


@pytest.mark.skipif(not shutil.which("make"), reason="it needs make")
def test_what_the_author_made_before_is_made_again(repo):
    (repo / "bot.toml").write_text('build = "make"\nrun = "sh run.sh"\n')
    (repo / "Makefile").write_text("bid: a\n\tcp a bid\n")
    (repo / "a").write_text("9")
    assert run_match("../game.py", [".", "random"]).players[0].score == 9


def test_a_zip_plays_and_the_oldest_build_makes_room(repo, monkeypatch):
    monkeypatch.setattr(builds, "MOST_BUILDS", 1)
    with zipfile.ZipFile("../b.zip", "w") as archive:
        for name, text in ("run.sh", BOT), ("bot.toml", 'run = "sh run.sh"'), ("bid", "7"):
            archive.writestr(f"inner/{name}", text)
    assert [each.score for each in run_match("../game.py", ["../b.zip", ".@HEAD"]).players] == [
        7,
        3,
    ]
    assert len([*repo.parent.glob(".cache/bomber/builds/*/run.sh")]) == 1


def test_mistakes_are_named_before_any_game(repo):
    (repo / "empty").mkdir()
    for bot, why in [
        (".@nope", r"^\.@nope: git knows no revision 'nope'"),
        (".@--all", "git knows no revision '--all'"),
        (".@", "lacks a revision"),
        ("gone.py@HEAD", "the revision 'HEAD' has no gone.py"),
        ("../game.py@HEAD", "in no git repository"),
        ("./gone.py", "or a path that exists"),
        ("empty", "it holds no file"),
    ]:
        with pytest.raises(ValueError, match=why):
            run_match("../game.py", [bot, "random"])
    with pytest.raises(ValueError, match="--out is the bot's own folder"):
        run_series("../game.py", [".", "random"], out=".")
    (repo / "bot.toml").write_text('build = "echo no semicolon; false"\nrun = "sh run.sh"\n')
    with pytest.raises(BomberError, match=r"(?s)^\.: the build .*\nno semicolon"):
        run_match("../game.py", [".", "random"])


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("a@b", ("a@b", "", ())),
        ("a@b@HEAD@{1}", ("a@b", "HEAD@{1}", ())),
        (" my bot.py@v1 --depth '3 4' ", ("my bot.py", "v1", ("--depth", "3 4"))),
        ("./random", ("random", "", ())),
        ("old.py@v1", ("old.py", "v1", ())),
        ("Random", None),
        ("u3tp:a@b", None),
    ],
)
def test_how_a_path_is_written(tmp_path, monkeypatch, text, parts):
    monkeypatch.chdir(tmp_path)
    for name in "a", "a@b", "my bot.py", "random", "Random", "u3tp:a":
        (tmp_path / name).touch()
    bot = path_bot(parse_own_bot(text, U3tGame()))
    assert (bot and (str(bot.path), *bot[1:])) == parts


def names_in(path, asks_git=True):
    return set(source_at(path, lambda folder: False, asks_git).listing())


def test_a_revision_has_the_files_that_the_working_tree_had(repo, tmp_path):
    commit(tmp_path / "library", part="1")
    (repo / "sub").mkdir()
    git(repo, "submodule", "add", "../library", "sub/library")
    (repo / "sub/link").symlink_to("library/part")
    for link, target in ("sub/shared", "../alias"), ("alias", "bid"), ("sub/up", ".."):
        (repo / link).symlink_to(target)
    commit(repo, **{"sub/é [1]*\n.txt": "2", "sub/x.secret": "3"})
    expected = source_at(repo / "sub", lambda folder: False, True).listing()
    assert set(expected) == {"library/part", "link", "shared", "é [1]*\n.txt"}
    commit(repo / "sub/library", part="later")
    (repo / "bid").write_text("later")
    os.remove(repo / "sub/link")
    assert "link" not in names_in(repo / "sub")
    copy = revision_of(repo / "sub", "HEAD").check_out(tmp_path / "copy")
    assert source_at(copy, lambda folder: False, False).listing() == expected


def test_an_ignored_folder_is_still_a_bot_and_size_is_limited(repo, monkeypatch):
    (folder := repo / "built.secret").mkdir()
    (folder / "bot").write_text("12345")
    assert names_in(folder) == {"bot"}
    monkeypatch.setattr("bomber.entries.own.source.MOST_BYTES", 4)
    with pytest.raises(InputError, match="more than the limit"):
        names_in(folder)
