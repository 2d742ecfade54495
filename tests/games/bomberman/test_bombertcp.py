import json

import msgspec
import pytest
from bomberman_play import play, random_game, random_turns, stage

from bomber._core import BOMBERMAN_CELL_NAMES, Bomberman
from bomber.games.bomberman.rules import CLASSIC, MODERN, Rules
from bomber.games.bomberman.tcp.wire import parse_move, update_encoder
from harness import reference_file

ORIGINAL_KEYS = [
    *["Turn", "TurnDuration", "Name", "X", "Y", "LastX", "LastY", "Bombs", "MaxBomb", "MaxRadius"],
    *["Alive", "Board", "GameObject", "Message"],
]


@pytest.mark.parametrize("move", ["up", "down", "left", "right", "bomb"])
@pytest.mark.parametrize("form", ["{}", "{}\n", "{}\r\n", " \t{} \r"])
def test_a_move_may_have_spaces_and_any_line_ending(move, form):
    assert parse_move(form.format(move).encode()) == move


@pytest.mark.parametrize("line", [b"", b"\n", b"U", b"UP", b"up up", b"\xff\x00"])
def test_any_other_line_is_no_move(line):
    assert parse_move(line) is None


def test_a_classic_update_has_the_originals_keys_and_names():
    game = stage(CLASSIC, "1Bbr", "2...", "....", bombs=[(4, 3, 1), (2, 3, 9)], radius=1)
    play(game, "-")
    update = update_encoder(game, 200).encode(1, "draw")
    assert update.startswith(
        b'{"Turn":1,"TurnDuration":200000000,"Name":"p2","X":1,"Y":2,"LastX":1,"LastY":2,'
        b'"Bombs":0,"MaxBomb":3,"MaxRadius":1,"Alive":true,"Board":[[{"Name":"Wall"},'
    )
    fields = json.loads(update)
    assert fields["Message"] == "draw"
    assert [[cell["Name"] for cell in column[1:-1]] for column in fields["Board"][1:-1]] == [
        ["p1", "p2", "Ground"],
        ["Rock", "Ground", "Bomb"],
        ["PowerUp(Bomb)", "Ground", "Ground"],
        ["PowerUp(Radius)", "Ground", "Flame"],
    ]
    plain = update_encoder(stage(CLASSIC, "1.2"), 200).encode(0, "playing")
    assert list(json.loads(plain)) == ORIGINAL_KEYS
    assert plain.endswith(b'"Message":"playing"}\n\n')


def test_the_originals_first_update_comes_out_byte_for_byte_but_for_last_position():
    original = reference_file("bombertcp-dump-head.txt").read_bytes().split(b"\n\n")[0]
    symbols = {name: symbol for symbol, name in BOMBERMAN_CELL_NAMES.items()}
    columns = json.loads(original)["Board"]
    rows = ["".join(symbols[cell["Name"]] for cell in row) for row in zip(*columns, strict=True)]
    players = list(map(Bomberman.generate(CLASSIC, 4, 51, 23, 0).player, range(4)))
    players[2] = players[2]._replace(alive=False)  # p3 took no part
    ours = update_encoder(Bomberman.from_facts(CLASSIC, 0, rows, players), 33).encode(1, "")
    assert ours == original.replace(b'-1,"LastY":-1', b'49,"LastY":21') + b"\n\n"


def test_other_rules_add_keys_after_the_originals():
    game = stage(MODERN, "1....2", kick=True)
    play(game, "RBLR")
    update = json.loads(update_encoder(game, 200).encode(1, "playing"))
    assert list(update) == [*ORIGINAL_KEYS, "Kick", "Living", "Fuses", "Rules"]
    assert (update["Kick"], update["Living"]) == (True, ["p1", "p2"])
    assert update["Fuses"] == [
        {"X": 3, "Y": 1, "Turns": 6, "Radius": 3, "Owner": "p1", "Sliding": "right"}
    ]
    assert msgspec.convert(update["Rules"], Rules) == game.rules


def test_an_update_shows_just_the_seats_view_however_seldom_it_is_asked_for():
    for seed in range(150):
        game, draw = random_game(seed)
        encoder = update_encoder(game, 200)
        for _ in random_turns(game, draw):
            for seat in draw.choices(range(game.seats), k=draw.choice([0, 0, 1, 3])):
                update, view = json.loads(encoder.encode(seat, "playing")), game.view(seat)
                assert update["Board"] == [
                    [{"Name": BOMBERMAN_CELL_NAMES[cell]} for cell in column]
                    for column in zip(*view.rows(), strict=True)
                ], seed
                if game.rules != CLASSIC:
                    assert sorted(tuple(fuse.values())[:5] for fuse in update["Fuses"]) == [
                        (*bomb[:4], "" if bomb.owner is None else f"p{bomb.owner + 1}")
                        for bomb in view.bombs()
                        if bomb.turns <= game.rules.fuse
                    ], seed


def test_the_largest_board_of_the_longest_names_encodes():
    game = stage(CLASSIC, "12" + "r" * 251, *["r" * 253] * 252)
    board = json.loads(update_encoder(game, 200).encode(0, "playing"))["Board"]
    assert sum(column.count({"Name": "PowerUp(Radius)"}) for column in board) == 253 * 253 - 2
