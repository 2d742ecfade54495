import pytest

from bomber._core import U3t
from bomber.games.u3t.codingame import encode_turn, parse_move


def test_the_first_turn_has_no_last_move_and_every_cell():
    last, count, *cells = encode_turn(U3t(), None).decode().splitlines()
    assert (last, count) == ("-1 -1", "81")
    assert sorted(cells) == [f"{row} {column}" for row in range(9) for column in range(9)]
    assert [parse_move(cell) for cell in cells] == [b + c for b in "123456789" for c in "123456789"]


def test_a_turn_names_cells_by_row_and_column():
    position = U3t()
    position.play(2 * 9 + 3)
    assert encode_turn(position, "34") == b"1 6\n9\n3 0\n3 1\n3 2\n4 0\n4 1\n4 2\n5 0\n5 1\n5 2\n"


@pytest.mark.parametrize("line", ["1 7", " 1  7 \r\n", "1\t7", "1 7 D12 good luck"])
def test_whatever_follows_a_move_is_a_comment(line):
    assert parse_move(line) == "35"


@pytest.mark.parametrize("line", ["", "4", "44", "9 0", "-1 -1", "a b", "4 4x"])
def test_anything_else_is_no_move(line):
    with pytest.raises(ValueError, match="row column"):
        parse_move(line)
