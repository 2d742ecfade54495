"""Most tests run a fork that has imported every command. Here each command starts from nothing."""

import shlex
import shutil

import pytest

from bomber.cli.main import bomber as root
from harness import ROOT, bomber

REPLAY = shlex.quote(str(ROOT / "tests/replay/version-1/u3t.jsonl"))
OTHER_REPLAY = REPLAY.replace("u3t.jsonl", "classic.jsonl")
TUNED = "'frames:sh bot.sh {n}' --param n=1:5 --whole n"
PERFT = "u3tp\nperft 2\n"
SETTINGS = "START player\n1\nSTOP player\nSTART settings\nRULES standard\nSTOP settings\n"
GRID = ".........\n" * 9
FIRST_TURN = f"START turn\n{GRID}YOU X\nLAST -\nNEXT -\nBOARDS .........\nLEGAL 55\nSTOP turn\n"
MOVES = "".join(f"START action {t} {p}\n55\nSTOP action {t} {p}\n" for t in (1, 2) for p in (1, 2))
FILES = {
    "t.toml": 'game = "u3t"\nentrants = [{ bot = "random" }, { name = "ann", bot = "random" }]',
    "bot.sh": (ROOT / "tests/soak/honest.sh").read_text(),
    "game.cfg": "bomber engine u3t\nbomber bot random\nbomber bot random",
}

# Its arguments, its input, and some of its output.
USES = {
    "serve-tcp": ("--players idle,idle --lockstep --games 1 --max-turns 2", "", "after 2 turns"),
    "u3tp": ("", PERFT, "nodes 720"),
    "u3tp-engine": ("", PERFT, "nodes 720"),
    "analyse": (f"{REPLAY} --nodes 50 --json", "", '"judgement"'),
    "selfplay": ("--games 1 --nodes 50", "", '"position"'),
    "openings": ("--count 1 --nodes 50", "", " "),
    "dispatch": ("game.cfg --max-turns 2 --timeout-ms 0 --startup-ms 0 --json", "", '"turns"'),
    "match": ("u3t random random --games 2 --workers 1 --out out", "", "Elo"),
    "tournament": ("t.toml --workers 1", "", "ann"),
    "tune": (f"u3t {TUNED} --games 2 --workers 1", "", "sh bot"),
    "report": ("stored --by seat", "", "By seat"),
    "league": ("init class u3t --no-sandbox", "", "class"),
    "verify": (REPLAY, "", "every state matches"),
    "rerun": (f"{REPLAY} --seat 1 --protocol frames", "", "WINNER"),
    "view": (f"{OTHER_REPLAY} --export game.html", "", ""),
    "new": ("u3t mine", "", " check "),
    "check": ("u3t random", "", "passes"),
    "engine": ("u3t", f"START players\n2\nSTOP players\n{MOVES}", "WINNER 1"),
    "bot": ("random", SETTINGS + FIRST_TURN, "START action"),
    "bench": ("--seconds 0 --json", "", '"signature"'),
}


def test_no_command_is_left_out():
    assert {*USES, "play", "submit"} == set(root.commands)  # those need a server


@pytest.mark.parametrize("name", USES)
def test_a_command_imports_all_that_it_needs(name, tmp_path):
    for file, text in FILES.items():
        (tmp_path / file).write_text(text)
    if name == "report":
        shutil.copytree(ROOT / "tests/contest/stores/v4-match", tmp_path / "stored")
    arguments, typed, said = USES[name]
    done = bomber(name, *shlex.split(arguments), input=typed, cwd=tmp_path, fresh=True)
    assert done.returncode == 0, done.stderr
    assert said in done.stdout + done.stderr
    assert (tmp_path / "game.html").exists() == (name == "view")
