import pytest

from bomber.games.u3t.bots import NAMES, make_bot
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.referee import U3tReferee


def play(names, seed, rules="standard", move_ms=0, nodes=3000):
    referee = U3tReferee(U3tGame(rules), seed)
    bots = [make_bot(name, seed + seat) for seat, name in enumerate(names)]
    while referee.acting:
        referee.play([bots[referee.acting[0]].choose(referee.position, move_ms, nodes)])
    return referee


@pytest.mark.parametrize("rules", ["standard", "codingame"])
def test_search_beats_random_from_either_seat(rules):
    for seed in range(5):
        assert play(("search", "random"), seed, rules).outcome().winner == 1
        assert play(("random", "search"), seed, rules).outcome().winner == 2


def test_a_seed_and_a_node_count_give_the_same_game():
    assert play(NAMES, 1).history == play(NAMES, 1).history != play(NAMES, 2).history


def test_search_finishes_a_game_on_the_least_time():
    assert play(("search", "search"), 0, move_ms=1, nodes=0).outcome().reason in ("line", "no_line")


def test_an_unknown_name_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match="random, search"):
        make_bot("simple", 0)
