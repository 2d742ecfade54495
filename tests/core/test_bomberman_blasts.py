"""Where bombs will burn, and who killed whom."""

import random

import pytest

from bomber._core import Bomberman
from bomber.games.bomberman.rules import CLASSIC, MODERN


def cells_of(blast):
    x, y = blast.x, blast.y
    column = {(x, row) for row in range(y - blast.up, y + blast.down + 1)}
    return column | {(col, y) for col in range(x - blast.left, x + blast.right + 1)}


@pytest.mark.parametrize("rules", [CLASSIC, MODERN])
def test_the_coming_blasts_are_the_flames_that_follow_and_name_the_killers(rules):
    deaths = 0
    for seed in range(150):
        rng, game = random.Random(seed), Bomberman.generate(rules, 4, 9, 9, seed)
        for _ in range(rng.randrange(1, 8)):
            game.step([rng.randrange(6) for _ in range(4)])
        blasts, began = game.coming_blasts(), game.turn
        assert len(blasts) == len(game.bombs())
        while not game.over and game.turn - began <= rules.fuse + 1:
            living = game.living()
            game.step([0] * 4)
            now = [blast for blast in blasts if blast.turns == game.turn - began]
            fresh = {(f.x, f.y) for f in game.flames() if f.turns == rules.flame_time}
            assert fresh == set().union(*map(cells_of, now))
            for seat in range(4):
                has_died = seat in living and not game.alive(seat)
                place = game.player(seat)[1:3]
                owners = {blast.owner for blast in now if has_died and place in cells_of(blast)}
                assert set(game.killers(seat)) == owners
                deaths += has_died
    assert deaths > 100


def test_a_player_who_walks_into_a_flame_is_killed_by_its_owner():
    rows = "#######", "#1..2.#", "#.....#", "#....3#", "#######"
    game = Bomberman.from_map(MODERN, 3, rows)
    for moves in [5, 0, 0], [2, 0, 0], [4, 0, 0]:
        game.step(moves)
    while not game.flames():
        game.step([0, 0, 0])
    game.step([0, 3, 0])
    assert game.killers(1) == (0,)
    game.step([0, 0, 0])
    assert game.killers(1) == ()
