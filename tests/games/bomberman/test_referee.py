import pytest
from bomberman_play import walled
from msgspec.structs import replace

from bomber.errors import InputError
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.referee import BombermanReferee
from bomber.games.bomberman.rules import MODERN
from bomber.match.referee import Outcome


def referee(row, players, **changes):
    rows = walled(row, *["#" * len(row)] * 2)
    return BombermanReferee(
        BombermanGame(replace(MODERN, fuse=1, **changes), rows=rows), players, 0
    )


@pytest.mark.parametrize(
    ("action", "x"), [("right", 3), ("R", 3), ("L\n", 1), ("r", 2), ("NOACTION", 2), (None, 2)]
)
def test_an_action_is_a_word_or_a_letter_and_all_else_is_no_move(action, x):
    judge = referee(".1..2", 2)
    judge.play([action, None])
    assert (judge.turn, judge.game.player(0).x) == (1, x)


def test_only_the_living_act_and_the_last_of_them_wins():
    judge = referee("1#2#3", 3)
    judge.play(["bomb", None, None])
    judge.play([None] * 3)
    assert judge.acting == (1, 2)
    assert judge.outcome() == Outcome((3, 1, 1), "max_turns", drawn=True)
    assert b"PLAYER 1 0 " in judge.view(0)
    judge.play([None, "B"])
    judge.play([None] * 2)
    assert (judge.acting, judge.outcome()) == ((), Outcome((3, 1, 2), "last_alive"))


def test_the_last_players_dying_together_is_a_draw():
    judge = referee("1.2", 2)
    judge.play(["B", None])
    judge.play([None] * 2)
    assert judge.outcome() == Outcome((1, 1), "all_dead", drawn=True)


def test_the_record_tells_states_apart():
    records = set()
    for action in "L", "R", "B", None:
        judge = referee(".1..2", 2)
        judge.play([action, None])
        records.add(judge.record())
    assert len(records) == 4
    assert all(0 <= record < 1 << 32 for record in records)


@pytest.mark.parametrize(
    ("setup", "players", "message"),
    [
        (BombermanGame(replace(MODERN, teams=True)), 3, "teams need 4 players, not 3"),
        (BombermanGame(), 5, "players must be from 2 to 4, not 5"),
        (BombermanGame(width=4), 2, "width must be from 5 to 255, not 4"),
        (BombermanGame(rows=walled("1.2", "...", "...")), 3, "spawn '3'"),
    ],
)
def test_an_impossible_setup_is_refused(setup, players, message):
    with pytest.raises(InputError, match=message):
        BombermanReferee(setup, players, 0)
