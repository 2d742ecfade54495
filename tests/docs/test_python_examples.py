import doctest
import re
import sys
from importlib.util import find_spec

import pytest

import bomber
from harness import ROOT

NEEDS_ENVS = pytest.mark.skipif(not find_spec("pettingzoo"), reason="PettingZoo is not installed")
PAGES = "python-api.md", pytest.param("researcher.md", marks=NEEDS_ENVS)


@pytest.mark.parametrize("page", PAGES)
def test_the_pages_sessions_print_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(ROOT / "docs" / page), module_relative=False)
    assert (failed, attempted > 10) == (0, True)


@pytest.mark.parametrize("page", PAGES)
def test_the_pages_bot_outlives_random(page, tmp_path):
    code = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[0]
    (tmp_path / "bot.py").write_text(code)
    bots = [f"frames-full:{sys.executable} {tmp_path / 'bot.py'}", "random"]
    result = bomber.run_match("bomberman", bots, rules="modern", size=(21, 21), move_ms=0)
    assert (result.winner, result.players[0].status) == (1, "ok")
    assert result.players[0].moves == result.turns


def test_the_manual_names_all_that_is_public():
    manual = (ROOT / "docs" / "python-api.md").read_text()
    assert set(bomber.__all__) - set(re.findall(r"`(\w+)[`(]", manual)) == {"__version__"}
