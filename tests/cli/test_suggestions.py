import pytest
from click.shell_completion import ShellComplete

from bomber.cli.main import bomber


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("match ", "bomberman u3t"),
        ("match u3t random ", "random search"),
        ("match bomberman s", "simple search"),
        ("match u3t --rules ", "standard codingame"),
        ("match bomberman idle --seed 1 --rules c", "classic"),
        ("match bomberman --rules s", "file"),
        ("play u3t --rules c", "codingame"),
        ("check u", "u3t"),
        ("engine bomberman --rules m", "modern"),
        ("match u3t --replays ", "plain gzip none"),
        ("match u3t --out ", "dir"),
        ("play u3t s", "search"),
        ("play u3t --replay ", "file"),
        ("serve-tcp --rules ", "classic modern"),
        ("serve-tcp --replay ", "file"),
        ("tournament ", "file"),
        ("view ", "file"),
    ],
)
def test_tab_offers_the_words_or_the_files_that_fit(line, offered):
    *words, typed = line.split(" ")
    items = ShellComplete(bomber, {}, "bomber", "_BOMBER_COMPLETE").get_completions(words, typed)
    assert " ".join(item.value if item.type == "plain" else item.type for item in items) == offered
