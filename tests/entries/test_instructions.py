"""bot.toml, and the flags with which a host says how an entrant is built."""

import pytest
from contest.leagues import SHELL_BOT, League, zipped

from bomber.contest.league import watching
from bomber.contest.store.opening import editing_league
from bomber.entries.bot_file import read_bot_file
from bomber.errors import InputError
from harness import linux_only

pytestmark = linux_only

UNCLEAR = {"one.py": "input()", "two.py": "input()", "source": SHELL_BOT}


def test_an_unclear_hand_in_is_shown_a_bot_toml_which_then_decides(tmp_path):
    league = League(tmp_path)
    done = league.command("add", "ann", zipped(tmp_path / "a.zip", UNCLEAR))
    assert done.returncode == 1
    assert '    run = "python ./one.py"' in done.stderr
    written = (
        '\ufeffBuild = "cp source made"\r\n\r\nrun = " sh made "\r\nprotocol = "CodinGame"\r\n'
    )
    done = league.ok("add", "ann", zipped(tmp_path / "a.zip", UNCLEAR | {"Bot.toml": written}))
    assert "Plays as codingame:sh made" in done.stderr
    wrapped = {"report.pdf": "", "ai/bot.toml.txt": written, "ai/source": SHELL_BOT}
    league.ok("add", "bob", zipped(tmp_path / "a.zip", wrapped))
    for files, why in (
        ({"bot.toml": "build = 'x'"}, "bot.toml:1: Object missing required field `run`"),
        (
            {"ai/bot.toml": written, "one.py": "", "two.py": "", "ai/a.py": "input()"},
            "ai/bot.toml: it must be at the top of the hand-in",
        ),
    ):
        done = league.command("add", "ann", zipped(tmp_path / "a.zip", UNCLEAR | files))
        assert f"failed: {why}; version 2 stays in" in done.stdout


@pytest.mark.parametrize(
    "run",
    [
        "cat ../0-rival/bot.py",
        "cat a/../../0-rival",
        "/opt/league/entries/0-rival/bot",
        "java -cp .:/opt/league Bot",
        "./bot --book=/opt/league",
        "sh -c 'cat /opt/league/results.sqlite'",
    ],
)
def test_a_bot_toml_cannot_name_a_file_outside_its_hand_in(tmp_path, run):
    (path := tmp_path / "bot.toml").write_text(f'\nrun = "{run}"')
    with pytest.raises(InputError, match=r"bot\.toml:2: run: .* leads out of the hand-in"):
        read_bot_file(path, [])


def test_a_build_cannot_read_what_a_bot_toml_names(tmp_path):
    (rival := tmp_path / "rival").write_text("#!/bin/sh\necho its secret")
    rival.chmod(0o755)
    files = {"bot.toml": f'build = "{rival}; cat {rival}"\nrun = "true"'}
    done = League(tmp_path).command("add", "ann", zipped(tmp_path / "a.zip", files))
    assert (done.returncode, "its secret" in done.stderr) == (1, False)


def test_the_hosts_flags_hold_until_they_are_dropped_or_a_bot_toml_comes(tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 0)
    league = League(tmp_path)
    (drop := tmp_path / "drop").mkdir()

    def dropped(files):
        zipped(drop / "ann.zip", UNCLEAR | files)
        with editing_league(league.path) as store:
            watcher = watching.Watcher(store, drop, print)
            watcher.take(*watcher.ready())
            bot = store.roster().versions[-1].bot
        return bot and " ".join(bot.command)

    assert dropped({}) is None
    flags = "--build", "cp source made", "--run", "sh made", "--protocol", "codingame"
    league.ok("add", "ann", drop / "ann.zip", *flags)
    assert league.command("add", "ann", drop / "ann.zip", "--run", "mistyped").returncode == 1
    assert dropped({"notes": "better"}) == "sh made"
    assert league.command("add", "ann", drop / "ann.zip", "--forget").returncode == 1
    assert dropped({"bot.toml": 'run = "sh source"\nprotocol = "codingame"'}) == "sh source"


def test_a_bot_that_never_answers_is_shown_its_own_error(tmp_path):
    script = 'read a b; [ "$b" = -1 ] && echo its own mistake >&2; exit 1'
    source = zipped(tmp_path / "a.zip", {"start": script})
    done = League(tmp_path).command("add", "ann", source, "--run", "sh start")
    assert "| its own mistake" in done.stderr
    assert "it gave no answer as u3tp or as frames or as codingame" in done.stdout
