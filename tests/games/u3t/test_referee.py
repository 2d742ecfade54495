import msgspec
import pytest

from bomber.games.u3t.bots import make_bot
from bomber.games.u3t.game import MAX_OPENING_PLIES, U3tGame
from bomber.games.u3t.referee import U3tReferee, position_from_view
from bomber.match.referee import IllegalActionError, Outcome

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def after(*moves):
    referee = U3tReferee(U3tGame(), 0)
    for move in moves:
        referee.play([move])
    return referee


def random_game(setup, seed, on_turn=lambda referee: None):
    referee, bot = U3tReferee(setup, seed), make_bot("random", seed)
    while referee.acting:
        on_turn(referee)
        referee.play([bot.choose(referee.position, 0, 0)])
    return referee


def test_a_view_is_the_documented_frame():
    referee = after("55", "51", "13", "37", " 72 ")
    assert (referee.acting, referee.turn) == ((1,), 5)
    assert referee.history == ["55", "51", "13", "37", "72"]
    assert referee.settings() == b"RULES standard\n"
    assert referee.view(1).decode().split("\n") == [
        "..X......",
        ".........",
        "......O..",
        "...O.....",
        "....X....",
        ".........",
        ".X.......",
        ".........",
        ".........",
        "YOU O",
        "LAST 72",
        "NEXT 2",
        "BOARDS .........",
        "LEGAL 21 22 23 24 25 26 27 28 29",
        "",
    ]


@pytest.mark.parametrize("rules", ["standard", "codingame"])
def test_every_view_holds_the_whole_position(rules):
    def check(referee):
        seen = position_from_view(referee.settings(), referee.view(referee.acting[0]))
        assert (seen.key, seen.text()) == (referee.position.key, referee.position.text())
        assert seen.codingame == (rules == "codingame")

    for seed in range(30):
        random_game(U3tGame(rules), seed, check)


@pytest.mark.parametrize("body", [b"", b"WINNER 1\n", b"\xff", b".........\n" * 9 + b"NEXT\n"])
def test_a_body_with_no_position_is_refused(body):
    with pytest.raises(ValueError, match=r"not a u3t turn|decode"):
        position_from_view(b"", body)


@pytest.mark.parametrize("action", ["11", "55", "", "5", "5 1", "50", "U", "x" * 100_000])
def test_an_illegal_action_loses_and_changes_nothing(action):
    referee = after("55")
    with pytest.raises(IllegalActionError) as error:
        referee.play([action])
    assert len(str(error.value)) < 200
    assert (referee.acting, referee.history) == ((), ["55"])
    assert referee.outcome() == Outcome((1, 2), "illegal_move")


def test_no_action_forfeits():
    referee = after()
    with pytest.raises(IllegalActionError, match="no passing"):
        referee.play([None])
    assert referee.outcome() == Outcome((2, 1), "forfeit")
    assert not referee.acting


def test_a_game_cut_off_is_drawn():
    assert after("55").outcome() == Outcome((1, 1), "max_turns", drawn=True)


@pytest.mark.parametrize(
    ("rules", "reasons"),
    [("standard", {"line", "no_line"}), ("codingame", {"line", "most_boards", "no_line"})],
)
def test_the_outcome_follows_from_the_boards(rules, reasons):
    seen = set()
    for seed in range(300):
        referee = random_game(U3tGame(rules), seed)
        boards = referee.position.boards()
        owners = {"".join(boards[board] for board in line) for line in LINES}
        lead = boards.count("X") - boards.count("O")
        if owners & {"XXX", "OOO"}:
            expected = (1 if "XXX" in owners else 2, "line")
        elif rules == "codingame" and lead:
            expected = (1 if lead > 0 else 2, "most_boards")
        else:
            expected = (None, "no_line")
        assert (referee.outcome().winner, referee.outcome().reason) == expected
        seen.add(expected[1])
    assert seen == reasons


@pytest.mark.parametrize("plies", [3, MAX_OPENING_PLIES])
def test_an_opening_comes_from_the_seed_and_leaves_a_game_to_play(plies):
    setup = U3tGame(opening_plies=plies)
    referees = [U3tReferee(setup, seed) for seed in range(1000)]
    for referee in referees:
        assert (len(referee.history), referee.turn, referee.acting) == (plies, 0, (plies % 2,))
        assert referee.position.legal_moves()
        assert after(*referee.history).record() == referee.record() < 2**32
    assert U3tReferee(setup, 7).history == referees[7].history
    assert len({referee.record() for referee in referees}) > 800


@pytest.mark.parametrize("plies", [-1, MAX_OPENING_PLIES + 1])
def test_an_opening_of_an_impossible_length_is_refused(plies):
    with pytest.raises(msgspec.ValidationError, match="from 0 to 40"):
        msgspec.convert({"opening_plies": plies}, U3tGame)
