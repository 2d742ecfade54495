import re

from bomber.games.registry import built_in_games
from bomber.web.assets import PAGE, page_of, read_assets


def test_the_shared_page_names_no_game_and_never_asks_which_it_has():
    names = "|".join(game.name for game in built_in_games())
    asks = re.compile(rf"{names}|about\.game\b|\bgame *[!=]==|\[game\]", re.IGNORECASE)
    assert [name for name, body in read_assets(None).items() if asks.search(body.decode())] == []


def test_a_game_replaces_no_shared_file_but_the_plugins():
    shared = {file.name for file in PAGE.iterdir()}
    for game in built_in_games():
        assert shared & {file.name for file in page_of(game).iterdir()} == {
            "plugin.js",
            "plugin.css",
        }
