"""What holds in every game, under random mixtures of rules."""

import random
from collections import Counter

import pytest
from bomberman_play import facts, random_game, random_turns
from msgspec.structs import replace

from bomber._core import Bomberman, bomberman_playouts
from bomber.games.bomberman.moves import Move
from bomber.games.bomberman.rules import CLASSIC, MODERN

SEEDS = range(150)

# Each mirror: the seat that takes a seat's place, the move that stands for a move, and the rows.
MIRRORS = {
    "left-right": ((3, 2, 1, 0), (0, 1, 2, 4, 3, 5), lambda rows: [row[::-1] for row in rows]),
    "up-down": ((2, 3, 0, 1), (0, 2, 1, 3, 4, 5), lambda rows: rows[::-1]),
}


@pytest.mark.parametrize("mirror", MIRRORS)
def test_no_seat_has_an_edge_under_a_mirrored_board(mirror):
    seats, mirrored_move, flip = MIRRORS[mirror]
    rename = str.maketrans("1234", "".join(str(seat + 1) for seat in seats))
    for seed in SEEDS:
        game, draw = random_game(seed, symmetric=True, solid_players=True)
        twin = game.copy()
        for moves in random_turns(game, draw):
            twin.step([mirrored_move[moves[seat]] for seat in seats])
            expected = [row.translate(rename) for row in flip(game.rows(hidden=True))]
            assert list(twin.rows(hidden=True)) == expected, seed
            for seat, other in enumerate(seats):
                assert twin.player(other)[5:9] == game.player(seat)[5:9], seed
                assert twin.ranks()[other] == game.ranks()[seat], seed


def test_the_order_of_bombs_does_not_matter():
    for seed in SEEDS:
        game, draw = random_game(seed, solid_players=True)
        twin = game.copy()
        for moves in random_turns(game, draw):
            rows, players, *events = facts(twin)
            shuffled = [draw.sample(kind, len(kind)) for kind in events]
            twin = Bomberman.from_facts(game.rules, twin.turn, rows, players, *shuffled)
            twin.step(moves)
            # Facts do not tell what a burning rock hides.
            if not any(flame.rock for flame in events[1]):
                assert facts(twin) == facts(game), seed
                assert twin.over == game.over, seed
            twin = game.copy()


def test_a_seed_repeats_and_a_copy_is_independent():
    for seed in SEEDS:
        game, draw = random_game(seed)
        start, digest = game.copy(), game.digest()
        history = [(moves, game.digest()) for moves in random_turns(game, draw)]
        assert start.digest() == digest
        for again in start, random_game(seed)[0]:
            for moves, digest in history:
                again.step(moves)
                assert again.digest() == digest, seed


@pytest.mark.parametrize(
    ("rules", "expected"),
    [(CLASSIC, (2798654601, 25, 1820951867)), (MODERN, (1131780347, 23, 1261182907))],
)
def test_a_seed_gives_the_game_that_stored_replays_expect(rules, expected):
    game = Bomberman.generate(rules, 4, 51, 23, 7)
    assert (game.digest(), bomberman_playouts([game], 7, 1000), game.digest()) == expected


def test_the_board_the_bombs_and_the_counts_always_agree():
    seen = Counter()
    for seed in SEEDS:
        game, draw = random_game(seed)
        for _ in random_turns(game, draw):
            rows, players, bombs, flames, refills = facts(game)
            cells = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
            landed = [bomb[:2] for bomb in bombs if bomb.turns <= game.rules.fuse]
            living = [(player.x, player.y) for player in players if player.alive]
            assert len(set(landed)) == len(landed)
            assert {at for at in cells if cells[at] == "o"} <= set(landed)
            assert all(cells[at] in "o*1234" for at in landed)
            assert all(cells[at] in "1234" for at in living)
            assert {at for at in cells if cells[at] == "*"} == {flame[:2] for flame in flames}
            assert all(1 <= flame.turns <= game.rules.flame_time for flame in flames)
            assert len(set(living)) == len(living) or not game.rules.solid_players
            in_use = Counter([bomb.owner for bomb in bombs] + [refill.seat for refill in refills])
            assert [player.bombs for player in players] == [in_use[s] for s in range(game.seats)]
            seen.update(sliding=any(bomb.sliding for bomb in bombs), burning=bool(flames))
    assert min(seen["sliding"], seen["burning"]) > 100


def test_a_view_without_fog_predicts_the_board_if_the_others_were_still():
    for seed in SEEDS:
        game, draw = random_game(seed, view_radius=0)
        for _ in random_turns(game, draw):
            if game.over or any(game.player(seat).pending for seat in range(1, game.seats)):
                continue
            real, view = game.copy(), game.view(0)
            moves = draw.choices(list(Move), k=game.seats)
            if not any(flame.rock for flame in game.flames()):
                real.step(moves)
                view.step(moves)
                assert view.rows() == real.rows(), seed


def test_a_view_does_not_depend_on_what_the_others_have_just_sent():
    for seed in SEEDS:
        game, draw = random_game(seed, delayed_moves=True)
        before = game.copy()
        for moves in random_turns(game, draw):
            before.step([moves[0]] + [Move.STAY] * (game.seats - 1))
            assert facts(before.view(0)) == facts(game.view(0)), seed
            assert before.view(0).digest() == game.view(0).digest(), seed
            before = game.copy()


def test_a_view_holds_no_hidden_powerup_and_nothing_under_fog():
    for seed in SEEDS:
        game, draw = random_game(seed)
        reach = game.rules.view_radius or 255
        for _ in random_turns(game, draw):
            seat = draw.randrange(game.seats)
            me = game.player(seat)
            rows, players, bombs, flames, _ = facts(game.view(seat))

            def in_sight(x, y, me=me, reach=reach):
                return max(abs(x - me.x), abs(y - me.y)) <= reach

            assert rows == tuple(
                "".join(cell if in_sight(x, y) else "?" for x, cell in enumerate(row))
                for y, row in enumerate(game.rows())
            )
            assert players[seat] == me
            assert all(p.x == -1 or in_sight(p.x, p.y) for p in players)
            assert all(in_sight(bomb.x, bomb.y) for bomb in bombs)
            assert flames == [flame for flame in game.flames() if in_sight(flame.x, flame.y)]


def test_a_fogged_view_plays_on_until_its_flames_are_out_and_its_bombs_are_back():
    for seed in SEEDS:
        game, draw = random_game(seed, view_radius=2, close_start=0)
        for _ in random_turns(game, draw, limit=draw.randint(5, 25)):
            pass
        view = game.view(0)
        while not view.over and view.turn < game.turn + 30:
            view.step([Move.STAY] * view.seats)
        assert view.over or (view.bombs(), view.flames(), view.player(0).bombs) == ([], [], 0)


def test_generated_maps_of_every_side_join_all_spawns():
    draw = random.Random(0)
    for side in range(5, 256):
        width, height = draw.sample([side, draw.randint(5, 12)], 2)
        rules = replace(draw.choice([CLASSIC, MODERN]), pillar_percent=draw.choice([30, 100]))
        game = Bomberman.generate(rules, draw.randint(2, 4), width, height, side)
        rows = game.rows(hidden=True)
        assert Bomberman.from_map(rules, game.seats, rows).digest() == game.digest()
        reached, frontier = set(), [(1, 1)]
        while frontier:
            x, y = frontier.pop()
            if rows[y][x] != "#" and (x, y) not in reached:
                reached.add((x, y))
                frontier += (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)
        assert len(reached) == width * height - "".join(rows).count("#")
        for player in map(game.player, range(game.seats)):
            around = "".join(row[player.x - 1 : player.x + 2] for row in rows[player.y - 1 :][:3])
            assert not set(around) & set("RBXK")


def test_the_default_classic_map_has_the_originals_make_up():
    game = Bomberman.generate(CLASSIC, 4, 51, 23, 1)
    rows = game.rows(hidden=True)
    cells = Counter("".join(rows))
    assert [game.player(seat)[1:3] for seat in range(4)] == [(1, 1), (49, 21), (1, 21), (49, 1)]
    assert 51 * 23 - cells["#"] == 789
    assert all(rows[y][x] == "#" for x in range(0, 51, 2) for y in range(0, 23, 2))
    assert (cells["B"], cells["X"], cells["K"]) == (20, 20, 0)
    assert 394 - 12 <= cells["R"] + 40 <= 394
    assert rows != Bomberman.generate(CLASSIC, 4, 51, 23, 2).rows(hidden=True)
