import shlex
import sys

import pytest

from bomber.system.installation import how_to_add


@pytest.mark.parametrize(
    ("installer", "command"),
    [
        ("pip", [sys.executable, "-m", "pip", "install"]),
        ("uv", ["uv", "pip", "install", "--python", sys.executable]),
    ],
)
def test_an_extra_is_added_by_the_installer_of_bomber(installer, command, tmp_path, monkeypatch):
    record = tmp_path / "bomber-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: bomber\nVersion: 1.0\n")
    (record / "INSTALLER").write_text(f"{installer}\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert shlex.split(how_to_add("envs")) == ["run:", *command, "bomber[envs]"]
