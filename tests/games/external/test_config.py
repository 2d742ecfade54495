import sys

import pytest

from bomber.errors import InputError
from bomber.games.choice import parse_bot
from bomber.games.external.engine.config import read_config
from bomber.system.programs import split_command
from harness import ENV, bomber


@pytest.mark.parametrize(
    "text",
    [
        "true a\ntrue 'b c'\n",
        "true a\r\ntrue 'b c'",
        "true a\rtrue 'b c'\r",
        "\ufefftrue a\ntrue 'b c'\n",
        "\n  # a comment, isn't it\n\ttrue\ta  \n\n  true \"b c\" # it's b\n\n",
        "true\xa0a\ntrue b\\ c\n",
    ],
)
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "x.cfg").write_bytes(text.encode())
    engine, bots = read_config(tmp_path / "x.cfg", 64)
    assert (engine, [bot.command for bot in bots]) == (("true", "a"), [("true", "b c")])


def test_a_hash_inside_a_word_or_quotes_is_no_comment():
    assert split_command("mono C#/bot.exe '#1'") == ("mono", "C#/bot.exe", "#1")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "x.cfg: No such file"),
        (b"", "x.cfg: the config is empty"),
        (b"# only a comment\ntrue\n", "x.cfg: the config names no bot"),
        (b"true\n\npyhton3 bot.py\n", "x.cfg:3: cannot start 'pyhton3': no such program on PATH"),
        (b"./x.cfg\ntrue\n", "x.cfg:1: cannot start './x.cfg': it is not executable"),
        (b"true\ntrue 'open\n", "x.cfg:2: no closing quotation"),
        (b"true\ntrue \0\n", "x.cfg:2: a command cannot hold a NUL"),
        ("true\ntrue\n".encode("utf-16"), "x.cfg: not UTF-8"),
        (b"true\n" * 66, "x.cfg:66: more than 64 bots"),
        (b"#" * (2 << 20), "x.cfg: longer than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_config_gets_one_line_that_names_the_cause(tmp_path, content, message):
    if content is not None:
        (tmp_path / "x.cfg").write_bytes(content)
    run = bomber("dispatch", "x.cfg", cwd=tmp_path)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert run.stderr.startswith(message)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS passes UTF-8 in every locale")
def test_a_command_that_the_locale_cannot_spell_is_refused(tmp_path):
    (tmp_path / "x.cfg").write_bytes("true Zoë\ntrue\n".encode())
    ascii_only = ENV | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = bomber("dispatch", "x.cfg", cwd=tmp_path, env=ascii_only)
    assert run.stderr.startswith("x.cfg:1: this locale cannot spell 'true Zo")


def test_a_file_that_lies_beside_the_config_is_pointed_out(tmp_path):
    (tmp_path / "league").mkdir()
    (tmp_path / "league" / "bot.py").touch()
    (tmp_path / "league" / "x.cfg").write_text(f"true\n{sys.executable} bot.py\n")
    run = bomber("dispatch", "league/x.cfg", cwd=tmp_path)
    assert run.returncode == 2
    assert "x.cfg:2: 'bot.py' is not in the working directory, but it lies beside" in run.stderr


def test_a_bot_is_a_name_or_a_protocol_and_a_command():
    assert parse_bot(" Simple ").command == ("simple",)
    bot = parse_bot("U3TP:./go 'a:b c'")
    assert (bot.protocol, bot.command) == ("u3tp", ("./go", "a:b c"))
    for text in ("./bot", "uci:fish", "frames:", ""):
        with pytest.raises(InputError):
            parse_bot(text)


def test_a_misspelt_example_names_those_that_exist():
    done = bomber("dispatch", "--example", "chess")
    assert (done.returncode, done.stderr) == (
        2,
        "--example: 'chess' is not one of bomberman, u3t\n",
    )
