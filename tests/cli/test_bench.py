import pytest

from bomber._core import U3tSearch
from bomber.games.u3t.bench import search_position
from bomber.games.u3t.network import load_network
from harness import bomber, json_lines

SIGNATURES = {
    "bomberman_steps": 327,
    "bomberman_updates": 3979797,
    "u3t_playouts": 4135,
    "u3t_games": 1161,
}


@pytest.mark.parametrize("seconds", [0, 0.05])
def test_the_signatures_are_the_same_on_every_machine_however_long_it_runs(seconds):
    figures = json_lines(bomber("bench", "--json", "--seconds", seconds).stdout)
    # wheels/signature.py holds the search, which changes with its weights, to one number.
    searched = search_position(U3tSearch(load_network()), 0)[2]
    found = {figure["name"]: figure["signature"] for figure in figures}
    assert found == SIGNATURES | {"u3t_search": searched}
    assert all(figure["per_second"] > 0 for figure in figures)
