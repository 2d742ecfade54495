import pytest

from bomber._core import Random, U3t
from harness import json_lines, reference_file


def after(moves, codingame=False):
    position = U3t(codingame)
    for board, cell in moves.split():
        position.play((int(board) - 1) * 9 + int(cell) - 1)
    return position


def random_game(seed, codingame=False):
    position, rng = U3t(codingame), Random(seed)
    yield position.copy()
    while position.result is None:
        position.play(position.random_move(rng))
        yield position.copy()


def marked(crosses, noughts, last):
    grid = ["."] * 81
    for mark, moves in (("X", crosses), ("O", noughts)):
        for move in moves.split():
            board, cell = int(move[0]) - 1, int(move[1]) - 1
            grid[(board // 3 * 3 + cell // 3) * 9 + board % 3 * 3 + cell % 3] = mark
    return "".join(grid) + last


def test_move_counts_from_the_start():
    assert [U3t().perft(depth) for depth in range(7)] == [1, 81, 720, 6336, 55080, 473256, 4020960]


def test_moves_counts_and_results_match_the_reference():
    for case in json_lines(reference_file("u3t-perft.jsonl").read_text()):
        position = after(case["moves"])
        assert [f"{move // 9 + 1}{move % 9 + 1}" for move in position.legal_moves()] == case[
            "legal"
        ]
        assert position.result == {None: None, "X": 1, "O": -1, "draw": 0}[case["result"]]
        counts = case["perft"][:8]  # the ninth from the start is in the billions
        assert [position.perft(n + 1) for n in range(len(counts))] == counts


def test_text_runs_row_by_row_across_the_grid():
    text = "..X.....................O.....O.........X..............X.........................2"
    assert after("55 51 13 37 72").text() == text


def test_every_position_of_a_game_is_read_back_from_its_text():
    for seed in range(20):
        for position in random_game(seed):
            twin = U3t.from_text(position.text())
            for name in ("key", "result", "forced", "to_move"):
                assert getattr(twin, name) == getattr(position, name)
            assert twin.legal_moves() == position.legal_moves()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("." * 81, "82 characters, not 81"),
        ("é" + "." * 80 + "-", "character 1 is 'é'"),
        ("." * 81 + "0", "the last character is '0'"),
        ("." * 81 + "5", "the first move is free"),
        (marked("11 12", "", "1"), "X has 2 marks and O has 0"),
        (marked("11 12 13", "14 15 16", "-"), "both sides have a line in board 1"),
        (marked("55", "", "-"), "cannot be free"),
        (marked("55", "", "4"), "sent to board 5"),
        (marked("11 12 13", "21 31", "1"), "board 1 is closed"),
        (marked("12 55", "21", "5"), "no order of legal moves"),
    ],
)
def test_position_that_cannot_arise_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        U3t.from_text(text)


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ("", 81, "from 0 to 80"),
        ("", -1, "from 0 to 80"),
        ("", 2**70, "from 0 to 80"),
        ("55", 0, "must be in board 5"),
        ("55", 40, "cell 5 of board 5 is taken"),
        ("12 21 13 31 11", 4, "board 1 is closed"),
    ],
)
def test_illegal_move_is_refused_with_the_reason_and_changes_nothing(moves, move, reason):
    position = after(moves)
    with pytest.raises(ValueError, match=reason):
        position.play(move)
    assert position.text() == after(moves).text()


def test_finished_game_has_no_moves():
    *_, end = random_game(1)
    assert end.legal_moves() == []
    with pytest.raises(ValueError, match="over"):
        end.random_move(Random(0))


def test_codingame_gives_a_game_with_no_line_to_whoever_won_more_boards():
    decided_by_count = 0
    for seed in range(200):
        *_, standard = random_game(seed)
        *_, counted = random_game(seed, codingame=True)
        lead = standard.boards().count("X") - standard.boards().count("O")
        assert counted.result == (standard.result or (lead > 0) - (lead < 0))
        decided_by_count += counted.result != standard.result
    assert decided_by_count > 10


def test_keys_tell_positions_and_scorings_apart():
    positions = [p for seed in range(50) for rules in (0, 1) for p in random_game(seed, rules)]
    assert len({p.key for p in positions}) == len({(p.text(), p.codingame) for p in positions})


def test_random_move_is_uniform_on_a_free_move():
    position, rng = after("12 21 13 31 11"), Random(3)
    picks = [position.random_move(rng) for _ in range(35000)]
    assert set(picks) == set(position.legal_moves())
    assert all(400 < picks.count(move) < 600 for move in set(picks))


def test_playouts_are_the_games_that_random_moves_give():
    rng, results = Random(7), []
    for _ in range(300):
        position = U3t()
        while position.result is None:
            position.play(position.random_move(rng))
        results.append(position.result)
    assert U3t().playouts(300, Random(7)) == tuple(map(results.count, (1, -1, 0)))
