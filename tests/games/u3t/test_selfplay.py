from itertools import groupby

import pytest

from bomber import U3tState, analyse
from bomber.games.u3t.u3tp import MOVE_NUMBERS
from harness import bomber, json_lines


def positions(*flags, fresh=False):
    done = bomber("selfplay", "--nodes", 300, *flags, fresh=fresh)
    assert done.returncode == 0, done.stderr
    return json_lines(done.stdout)


@pytest.mark.parametrize("rules", ["standard", "codingame"])
def test_each_game_follows_from_its_moves_and_has_its_true_result(rules):
    rows = positions("--games", 30, "--rules", rules)
    games = [list(game) for _, game in groupby(rows, lambda row: row["game"])]
    for game in games:
        state = U3tState(rules)
        for row in game:
            assert row["position"] == state.text
            assert MOVE_NUMBERS[row["best"]] in state.legal_moves()
            state.step(MOVE_NUMBERS[row["played"]])
        while not state.over:
            state.step(analyse(state, depth=4).move)
        assert [row["result"] for row in game] == [
            state.result * (-1) ** ply for ply in range(len(game))
        ]
    assert len({game[-1]["position"] for game in games}) == 30
    assert sum(row["score"] * row["result"] for row in rows) > 0.05 * len(rows)


def test_a_seed_repeats_its_games():
    first = positions("--games", 2, "--seed", 5, fresh=True)
    assert first == positions("--games", 2, "--seed", 5) != positions("--games", 2, "--seed", 6)
