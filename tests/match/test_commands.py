import os

import pytest

from bomber.errors import InputError
from bomber.system.programs import LONGEST_COMMAND, split_command
from harness import ENV, bomber, json_lines


def test_a_command_is_read_up_to_its_limit_and_refused_past_it():
    assert len(split_command("a " * (LONGEST_COMMAND // 2))) == LONGEST_COMMAND // 2
    with pytest.raises(InputError, match="longer than the limit of 65,536 characters"):
        split_command("a" * (LONGEST_COMMAND + 1))


def test_built_in_programs_start_beside_a_bot_that_is_named_like_a_module(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit(1)")
    not_activated = ENV | {"PATH": os.defpath}
    options = "--example", "u3t", "--max-turns", 2, "--startup-ms", 0, "--json"
    done = bomber("dispatch", *options, cwd=tmp_path, env=not_activated)
    assert [player["status"] for player in json_lines(done.stdout)[0]["players"]] == ["ok", "ok"]
