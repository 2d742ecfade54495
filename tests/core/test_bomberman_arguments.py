"""No argument from Python takes the core out of bounds."""

import contextlib

import pytest
from bomberman_play import facts, play, random_game, random_turns, stage, walled
from msgspec.structs import replace

from bomber._core import Bomberman, BombermanUpdates, bomberman_playouts
from bomber.games.bomberman.rules import CLASSIC

GAME = stage(CLASSIC, "1.2")
REFUSALS = ValueError, TypeError, IndexError, OverflowError


@pytest.mark.parametrize(
    "call",
    [
        lambda: Bomberman(),
        lambda: Bomberman.__new__(Bomberman),
        lambda: Bomberman.generate(CLASSIC, 1, 9, 9, 0),
        lambda: Bomberman.generate(CLASSIC, 5, 9, 9, 0),
        lambda: Bomberman.generate(CLASSIC, 2, 4, 9, 0),
        lambda: Bomberman.generate(CLASSIC, 2, 9, 256, 0),
        lambda: Bomberman.generate(replace(CLASSIC, fuse=0), 2, 9, 9, 0),
        lambda: Bomberman.generate(replace(CLASSIC, fuse=256), 2, 9, 9, 0),
        lambda: Bomberman.from_map(CLASSIC, 2, []),
        lambda: Bomberman.from_map(CLASSIC, 2, ["1...2"] * 5),
        lambda: Bomberman.from_map(CLASSIC, 2, walled("1.2", ".", "...")),
        lambda: Bomberman.from_map(CLASSIC, 2, walled("1.2", ".é.", "...")),
        lambda: Bomberman.from_map(CLASSIC, 3, GAME.rows()),
        lambda: Bomberman.from_map(CLASSIC, 2, [*GAME.rows(), None]),
        lambda: GAME.step([0]),
        lambda: GAME.step([0, 6]),
        lambda: GAME.step([-1, 0]),
        lambda: GAME.player(2),
        lambda: GAME.alive(-1),
        lambda: GAME.view(4),
        lambda: BombermanUpdates(None, 0, b""),
        lambda: BombermanUpdates(GAME, 0, b"").encode(2),
        lambda: BombermanUpdates(GAME, 0, b"").encode(0, '"'),
        lambda: bomberman_playouts([None], 0, 1),
    ],
)
def test_a_bad_argument_is_refused(call):
    with pytest.raises(REFUSALS):
        call()


def test_a_finished_game_takes_no_more_turns():
    game = stage(CLASSIC, "1.2", bombs=[(2, 1, 1)])
    with pytest.raises(ValueError, match="the game is over"):
        play(game, "--")


def test_corrupt_facts_are_refused_or_play_inside_the_walls():
    accepted = 0
    for seed in range(200):
        game, draw = random_game(seed)
        for _ in random_turns(game, draw, limit=20):
            rows, *kinds = facts(game)
            kind = draw.choice([kind for kind in kinds if kind])
            index = draw.randrange(len(kind))
            value = draw.choice([-1, 0, 1, 2, 3, 4, 5, 11, 255, 65535, 1 << 40])
            kind[index] = kind[index]._replace(**{draw.choice(kind[index]._fields): value})
            odd = None
            with contextlib.suppress(ValueError):
                odd = Bomberman.from_facts(game.rules, game.turn, rows, *kinds)
            if odd is not None:
                accepted += 1
                view = odd.view(0)
                bomberman_playouts([odd, view], seed, 60)
                BombermanUpdates(odd, 0, b"{}").encode(0)
                for rows in odd.rows(), view.rows():
                    edge = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)
                    assert set(edge) <= set("#?")
    assert accepted > 500


def test_a_player_can_keep_planting_under_the_longest_fuse_and_refill():
    rules = replace(CLASSIC, fuse=255, refill_time=255, bombs=255, radius=1)
    game = stage(rules, "1" + "." * 250 + "#2")
    play(game, "BR" * 250 + "-")
    assert game.player(0).bombs == 250
