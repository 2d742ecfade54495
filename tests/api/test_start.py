"""What a program imports before its first move. benchmarks/ has the times that this saves."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from bot_start import first_turns

import bomber as package
from harness import ENV, bomber
from programs import GOOD, write_config


def imported(*arguments, given="", cwd=None, env=ENV):
    command = [sys.executable, "-X", "importtime", *arguments]
    run = subprocess.run(command, input=given, capture_output=True, text=True, cwd=cwd, env=env)
    assert run.returncode == 0, run.stderr
    return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}, run.stdout


@pytest.fixture(scope="module")
def turns():
    return first_turns()


@pytest.mark.parametrize(
    ("game", "spared"),
    [("u3t", "msgspec typing re enum functools"), ("bomberman", "bomber.match.game")],
)
def test_a_starter_moves_without_heavy_modules(tmp_path, turns, game, spared):
    assert bomber("new", game, "--language", "python", tmp_path / "bot").returncode == 0
    turn, move = turns[game]
    # Without `site`, since the hook of an editable install imports some of them.
    path = os.pathsep.join([str(Path(package.__file__).parents[1]), *sys.path])
    modules, said = imported(
        "-S", tmp_path / "bot/bot.py", given=turn, env=ENV | {"PYTHONPATH": path}
    )
    assert move.decode() in said
    heavy = f"click pathlib socket shutil dataclasses pkgutil {spared}".split()
    assert ("bomber._core" in modules, modules.intersection(heavy)) == (True, set())


def test_dispatch_imports_nothing_for_flags_that_are_not_given(tmp_path):
    modules, said = imported("-m", "bomber", "dispatch", write_config(tmp_path, GOOD), cwd=tmp_path)
    heavy = "tempfile gzip pkgutil tornado sqlite3 click.shell_completion"
    ours = "replay web games.registry system.sockets games.external.engine.action_label"
    spared = {*heavy.split(), *(f"bomber.{name}" for name in ours.split())}
    assert (said, "bomber.match.loop" in modules, modules & spared) == ("1\n", True, set())


def test_the_u3tp_engine_starts_without_msgspec():
    modules, said = imported("-m", "bomber", "u3tp", given="u3tp\n")
    assert ("u3tpok" in said, "click" in modules, "msgspec" in modules) == (True, True, False)


def test_a_first_analysis_imports_little_during_its_move():
    modules, _ = imported("-c", "import bomber; bomber.analyse(bomber.U3tState(), nodes=1)")
    assert ("bomber._core" in modules, modules & {"msgspec", "logging"}) == (True, set())
