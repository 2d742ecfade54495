"""How Windows' commands are read and written. These run on any system."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bomber.system.windows.commands import join_words, shell_line, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"C:\bots\new\bot.exe -t 5", [r"C:\bots\new\bot.exe", "-t", "5"]),
        (r'"C:\Program Files\a.exe" "D:\my dir\"', [r"C:\Program Files\a.exe", "D:\\my dir\\"]),
        (r"'C:\Program Files\a.exe' x", [r"C:\Program Files\a.exe", "x"]),
        (r"C:\Users\O'Hara\a.exe D:\O'Neil", [r"C:\Users\O'Hara\a.exe", r"D:\O'Neil"]),
        (r"'C:\Users\Al O'Hara\a.exe' x", [r"C:\Users\Al O'Hara\a.exe", "x"]),
        (
            r"""\\host\share\a.bat --b="c d" --e='f g' """,
            [r"\\host\share\a.bat", "--b=c d", "--e=f g"],
        ),
        ("C#\\bot\xa0'' \"\"  # it's a comment\r", ["C#\\bot", "", ""]),
        ('a "say ""hi"""', ["a", 'say "hi"']),
    ],
)
def test_a_backslash_is_no_escape_and_both_quotes_group(text, words):
    assert split_words(text) == words


@pytest.mark.parametrize("text", [r'"C:\Program Files\a.exe', "a 'b c", "a --b='c"])
def test_an_open_quote_is_refused(text):
    with pytest.raises(ValueError, match="no closing quotation"):
        split_words(text)


@settings(derandomize=True, max_examples=500)
@given(st.lists(st.text("a \\'\"#=\n", max_size=6), max_size=4))
def test_joined_words_are_read_back(words):
    assert split_words(join_words(words)) == words


def test_a_printed_command_never_starts_with_a_quote():
    line = shell_line([r"C:\My Apps\a.exe", "check", r"tcp:'C:\a b' {host}", "x"])
    assert line == r"""cmd /c call "C:\My Apps\a.exe" check "tcp:'C:\a b' {host}" x"""
    assert shell_line(["./bot", "a b\\"]) == r'.\bot "a b\\"'
