"""The rules that the modern preset and rule files add."""

import pytest
from bomberman_play import play, stage
from msgspec.structs import replace

from bomber._core import Bomberman
from bomber.games.bomberman.rules import MODERN


def test_a_move_shows_in_the_next_update():
    game = stage(MODERN, "1....2")
    assert [play(game, move) for move in "BR"] == ["1....2", "o1...2"]


def test_a_bomb_explodes_a_fuse_after_it_lands_and_is_back_at_once():
    game = stage(MODERN, "1....2")
    assert play(game, "BRRR----") == "o..1.2"
    assert game.player(0).bombs == 1
    assert play(game, "-") == "***1.2"
    assert game.player(0).bombs == 0
    assert [play(game, "-") for _ in range(2)] == ["***1.2", "...1.2"]


@pytest.mark.parametrize(
    ("before", "moves", "after"),
    [
        ("1.2..", "RL", "1.2.."),
        ("12...", "RL", "12..."),
        ("12...", "R-", "12..."),
        ("12...", "RR", ".12.."),
        ("21...", "RR", ".21.."),
        ("12R..", "RR", "12R.."),
        ("412.3", "RRLR", "412.3"),
        ("12...", "BL", "12..."),
    ],
)
def test_solid_players_bounce_or_follow(before, moves, after):
    assert play(stage(MODERN, before), *moves) == after


def test_four_players_can_turn_in_a_ring():
    game = stage(MODERN, "12.", "43.")
    play(game, *"RDLU")
    assert game.rows()[1:3] == ("#41.#", "#32.#")


def test_a_bomb_blocks_whoever_follows_its_planter():
    assert play(stage(MODERN, "12..."), "-R", "BR") == "1o2.."


def test_the_dead_are_not_solid():
    game = stage(MODERN, ".12.3", bombs=[(1, 1, 1)], radius=2)
    assert play(game, "", "--L") == ".2..3"


def test_a_blast_sets_off_a_chain_in_the_same_turn():
    game = stage(MODERN, ".........#12", bombs=[(1, 1, 1), (3, 1, 8), (5, 1, 4), (9, 1, 5)])
    assert play(game, "-") == "*******.o#12"


def test_a_rock_shields_a_bomb_from_a_chain():
    assert play(stage(MODERN, ".R..12", bombs=[(1, 1, 1), (3, 1, 8)]), "-") == "**o.12"


def test_powerups_stop_at_their_limits():
    game = stage(MODERN, "1bbrr2", bomb_limit=3, radius_limit=4)
    assert play(game, "RRRR") == "....12"
    assert (game.player(0).max_bombs, game.player(0).radius) == (3, 4)


def test_kicking_takes_the_powerup():
    game = stage(MODERN, "k1....2", bombs=[(3, 1, 8)])
    assert [play(game, move) for move in ["R", "LR", "R", "-", "-", "-"]] == [
        "k1o...2",
        ".1o...2",
        ".1.o..2",
        ".1..o.2",
        ".1...o2",
        ".1...o2",
    ]


@pytest.mark.parametrize("obstacle", "#Rb")
def test_a_kicked_bomb_stops_before_an_obstacle(obstacle):
    game = stage(MODERN, f"1...{obstacle}.2", bombs=[(2, 1, 8)], kick=True)
    assert play(game, "R---") == f"1..o{obstacle}.2"


def test_bombs_that_slide_at_one_cell_both_stop():
    game = stage(MODERN, "1.....2", bombs=[(2, 1, 8), (6, 1, 8)], kick=True)
    assert play(game, "R--", "L") == "1.o.o.2"


def test_a_bomb_kicked_by_two_stays():
    game = stage(MODERN, "1..", ".2.", bombs=[(2, 1, 8)], kick=True)
    assert play(game, "R", "U") == "1o."


def test_a_bomb_that_slides_into_a_flame_explodes():
    game = stage(MODERN, "1......#2", bombs=[(2, 1, 8), (6, 1, 1)], kick=True, radius=2)
    assert play(game, "R-") == "1..o***#2"
    assert play(game, "-") == "1...o..#2"
    game = stage(MODERN, "1......#2", bombs=[(2, 1, 8), (6, 1, 2)], kick=True, radius=2)
    assert play(game, "R--") == "1..****#2"


def test_walls_close_a_ring_at_a_time_on_players_and_bombs():
    inside = "1....", ".2...", "..3..", ".....", "....."
    game = stage(MODERN, *inside, bombs=[(3, 1, 3)], close_start=2, close_interval=3)
    play(game, "--")
    assert game.rows()[1:4] == ("#######", "##2..##", "##.3.##")
    assert (game.living(), game.next_close) == ((1, 2), 5)
    play(game, "---")
    assert (game.rows()[3], game.ranks()) == ("###3###", (3, 2, 1))


@pytest.mark.parametrize("size", [(5, 5), (6, 9), (51, 23), (255, 255)])
def test_every_modern_game_ends_by_the_last_ring(size):
    game = Bomberman.generate(replace(MODERN, pillar_percent=0), 2, *size, 0)
    rings = (min(size) - 1) // 2
    last = MODERN.close_start + (rings - 1) * MODERN.close_interval
    players = [game.player(0)._replace(x=-1), game.player(1)._replace(x=-1)]
    game = Bomberman.from_facts(MODERN, 0, game.rows(), players)  # off the board, they cannot die
    play(game, "-" * (last - 1))
    assert set("".join(game.rows())) != {"#"}
    play(game, "-")
    assert set("".join(game.rows())) == {"#"}
    assert last < 3000


def test_a_team_wins_together_even_with_one_dead():
    game = stage(MODERN, "1.#3.#4.#2", bombs=[(2, 1, 1), (5, 1, 2), (8, 1, 3)], teams=True)
    play(game, "--")
    assert not game.over
    play(game, "-")
    assert (game.over, game.ranks()) == (True, (1, 1, 3, 3))
