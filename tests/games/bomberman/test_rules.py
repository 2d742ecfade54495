import msgspec
import pytest
from msgspec.structs import replace

from bomber.errors import InputError
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.rules import CLASSIC, MODERN, load_rules


def load(tmp_path, text):
    path = tmp_path / "rules.toml"
    path.write_bytes(text.encode())
    return load_rules(str(path))


def test_presets_are_named_in_any_case():
    assert (load_rules("classic"), load_rules("Modern")) == (CLASSIC, MODERN)


def test_a_file_starts_from_classic_unless_it_names_a_preset(tmp_path):
    assert load(tmp_path, "fuse = 4") == replace(CLASSIC, fuse=4)
    text = '\ufeff# contest\r\n\r\n Teams = true \r\npreset = "Modern"\r\n'
    assert load(tmp_path, text) == replace(MODERN, teams=True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fuze = 3", "fuze: unknown key; did you mean fuse?"),
        ("[rules]", "rules: unknown key; the keys are delayed_moves, "),
        ("fuse = 0", "fuse: Expected `int` >= 1"),
        ("fuse = 1000", "fuse: Expected `int` <= 255"),
        ('teams = "yes"', "teams: Expected `bool`, got `str`"),
        ('preset = "retro"', "preset: 'retro' is not classic or modern"),
        ("bomb_limit = 2", "bombs is 3, above the bomb_limit of 2"),
        ("kick_powerup_percent = 95", "add up to 105, above 100"),
        ("Radius = 5", "radius: set twice"),
        ("fuse 3", "not valid TOML"),
        ("fuse =", "not valid TOML"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(tmp_path, line, message):
    with pytest.raises(InputError) as refusal:
        load(tmp_path, f"# fuse, teams\nradius = 4\n{line}")
    assert str(refusal.value).startswith(f"{tmp_path / 'rules.toml'}:3: ")
    assert message in str(refusal.value)


@pytest.mark.parametrize("value", ["[" * 100_000, "9" * 100_000], ids=["deep", "long"])
def test_an_enormous_value_is_refused(tmp_path, value):
    with pytest.raises(InputError, match="not valid TOML"):
        load(tmp_path, f"fuse = {value}")


@pytest.mark.parametrize("part", ["a.", "'a' . ", '"\\"".'])
@pytest.mark.parametrize("line", ["{}a = 1", "[{}a]", "fuse = {{ {}a = 1 }}"])
def test_a_deeply_dotted_key_is_refused_before_it_is_parsed(tmp_path, line, part):
    with pytest.raises(InputError, match=":2: a name has more than 32 dots"):
        load(tmp_path, "radius = 4\n" + line.format(part * 1000))


def test_a_file_that_sets_nothing_is_not_taken_for_classic(tmp_path):
    with pytest.raises(InputError, match="the file sets nothing"):
        load(tmp_path, "# fuse = 4\n")


def test_a_mistyped_preset_is_told_the_choices():
    with pytest.raises(InputError, match=r"^modren: .*classic, modern or a TOML file"):
        load_rules("modren")


def test_a_stored_setup_keeps_every_rule():
    setup = BombermanGame(replace(MODERN, view_radius=3), rows=("###",))
    assert msgspec.json.decode(msgspec.json.encode(setup), type=BombermanGame) == setup
