import pytest

from harness import bomber


@pytest.fixture
def starter(tmp_path):
    """The folder of `bomber new game`, outside the checkout."""
    assert bomber("new", "game", tmp_path / "mine").returncode == 0
    return tmp_path / "mine"
