import pytest

pytest.importorskip("pettingzoo", reason="PettingZoo is not installed")
