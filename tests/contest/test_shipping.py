import os
import shutil
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from bomber.contest.executors import shipping
from bomber.contest.executors.shipping import pack, unpack
from bomber.contest.plan import Plan, Series
from bomber.errors import InputError
from bomber.games.external.engine.game import EngineGame
from bomber.games.u3t.game import U3tGame
from bomber.match.spec import BotSpec


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    for name in "ann/run", "ann/data/weights", "ann/.git/HEAD", "bot.py", "engine", "secret":
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(name)
    (home / "ann/run").chmod(0o755)
    (home / "ann/link").symlink_to(home / "secret")
    monkeypatch.chdir(home)
    return home


def plan_in(home):
    bots = (
        BotSpec("ann", "frames", ("./run",), "ann"),
        BotSpec("bob", "frames", (sys.executable, "bot.py", "--fast")),
    )
    return Plan(EngineGame((str(home / "engine"),)), bots, Series(2))


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*"))


def test_each_program_gets_its_own_files_on_a_machine_that_has_none(home, tmp_path):
    cargo = pack(plan_in(home))
    os.chdir(tmp_path)
    shutil.rmtree(home)
    plan = unpack(cargo, tmp_path / "worker")
    ann, bob = plan.entrants
    assert listing(ann.cwd) == ["data", "data/weights", "link", "run"]
    assert os.access(f"{ann.cwd}/run", os.X_OK)
    assert not os.path.exists(f"{ann.cwd}/link"), "a link must not bring its target along"
    assert listing(bob.cwd) == ["bot.py"]
    assert bob.command == (sys.executable, "bot.py", "--fast")
    assert Path(plan.game.command[0]).read_text() == "engine"


def test_an_absolute_path_is_run_in_place_only_while_it_is_the_same_file(home, tmp_path):
    cargo = pack(plan_in(home))
    assert unpack(cargo, tmp_path / "one").game.command == (str(home / "engine"),)
    (home / "engine").write_text("an older build")
    assert Path(unpack(cargo, tmp_path / "two").game.command[0]).read_text() == "engine"


def test_too_much_to_ship_is_refused_with_the_file(home):
    os.truncate("bot.py", shipping.MOST_BYTES + 1)
    with pytest.raises(InputError, match=r"bot\.py: takes the files to ship past the limit of 512"):
        pack(replace(plan_in(home), game=U3tGame()))
    with pytest.raises(InputError, match="give it a folder of its own"):
        pack(plan_in(home))
