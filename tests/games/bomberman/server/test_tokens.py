import pytest

from bomber.errors import InputError
from bomber.games.bomberman.server.tokens import read_tokens


def read(tmp_path, text):
    path = tmp_path / "tokens"
    path.write_bytes(text.encode())
    return read_tokens(path)


@pytest.mark.parametrize(
    "text", ["ann a#1\nJosé B", "\ufeff# class\r\n\r\n ann\ta#1 \r\nJosé\xa0B\r\n"]
)
def test_a_token_file_reads_the_same_however_it_is_saved(tmp_path, text):
    assert read(tmp_path, text) == {"ann": "a#1", "José": "B"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# ann a\n", ": lists nobody"),
        ("ann a\nann lee b", ":2: write a name and a token"),
        ("ann a\n\nann b", ":3: 'ann' is listed twice"),
        ("ann " + "a" * 201, ":1: longer than 200 characters"),
    ],
    ids=["empty", "spaces", "twice", "long"],
)
def test_a_fault_is_named_with_its_place(tmp_path, text, message):
    with pytest.raises(InputError) as refusal:
        read(tmp_path, text)
    assert str(refusal.value).startswith(f"{tmp_path / 'tokens'}{message}")
