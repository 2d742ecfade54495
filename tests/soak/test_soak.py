import sys

import pytest
from dask_cluster import needs_dask
from soak.run import MISHAPS, soak


@pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")
@pytest.mark.parametrize(
    "on_dask", [False, pytest.param(True, marks=needs_dask)], ids=["local", "dask"]
)
def test_honest_games_are_those_of_a_quiet_run(tmp_path, on_dask):
    counts = soak(
        tmp_path, games=110, seed=1, move_ms=1500, pause=2 if on_dask else 1, on_dask=on_dask
    )
    assert (counts["wrong"], counts["games"], counts["between honest bots"]) == (0, 110, 30)
    assert sum(counts[mishap] for mishap in MISHAPS)
    assert counts["status crashed"]
    assert counts["attempts to pry"] > 100
