import pytest

from bomber.contest.plan import Gauntlet, Swiss
from bomber.contest.tournament_file import read_tournament
from bomber.errors import InputError

ENTRANTS = """
[[entrants]]
name = "a"
bot = "random"

[[entrants]]
name = "b"
bot = "random"
"""
CLEAN = 'game = "u3t"\nseed = 1\nformat = "round-robin"\n[clock]\nmove_ms = 50' + ENTRANTS


@pytest.fixture
def read(tmp_path):
    def read(text, warn=pytest.fail):
        (tmp_path / "t.toml").write_bytes(text.encode())
        return read_tournament(tmp_path / "t.toml", {"sandbox": False}, warn)[0]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n  "),
        CLEAN.replace("round-robin", " Round Robin").replace("u3t", "U3T"),
        CLEAN.replace("move_ms", "Move-MS").replace("entrants", "Entrants"),
    ],
)
def test_a_file_as_people_type_it_reads_like_a_clean_one(read, text):
    assert read(text) == read(CLEAN)
    assert read(text).clock.move_ms == 50


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gmes = 2", "2: gmes: unknown key; did you mean games?"),
        ("[clock]\nmovems = 2", "3: clock movems: unknown key; did you mean move_ms?"),
        ("[clock]\nmove_ms = -2", "3: clock move_ms: Expected `int` >= 0"),
        ("seats = 65", "2: seats: Expected `int` <= 64"),
        ('games = "2"', "2: games: Expected `int`, got `str`"),
        ("games = 3", "2: games: must be a multiple of 2"),
        ("games = 2\nGames = 2", "3: games: set twice"),
        ("games = ", "2: not valid TOML"),
        ("seats = 3", "3: entrants: a tournament with 3 seats needs 3 to 5,000 entrants"),
        ('format = "league"', "2: format: 'league' is not one of round-robin, gauntlet"),
        ("rounds = 1", '2: rounds: only for format = "swiss"'),
        ('format = "swiss"\nrounds = 2', "3: rounds: 2 entrants can play at most 1 rounds"),
        ('format = "gauntlet"\nchallengers = ["c"]', "3: challengers: no entrant is named 'c'"),
        ('format = "gauntlet"\nchallengers = ["a", "b"]', "3: challengers: too few other"),
        ('rules = "modern"', "2: rules: the rules of u3t are standard or codingame"),
        ('size = "9x9"', "2: size: not a setting of u3t games"),
        ('[[entrants]]\nname = "B"\nbot = "random"', "10: entrants #3 name: duplicate name 'b'"),
        ('[[entrants]]\nname = "c"', "2: entrants #1: Object missing required field `bot`"),
        ('[[entrants]]\nbot = "python3 x.py"', "3: entrants #1 bot: 'python3 x.py' is not a bot"),
        ('[[entrants]]\nbot = "nobody"', "3: entrants #1 bot: "),
        ('[folders]\npath = "gone"\nbot = "frames:sh"', "3: folders path: no directory 'gone'"),
        ('seats = 3\n[[entrants]]\nbot = "random"', "1: game: "),
        ('games = 100000000\n[[entrants]]\nbot = "random"', "1: format: this schedule has 300,"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError) as caught:
        read(f'game = "u3t"\n{text}{ENTRANTS}')
    assert f"t.toml:{message}" in str(caught.value)


def test_each_visible_folder_is_an_entrant_unless_it_is_listed(read, tmp_path):
    for name in "zoe", "ann lee", "java", ".git", "__MACOSX":
        (tmp_path / "class" / name).mkdir(parents=True)
    (tmp_path / "class" / "notes.txt").touch()
    plan = read("""game = "u3t"
        format = "swiss"
        folders = { path = "class", bot = "frames:sh bot.sh" }
        entrants = [{ folder = "class/java", bot = "u3tp:sh run.sh" }]""")
    assert [(bot.name, bot.protocol, bot.cwd) for bot in plan.entrants] == [
        ("java", "u3tp", "class/java"),
        ("ann lee", "frames", "class/ann lee"),
        ("zoe", "frames", "class/zoe"),
    ]
    assert plan.format == Swiss(games=2, rounds=2)


def test_a_codingame_bot_gets_no_opening_unless_one_is_asked_for(read):
    bots = '\n[[entrants]]\nbot = "codingame:sh"' + ENTRANTS
    assert read(CLEAN).game.opening_plies == 4
    assert read('game = "u3t"' + bots).game.opening_plies == 0
    assert read('game = "u3t"\nopening_plies = 1' + bots).game.opening_plies == 1


def test_a_missing_program_is_a_warning_and_not_an_error(read):
    warnings = []
    text = 'game = "u3t"\nformat = "gauntlet"\n[[entrants]]\nbot = "frames:./gone"' + ENTRANTS
    assert read(text, warnings.append).format == Gauntlet(games=2, challengers=(0,))
    assert len(warnings) == 1
    assert "t.toml:4: entrants #1 bot: ./gone will forfeit" in warnings[0]


@pytest.mark.parametrize("key", ["rules", "map"])
def test_a_path_that_no_file_can_have_is_refused(read, key):
    with pytest.raises(InputError, match=rf"t.toml:2: {key}: .* cannot be the name of a file"):
        read(f'game = "bomberman"\n{key} = "a\\u0000"{ENTRANTS}')
