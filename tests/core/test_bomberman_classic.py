"""The classic rules, and each fault of the original server that they leave out."""

from bomberman_play import play, stage

from bomber.games.bomberman.rules import CLASSIC


def test_a_step_shows_two_updates_after_it_is_sent():
    game = stage(CLASSIC, "1...2")
    assert [play(game, move) for move in "RR--"] == ["1...2", ".1..2", "..1.2", "..1.2"]


def test_last_position_is_that_of_the_turn_before():
    game = stage(CLASSIC, "1...2")
    trail = [game.player(0).last_x]
    for move in "R--":
        play(game, move)
        trail.append(game.player(0).last_x)
    assert trail == [1, 1, 1, 2]


def test_walls_rocks_and_bombs_block():
    game = stage(CLASSIC, ".1R.2", bombs=[(1, 1, 9)])
    assert play(game, "UDLR-") == "o1R.2"


def test_a_bomb_keeps_the_published_timetable():
    game = stage(CLASSIC, "B1....2")
    rows, in_use = [None], [None]
    for move in "BRRR".ljust(24, "-"):
        rows.append(play(game, move))
        in_use.append(game.player(0).bombs)
    assert rows[3] == "Ro1...2"
    assert rows[11:16] == ["Ro..1.2", *["****1.2"] * 3, "b...1.2"]
    assert in_use[1:] == [1] * 23 + [0]


def test_a_player_cannot_have_more_bombs_in_use_than_its_maximum():
    assert play(stage(CLASSIC, "1.....2"), "BRBRBRBR-") == "ooo.1.2"


def test_powerups_raise_the_maximum_and_the_radius_of_later_bombs_only():
    game = stage(CLASSIC, "1br.2")
    assert play(game, "BRRB-") == "o.1.2"
    assert (game.player(0).max_bombs, game.player(0).radius) == (4, 4)
    assert [bomb.radius for bomb in game.bombs()] == [3, 4]


def test_players_swap_cells_and_share_them_and_the_later_is_shown():
    assert play(stage(CLASSIC, "12."), "R-", "L") == "21."
    assert play(stage(CLASSIC, "1.2"), "R-", "L") == ".2."
    assert play(stage(CLASSIC, "1.2"), "-R-", "L") == ".1."
    assert play(stage(CLASSIC, "1.2"), "RB-", "L") == ".1."
    assert play(stage(CLASSIC, "1.2"), "-RL-", "L") == "12."


def test_the_first_seat_takes_a_powerup_that_two_reach_at_once():
    game = stage(CLASSIC, "1b2")
    play(game, "R-", "L")
    assert [game.player(seat).max_bombs for seat in (0, 1)] == [4, 3]


def test_a_player_is_shown_over_a_bomb_which_then_does_not_block():
    game = stage(CLASSIC, "12.")
    assert play(game, "B-") == "12."
    assert play(game, "", "L-") == "2.."


def test_a_cell_takes_one_bomb():
    game = stage(CLASSIC, "1.2")
    play(game, "RBBB", "LB-B")
    assert len(game.bombs()) == 1
    assert [game.player(seat).bombs for seat in (0, 1)] == [1, 0]


def test_a_step_into_a_flame_kills_where_the_player_stood():
    game = stage(CLASSIC, "...1.2", bombs=[(1, 1, 1)])
    assert play(game, "L-") == "***..2"
    assert (game.player(0).x, game.over, game.ranks()) == (4, True, (2, 1))


def test_a_flame_ends_before_the_steps_of_its_last_turn():
    game = stage(CLASSIC, "..R1.2", bombs=[(1, 1, 1)])
    assert play(game, "--L-") == "..1..2"


def test_steps_come_before_the_blasts_of_their_turn():
    assert play(stage(CLASSIC, "..1..2", bombs=[(1, 1, 2)]), "R-") == "***1.2"


def test_a_blast_passes_over_players_and_bombs_and_sets_nothing_off():
    game = stage(CLASSIC, "..1..2.3", bombs=[(1, 1, 1), (2, 1, 9)], radius=4)
    assert play(game, "-") == "****.2.3"
    assert play(game, "---") == ".o...2.3"


def test_a_blast_destroys_the_first_open_powerup_and_nothing_behind_it():
    game = stage(CLASSIC, ".bR.12", bombs=[(1, 1, 1)])
    assert play(game, "-") == "**R.12"
    assert play(game, "---") == "..R.12"


def test_a_burning_rock_stops_a_second_blast_and_burns_on_from_it():
    game = stage(CLASSIC, "..XR.12", bombs=[(1, 1, 1), (2, 1, 2)])
    assert [play(game, "-") for _ in range(5)] == ["***R.12"] * 4 + ["..rR.12"]


def test_the_blasts_of_one_turn_all_see_the_board_as_it_was():
    game = stage(CLASSIC, "..b..12", bombs=[(1, 1, 1), (2, 1, 1)])
    assert play(game, "-") == "***..12"


def test_the_downward_arm_is_whole_on_a_tall_map():
    game = stage(CLASSIC, "1.2", *["..."] * 9, bombs=[(2, 7, 1)])
    play(game, "-")
    assert "".join(row[2] for row in game.rows()) == "#....*****.#"


def test_a_dead_players_bomb_explodes_and_is_refilled():
    game = stage(CLASSIC, "1....#23", bombs=[(3, 1, 4)])
    play(game, "B---")
    assert not game.alive(0)
    assert play(game, "-" * 8) == "***..#23"
    play(game, "-" * 12)
    assert game.player(0).bombs == 0


def test_ranks_follow_the_order_of_death_and_the_last_two_can_draw():
    game = stage(CLASSIC, "1.#2.3", bombs=[(2, 1, 1), (5, 1, 2)])
    play(game, "--")
    assert (game.over, game.living(), game.ranks()) == (True, (), (3, 1, 1))
