import pytest
from bomberman_play import walled

from bomber.errors import InputError
from bomber.games.bomberman.maps import read_map

ROWS = walled("1.RBXK", "b#r#k#", "3....2")
TEXT = "\n".join(ROWS)


def read(tmp_path, text, players=2):
    path = tmp_path / "arena.map"
    path.write_bytes(text.encode())
    return read_map(path, players)


@pytest.mark.parametrize(
    "text", [TEXT, f"\ufeff{TEXT}\n", f"\n\n{TEXT}\n\n", TEXT.replace("\n", " \r\n\t")]
)
def test_a_map_reads_the_same_however_it_is_saved(tmp_path, text):
    assert read(tmp_path, text) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", ": the map is empty"),
        ("\n" + TEXT.replace("X", "x"), ":3: 'x' in column 6 is not a cell"),
        (TEXT.replace("....", "..."), ":4: this row has 7 cells, but the first has 8"),
        (TEXT.replace("3", "1"), ":4: a second spawn 1; the first is on line 2"),
        (TEXT.replace("2#", "2."), ":4: the edge of the map must be wall"),
        (TEXT.replace("###", "#.#", 1), ":1: the edge of the map must be wall"),
        (TEXT.replace("2", "."), ": the map has no spawn 2, and 2 players play"),
        ("\n".join(walled("1.2")), ": the map is 5x3; each side must be from 5 to 255"),
        ("\n".join(walled("1.2", *["..."] * 253)), ": the map is 5x256"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, text, message):
    with pytest.raises(InputError) as refusal:
        read(tmp_path, text)
    assert str(refusal.value).startswith(f"{tmp_path / 'arena.map'}{message}")
