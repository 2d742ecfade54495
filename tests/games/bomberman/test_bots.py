import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from bomberman_play import random_game, random_turns, rocky_middle, stage
from msgspec.structs import replace

from bomber._core import Bomberman, BombermanBomb, BombermanSearch, Random, bomberman_simple_move
from bomber.games.bomberman.bots import NAMES, make_bot
from bomber.games.bomberman.moves import MOVE_OF_ACTION, Move
from bomber.games.bomberman.rules import CLASSIC, MODERN

both_presets = pytest.mark.parametrize("rules", [CLASSIC, MODERN], ids=["classic", "modern"])
both_planners = pytest.mark.parametrize("name", ["simple", "search"])


def play(game, names, turns, seed=0, nodes=1000):
    bots = [make_bot(name, seed, seat) for seat, name in enumerate(names)]
    while not game.over and game.turn < turns:
        game.step([MOVE_OF_ACTION[bot.choose(game, 0, nodes) or ""] for bot in bots])
    return game


def test_an_unknown_name_lists_the_bots():
    with pytest.raises(ValueError, match="idle, random, simple, search"):
        make_bot("champion", 0, 0)


def test_idle_stays_and_random_makes_every_move():
    game = Bomberman.generate(CLASSIC, 2, 9, 9, 0)
    idle, restless = make_bot("idle", 0, 0), make_bot("random", 0, 0)
    assert {idle.choose(game, 0, 0) for _ in range(100)} == {None}
    moves = {restless.choose(game, 0, 0) for _ in range(100)}
    assert moves == {None, "up", "down", "left", "right", "bomb"}


@pytest.mark.parametrize("name", NAMES[1:])
def test_a_seed_repeats_its_game_and_another_differs(name):
    def digest(seed):
        return play(Bomberman.generate(MODERN, 4, 11, 11, 3), [name] * 4, 40, seed, 300).digest()

    assert digest(1) == digest(1) != digest(2)


@both_planners
def test_a_bot_plays_the_same_on_its_view_as_on_the_true_game(name):
    for seed in range(40):
        game, draw = random_game(seed)
        if seed % 2:  # wider than the square that a bot plans in
            rules = replace(game.rules, radius=30, radius_limit=0, view_radius=seed % 4 * 4)
            game = Bomberman.generate(rules, game.seats, 29, 27, seed)
        knowing, blind = make_bot(name, seed, 0), make_bot(name, seed, 0)
        for _ in random_turns(game, draw, 60):
            assert knowing.choose(game, 0, 100) == blind.choose(game.view(0), 0, 100), seed


@both_planners
@both_presets
def test_a_bot_leaves_a_blast_line_by_the_only_way_out(name, rules):
    game = stage(rules, "...1..#2", "#####.##", bombs=[(3, 1, 5)], radius=6)
    assert play(game, [name, "idle"], 12).alive(0)


@both_planners
def test_a_bot_dodges_a_blast_that_a_chain_brings_early(name):
    game = stage(MODERN, "....1.#2", "#####.##", bombs=[(1, 1, 2), (3, 1, 8)], radius=4)
    assert play(game, [name, "idle"], 12).alive(0)


@both_planners
def test_a_bot_dodges_a_blast_from_far_across_a_large_board(name):
    start = stage(CLASSIC, "1" + "." * 60, ".#" * 30 + "2", bombs=[(58, 1, 3)], radius=70)
    assert play(start, [name, "idle"], 4).alive(0)


@both_planners
@both_presets
def test_a_bot_never_plants_where_it_cannot_get_away(name, rules):
    game = play(stage(rules, "1.R.2"), [name, "idle"], 100)
    assert game.rows()[1].count("R") == 1
    assert game.alive(0)


@both_planners
@both_presets
def test_a_bot_digs_collects_and_kills(name, rules):
    inside = "1..#######", ".#.#######", "...BR....2"
    game = play(stage(rules, *inside), [name, "idle"], 300)
    assert game.living() == (0,)
    assert game.player(0).max_bombs == rules.bombs + 1


@both_planners
def test_a_bot_gets_away_from_the_closing_walls(name):
    rules = replace(MODERN, close_start=60, bombs=0, rock_percent=0)
    game = play(Bomberman.generate(rules, 4, 15, 15, 0), [name] * 4, 100, nodes=100)
    assert len(game.living()) == 4


def test_search_digs_to_the_middle_before_the_walls_drive_it_there():
    for seed in range(5):
        game = stage(MODERN, *rocky_middle(), close_start=40, close_interval=40)
        me = play(game, ["search", "idle"], 105, seed, nodes=100).player(0)
        assert abs(me.x - 10) + abs(me.y - 10) <= 4


def test_search_knows_that_a_power_up_stops_a_sliding_bomb():
    start = stage(MODERN, "1...b...#2", "#.#######.")
    bomb = BombermanBomb(3, 1, 2, 4, None, Move.RIGHT)
    for seed in range(10):
        game = Bomberman.from_facts(MODERN, 0, start.rows(), map(start.player, (0, 1)), [bomb])
        assert play(game, ["search", "idle"], 4, seed).alive(0)


@pytest.mark.parametrize("far_bomb", [Move.STAY, Move.RIGHT])
def test_search_takes_no_power_up_for_shelter(far_bomb):
    start = stage(MODERN, "..1b.#####", "#.########", "##########", "2#........")
    bombs = [BombermanBomb(1, 1, 2, 6, None, Move.STAY), BombermanBomb(3, 4, 7, 2, None, far_bomb)]
    for seed in range(10):
        game = Bomberman.from_facts(MODERN, 0, start.rows(), map(start.player, (0, 1)), bombs)
        assert play(game, ["search", "idle"], 4, seed).alive(0)


def test_search_does_not_count_on_a_doomed_rival_to_kick():
    start = stage(MODERN, "..1.2..", "..##.#.", "#......", bombs=[(5, 3, 3), (4, 1, 2)], radius=6)
    players = [start.player(seat)._replace(kick=True) for seat in (0, 1)]
    for seed in range(10):
        game = Bomberman.from_facts(start.rules, 0, start.rows(), players, start.bombs())
        assert play(game, ["search", "idle"], 10, seed).alive(0)


@pytest.mark.parametrize("due", [7, 8])
def test_search_fears_no_bomb_that_is_due_with_the_last_ring_or_later(due):
    start = stage(MODERN, "#" * 11, "#1.......2#", close_start=1, close_interval=7)
    bombs = [
        BombermanBomb(2, 2, 3, 2, None, Move.STAY),
        BombermanBomb(9, 2, due, 12, None, Move.STAY),
    ]
    for seed in range(20):
        game = Bomberman.from_facts(start.rules, 1, start.rows(), map(start.player, (0, 1)), bombs)
        assert play(game, ["search", "idle"], 7, seed).alive(0)


def wins_by_force(game, move, turns):
    """Whether seat 0 is alone within so many turns, whatever its rival answers."""

    def wins(reply):
        after = game.copy()
        after.step([move, reply])
        if after.over or turns == 1:
            return after.living() == (0,)
        return any(wins_by_force(after, following, turns - 1) for following in Move)

    return all(map(wins, Move))


# With longer intervals a bomb can win too, later than this test looks.
@pytest.mark.parametrize("interval", [1, 2, 3, 7])
def test_search_keeps_a_rival_in_a_closing_ring_when_that_wins_by_force(interval):
    chances = 0
    for seed in range(600):
        draw = random.Random(seed)
        cells = draw.choices("...#", k=27)
        me, rival = draw.randrange(9, 18), draw.choice([*range(9), *range(18, 27)])
        cells[me], cells[rival] = "1", "2"
        rows = ["".join(cells[start : start + 9]) for start in (0, 9, 18)]
        game = stage(MODERN, *rows, close_start=2, close_interval=interval)
        winning = [move for move in Move if wins_by_force(game, move, 2)]
        if winning and Move.STAY not in winning:
            chances += 1
            assert BombermanSearch(seed).choose(game, 0, nodes=500) in winning, rows
    assert chances >= 20


@pytest.mark.parametrize(
    "rows",
    [
        ("2....", ".1...", "..##.", "##...", "....."),
        ("..2#.", "#1.#.", "#.#..", ".#...", ".#.##"),
        (".#...", "..#..", "#.#..", "..##.", "1...2"),
    ],
)
def test_search_takes_a_forced_win_though_a_later_ring_dooms_every_move(rows):
    game = stage(MODERN, *rows, close_start=2, close_interval=3)
    for seed in range(10):
        assert wins_by_force(game, BombermanSearch(seed).choose(game, 0, nodes=500), 2)


@both_planners
def test_a_bot_spares_its_team_mate(name):
    game = stage(MODERN, "21...#3", "###.##4", "###..##", teams=True, close_start=0)
    assert play(game, [name, "idle", "idle", "idle"], 60, nodes=100).alive(1)


@both_planners
def test_a_bot_crosses_the_largest_board_to_its_rival(name):
    game = Bomberman.generate(replace(CLASSIC, rock_percent=0), 2, 255, 255, 0)
    assert play(game, [name, "idle"], 1000).living() == (0,)


@both_planners
def test_a_board_full_of_bombs_and_long_fuses_still_gets_a_move(name):
    rules = replace(MODERN, fuse=255, flame_time=255, radius=8, rock_percent=0, pillar_percent=0)
    start = Bomberman.generate(rules, 4, 25, 25, 0)
    cells = [(x, y) for x in range(1, 24) for y in range(1, 24)]
    bombs = [BombermanBomb(x, y, 1 + x * y % 255, 8, 0, Move.STAY) for x, y in cells]
    game = Bomberman.from_facts(rules, 0, start.rows(), map(start.player, range(4)), bombs)
    assert make_bot(name, 0, 0).choose(game, 0, 0) in (None, "up", "down", "left", "right", "bomb")


@both_presets
def test_simple_outlives_three_random_bots(rules):
    games = [Bomberman.generate(rules, 4, 51, 23, seed) for seed in range(10)]
    names = "simple", "random", "random", "random"
    assert (
        sum(play(game, names, 3000, seed).living() == (0,) for seed, game in enumerate(games)) >= 9
    )


def test_search_beats_three_simple_bots_on_a_small_modern_board():
    games = [Bomberman.generate(MODERN, 4, 11, 9, seed) for seed in range(6)]
    names = "search", "simple", "simple", "simple"
    ends = [play(game, names, 3000, seed).living() for seed, game in enumerate(games)]
    assert ends.count((0,)) >= 4


def test_search_outlasts_a_simple_bot_in_a_crowd_under_the_classic_rules():
    games = [Bomberman.generate(CLASSIC, 4, 11, 9, seed) for seed in range(8)]
    names = "search", "simple", "simple", "simple"
    ends = [play(game, names, 200, seed).living() for seed, game in enumerate(games)]
    assert sum(0 in living for living in ends) >= 7
    assert sum(map(len, ends)) <= 3.5 * len(ends)


@both_presets
@pytest.mark.parametrize("size", [(11, 11), (51, 23)])
@pytest.mark.parametrize("pause", [1, 20, 10_000])
def test_search_is_not_stalled_by_a_rival_who_only_paces(rules, size, pause):
    for seed in range(3):
        game, search = Bomberman.generate(rules, 2, *size, seed), BombermanSearch(seed)
        while not game.over and game.turn < 3000:
            step = Move.STAY if game.turn % pause else Move.LEFT + game.turn // pause % 2
            game.step([search.choose(game, 0, nodes=300), step])
        assert game.living() == (0,)


def test_search_traps_a_rival_who_only_dodges_on_a_small_classic_board():
    for seed in range(5):
        game, search = Bomberman.generate(CLASSIC, 2, 11, 11, seed), BombermanSearch(seed)
        rng = Random(seed)
        while not game.over and game.turn < 3000:
            dodge = bomberman_simple_move(game, 1, rng) % Move.BOMB
            game.step([search.choose(game, 0, nodes=2000), dodge])
        assert game.living() == (0,)


def test_search_holds_the_last_cell_against_a_rival_who_has_never_planted():
    for seed in range(10):
        game = stage(MODERN, "#.#", ".12", "#.#", close_start=45)
        search = BombermanSearch(seed)
        for _ in range(30):  # it only watches
            search.choose(game, 0, nodes=10)
            game.step([Move.STAY, Move.STAY])
        while not game.over:
            game.step([search.choose(game, 0, nodes=2000), Move.LEFT])
        assert game.living() == (0,)


def test_search_shuts_a_rival_in_a_dead_end():
    game = stage(MODERN, ".....", "##1##", "##2##", "##.##")
    assert play(game, ["search", "simple"], 12).living() == (0,)


def test_search_does_not_step_into_a_dead_end_beside_a_rival():
    for seed in range(20):
        game = stage(MODERN, "...1.2.", "###.###", "###.###")
        assert BombermanSearch(seed).choose(game, 0, nodes=500) != Move.DOWN


def test_search_does_not_plant_where_a_rival_can_block_its_way_out():
    # Two who step into one cell both stay, for more turns than so few nodes can see.
    start = stage(MODERN, "###1R####", ".......#3", "###2#####")
    players = start.player(0), start.player(1)._replace(radius=1), start.player(2)
    bomb = BombermanBomb(1, 2, 1, 7, None, Move.STAY)
    game = Bomberman.from_facts(MODERN, 0, start.rows(), players, [bomb])
    for seed in range(20):
        assert BombermanSearch(seed).choose(game, 0, nodes=300) != Move.BOMB


def test_search_keeps_to_its_nodes_and_spends_none_with_nobody_near():
    search = BombermanSearch(0)
    search.choose(stage(MODERN, ".....", ".1.2.", "....."), 0, nodes=50)
    assert 50 <= search.nodes <= 70
    search.choose(stage(MODERN, ".......", ".1...2.", ".......", "......."), 0, nodes=50_000)
    assert 50_000 <= search.nodes <= 50_020
    search.choose(Bomberman.generate(MODERN, 4, 51, 23, 0), 0, nodes=50)
    assert search.nodes == 0


def test_searches_on_threads_choose_as_they_do_alone():
    game = stage(CLASSIC, ".....", ".1.2.", ".....")

    def choose(seed):
        return make_bot("search", seed, 0).choose(game, 0, 500)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(choose, range(12))) == list(map(choose, range(12)))


def test_a_search_that_is_used_again_forgets_the_last_games_bombs():
    search = BombermanSearch(0)
    armed = stage(MODERN, ".......", ".1...2.", ".......")
    for _ in range(50):
        armed.step([Move.STAY, Move.STAY])
    armed.step([Move.STAY, Move.BOMB])
    search.choose(armed, 0, nodes=100)
    quiet = stage(MODERN, ".......", ".1...2.", ".......")
    for _ in range(40):
        search.choose(quiet, 0, nodes=20_000)
        quiet.step([Move.STAY, Move.STAY])
    assert search.nodes < 20_000  # a harmless rival gets only a few rounds
