"""The options and openings of a user's game, and functions in its seats."""

import re
import shlex
import sys

import pytest
from games.external.user_games import header, pile

from bomber import run_match, run_series
from bomber.contest.store.report import read_board
from bomber.contest.tournament_file import read_tournament
from bomber.errors import InputError
from bomber.games.registry import find_game
from harness import bomber
from programs import GOOD, Game, program

OPTIONS = """
    options = {"size": 8, "share": 0.5, "fog": False, "Map": "plain"}
    def __init__(self, seats, random):
        self.taken, self.turn, self.seen = [0] * seats, 0, repr([*self.options.values()])
    def facts(self):
        return {"seen": self.seen}
    """
ENGINE = (
    "frame(); send('settings', 'SIZE ' + os.environ['BOMBER_OPTION_BOARD_SIZE']);"
    " send('turn 1 1', 'PICK', 'LEGAL 4 5'); print(*frame()[1]); send('turn 2 1', 'WINNER 1')"
)
ENTRANTS = 'entrants = [{bot = "random"}, {bot = "random", name = "b"}]'


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return pile(tmp_path_factory.mktemp("options"), OPTIONS)


def first_view(game, folder, **options):
    run_match(game, ["random"] * 2, replay=folder / "r", **options)
    return header(folder / "r")["start"]["views"][0].split("\n")[0]


def test_options_reach_the_game_and_its_replay_and_not_the_next_game(game, tmp_path):
    given = {"SIZE": " 10", "share": 1, "fog": "Yes", "map": "a=b"}
    result = run_match(game, ["random"] * 2, options=given, replay=tmp_path / "r")
    assert result.facts["seen"] == "[10, 1.0, True, 'a=b']"
    stored = dict(header(tmp_path / "r")["game"]["options"])
    assert stored == {"size": 10, "share": 1, "fog": True, "Map": "a=b"}
    assert run_match(game, ["random"] * 2).facts["seen"] == "[8, 0.5, False, 'plain']"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"sise": 1}, "no option 'sise'; its options are size, share, fog, Map"),
        ({"size": "ten"}, "size must be a whole number"),
        ({"size": 1.5}, "size must be a whole number"),
        ({"size": True}, "size must be a whole number"),
        ({"size": 2**63}, "size must be a whole number"),
        ({"share": "nan"}, "share must be a finite number"),
        ({"share": 10**400}, "share must be a finite number"),
        ({"fog": 1}, "fog must be true or false"),
        ({"map": 3}, "Map must be text"),
        ({"map": "x" * 1001}, "Map must be text of at most 1,000"),
    ],
)
def test_a_wrong_option_is_refused_by_name(game, given, words):
    with pytest.raises(ValueError, match=words):
        run_match(game, ["random"] * 2, options=given)


def test_a_wrong_default_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match=r"Pile.options: size must be a number, text"):
        find_game(pile(tmp_path, "options = {'size': None}"))


def test_a_run_keeps_its_options_and_resumes_only_with_them(game, tmp_path):
    run = {"games": 2, "workers": 1, "out": tmp_path}
    run_series(game, ["random"] * 2, options={"size": 9, "fog": False}, **run)
    assert read_board(tmp_path).plan.game.option == (("size", 9),)
    flags = "--games", 2, "--out", tmp_path, "--allow-changes"
    done = bomber("match", game, "random", "random", "--option", "size=10", *flags)
    assert (done.returncode, 'game.options was [["size",9]]' in done.stderr) == (2, True)


def test_a_tournament_has_a_table_of_options(game, tmp_path):
    def read(line):
        (tmp_path / "t.toml").write_text(
            f"game = '{game}'\n{ENTRANTS}\nseed = 1\n[options]\n{line}"
        )
        return read_tournament(tmp_path / "t.toml", {}, pytest.fail)[0].game.option

    assert read("size = 3") == (("size", 3),)
    with pytest.raises(InputError, match=r"t.toml:4: options: size must be a whole number"):
        read("size = [3]")


def test_a_league_changes_one_option_and_keeps_the_others(game, tmp_path):
    def option(*words):
        done = bomber("league", words[0], tmp_path / "league", *words[1:])
        assert done.returncode == 0, done.stderr
        return dict(read_board(tmp_path / "league").plan.game.option)

    assert option("init", game, "--no-sandbox", "--option", "size=9") == {"size": 9}
    assert option("set", "--game", game, "--option", "fog=true") == {"size": 9, "fog": True}


def test_an_engine_finds_its_options_in_variables_and_bots_do_not(tmp_path):
    bot = "for turn in turns(): send('action', os.environ.get('BOMBER_OPTION_BOARD_SIZE'))"
    engine = ENGINE.replace("print(", "print(os.environ['BOMBER_OPTION_BOARD_SIZE'], ")
    engine = engine.replace("'PICK', 'LEGAL 4 5'", "1")
    game = Game(tmp_path, bot, engine=engine, flags=("--option", "board-size=a b"))
    assert game.log.startswith("[engine] a b None\n")
    game = Game(tmp_path, GOOD, engine=engine, flags=("--option", "a.b=1"))
    assert (game.exit_code, "--option: 'a.b' cannot name an option" in game.log) == (2, True)


def test_an_engine_that_names_its_options_has_any_other_refused(tmp_path):
    code = ENGINE.replace("frame();", "frame(); send('options', 'Board-Size', 'fog');", 1)
    engine, bots = f"engine:{program(tmp_path / 'engine.py', code)}", [lambda turn: 4]
    assert run_match(engine, bots, options={"board_size": 3}).winner == 1
    with pytest.raises(ValueError, match="no option 'fgo'; its options are Board-Size, fog"):
        run_series(engine, bots, options={"board_size": 3, "fgo": 1})


def test_random_openings_follow_the_seed_and_leave_the_game_open(game, tmp_path):
    views = [first_view(game, tmp_path, opening_plies=4, seed=seed) for seed in (*range(12), 0)]
    assert views[0] == views[-1]
    assert len(set(views)) > 3
    assert all(4 <= sum(map(int, re.findall(r"\d", view))) < 9 for view in views)
    with pytest.raises(ValueError, match="opening_plies: the game is over after 9 random turns"):
        first_view(game, tmp_path, opening_plies=9)


def test_the_seed_picks_a_line_of_a_file_of_openings(game, tmp_path):
    path = tmp_path / "openings"
    path.write_bytes(b"\xef\xbb\xbf# two\r\n 1  2 3 # long\r\n\r\n2\r\n")
    views = [first_view(game, tmp_path, openings=path, seed=seed) for seed in (0, 1)]
    assert views == ["TAKEN [4, 2]", "TAKEN [2, 0]"]
    assert header(tmp_path / "r")["game"]["openings"] == ["2"]


@pytest.mark.parametrize(
    ("more", "text", "words"),
    [
        ("", "1\n\n1 4", "openings:3: move 2 of the opening: '4' is not one of the legal moves"),
        ("", "3 3 3", "openings:1: the game is over after this opening"),
        ("", "3 3 3 1", "openings:1: the game is over after this opening"),
        ("", "# none", "it has no opening"),
        ("legal_moves = GameState.legal_moves", "1", "does not list its moves"),
        ("simultaneous = True\ndef acting(self): return [0, 1]", "1 2 3", "ends within a turn"),
    ],
)
def test_a_bad_opening_is_refused_with_its_line(tmp_path, more, text, words):
    (tmp_path / "openings").write_text(text)
    with pytest.raises(ValueError, match=words):
        first_view(pile(tmp_path, more), tmp_path, openings=tmp_path / "openings")


def test_an_opening_that_chance_rules_out_gets_another_deal(tmp_path):
    more = "def legal_moves(self, seat): return [1] if self.turn else [self.random.randint(1, 3)]"
    (tmp_path / "openings").write_text("3")
    game, path = pile(tmp_path, more), tmp_path / "openings"
    views = {first_view(game, tmp_path, openings=path, seed=seed) for seed in range(10)}
    assert views == {"TAKEN [3, 0]"}


def test_a_function_plays_a_python_game_here_or_as_a_program(game):
    seen = []
    code = "import bomber; bomber.play_frames(lambda seen: seen.legal[seen.seat])"
    bots = lambda turn: seen.append(turn) or 3, f"frames:{shlex.join([sys.executable, '-c', code])}"
    result = run_match(game, bots, move_ms=30_000)
    assert [player.score for player in result.players] == [6, 4]
    last = seen[-1].seat, seen[-1].text, seen[-1].legal, seen[-1].settings
    assert last == (0, "TAKEN [3, 2]\n", ["1", "2", "3"], "PLAYERS 2\n")


def test_a_functions_illegal_move_is_judged_as_a_programs_is(game):
    assert run_match(game, [lambda seen: "STOP", "random"]).players[0].status == "illegal"


def test_a_function_plays_an_engines_game(tmp_path):
    seen, engine = [], f"engine:{program(tmp_path / 'engine.py', ENGINE)}"
    result = run_match(engine, [lambda turn: seen.append(turn) or 4], options={"board_size": True})
    assert [(turn.text, turn.legal, turn.settings) for turn in seen] == [
        ("PICK\n", ["4", "5"], "SIZE true\n")
    ]
    assert result.players[0].status == "ok"
