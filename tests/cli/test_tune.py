import csv
import math
import random
import shlex
from xml.etree import ElementTree

import pytest
from contest.contests import decided, plan_of, summary_of

from bomber.contest.parameters import check_placeholders, parse_parameters
from bomber.contest.plan import Parameter, Tuning
from bomber.contest.schedules.fixtures import batches
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.spsa import shown
from bomber.errors import InputError
from bomber.games.choice import parse_bot
from harness import ENV, bomber, unix_only

GAME = """\
from bomber import GameState

class Nearest(GameState):
    options = {"size": 1}
    simultaneous = True
    def __init__(self, seats, random):
        self.target, self.misses = random.gauss(70, 3), None
    def acting(self):
        return [] if self.misses else [0, 1]
    def view(self, seat):
        return "GUESS"
    def play(self, actions):
        guesses = [actions[seat].split() or [0, 0] for seat in (0, 1)]
        self.misses = [abs(float(x) - self.target) + 0 * int(n) for x, n in guesses]
    def scores(self):
        return [-miss for miss in self.misses]
"""
BOT = """\
#!/bin/sh
while read line; do
    [ "$line" = "STOP turn" ] && printf 'START action\\n%s %s\\nSTOP action\\n' "$1" "$2"
done
"""
PARAMETERS = "--param", "x=0:100:20", "--param", "n=1:4", "--whole", "n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    (tmp_path / "bot.sh").write_text(BOT)
    return tmp_path


@unix_only
def test_a_resumed_run_ends_as_a_whole_one_does_with_a_command_that_confirms_it(folder):
    def tuned(games, *more):
        words = "tune", "game.py", "frames:sh bot.sh {x} {n}", *PARAMETERS, "--no-freeze"
        return summary_of(*words, "--games", games, *more, cwd=folder)

    whole = tuned(60, "--workers", 2)
    tuned(21, "--out", "out")
    resumed = tuned(60, "--out", "out")
    x, n = resumed["parameters"].values()
    assert resumed["parameters"] == whole["parameters"]
    assert (50 < x < 90, type(n), resumed["bot"]) == (True, int, f"frames:sh bot.sh {x} {n}")

    rows = list(csv.DictReader((folder / "out/parameters.csv").open(encoding="utf-8-sig")))
    assert [(row["games"], float(row["tuned"])) for row in (rows[0], rows[-2])] == [
        ("0", 20),
        ("60", x),
    ]
    picture = ElementTree.parse(folder / "out/parameters.svg")
    assert f"x = {x}" in [each.text for each in picture.findall(".//{*}text")]

    _, *words = shlex.split(resumed["command"])
    assert words[3:] == [
        "frames:sh bot.sh 20 2",
        "--sprt",
        "0,5",
        "--seed",
        "1",
        "--no-freeze",
        "--workers",
        "1",
    ]
    assert summary_of(*words, "--games", 4, cwd=folder)["wins"] == 4


@unix_only
def test_a_path_is_tuned_and_each_parameter_is_plotted(folder):
    env = {**ENV, "HOME": str(folder)}
    words = "tune", "game.py", "bot.sh {x} {n}", *PARAMETERS, "--games", 8, "--workers", 1
    words += "--option", "size=2"
    done = bomber(*words, cwd=folder, env=env)
    assert (done.returncode, done.stdout.count("▂") > 0) == (0, True), done.stderr
    last = done.stdout.splitlines()[-1]
    assert last.startswith("bomber match game.py")
    assert "'bot.sh 20 2' --sprt 0,5" in last
    assert " --option size=2 " in last


@unix_only
def test_the_command_has_the_seats_that_the_game_needs(folder):
    for_three = GAME.replace("0, 1", "0, 1, 2").replace("simul", "seats = 3\n    simul")
    (folder / "game.py").write_text(for_three)
    words = "tune", "game.py", "frames:sh bot.sh {x} {n}", *PARAMETERS, "--games", 2
    assert " --seats 3 " in summary_of(*words, cwd=folder)["command"]


@unix_only
def test_it_gives_up_on_a_bot_that_is_always_put_out(folder):
    (folder / "game.py").write_text(
        GAME.replace("simultaneous = True", "seats = 1").replace(", 1", ",")
    )
    done = bomber("tune", "game.py", "frames:false {x}", "--param", "x=1:8", cwd=folder)
    assert (done.returncode, done.stdout, "each of 100 games" in done.stderr) == (1, "", True)


@unix_only
def test_a_bot_that_cannot_read_a_fraction_gets_no_result(folder):
    (folder / "bot.sh").write_text(BOT.replace("while", "exec 2>&-; : $(($1)); while"))
    words = "tune", "game.py", "frames:sh bot.sh {x} 1", "--param", "x=1:8", "--workers", 1
    done = bomber(*words, cwd=folder)
    assert (done.returncode, done.stdout, "--whole NAME" in done.stderr) == (1, "", True)


@pytest.mark.parametrize("seats", [2, 4])
def test_it_recovers_what_detuning_lost(seats):
    dice, best = random.Random(1), {"a": 0.002, "b": -300, "c": 7}
    parameters = parse_parameters(["a=0:0.01:0.009", "b=-1000:1000:700", "c=0:10:2"], ["c"])
    board = Scoreboard(plan_of(Tuning(2000, parameters=parameters), 2, seats))

    def strength(values):
        gaps = ((float(values[p.name]) - best[p.name]) / (p.high - p.low) for p in parameters)
        return -2 * sum(gap * gap for gap in gaps)

    for batch in batches(board):
        for fixture, seated in [(each, board.spsa.values(each)) for each in batch]:
            assert all(p.low <= float(v[p.name]) <= p.high for p in parameters for v in seated)
            assert all(values["c"].isdigit() for values in seated)
            luck = [strength(values) - math.log(dice.expovariate(1)) for values in seated]
            board.add(decided(fixture, luck))
    first, *_, last = board.spsa.history
    assert strength(last.tuned) > strength(first.tuned) / 10


@pytest.mark.parametrize(
    ("texts", "whole", "why"),
    [
        (["x"], [], "write NAME=LOW:HIGH"),
        (["x=1:2:1:1"], [], "write NAME=LOW:HIGH"),
        (["x=2:1"], [], "LOW must be below HIGH"),
        (["x=0:inf"], [], "LOW must be below HIGH"),
        (["x=0:1:nan"], [], "START must lie"),
        (["<x>=0:1"], [], "a name has"),
        (["port=0:1"], [], "choose another name"),
        (["x=0:1", "x=0:2"], [], "x is given twice"),
        (["x=0:1.5"], ["x"], "must be integers"),
        (["x=0:1"], ["x, y"], "no --param is named 'y'"),
        (["y=0:1"], [], "BOT holds {x}, but"),
        ([" x = 0 : 1", "y=0:1"], [], "BOT must hold {y}"),
    ],
)
def test_mistakes_are_named(texts, whole, why):
    with pytest.raises(InputError) as caught:
        check_placeholders(
            parse_bot("tcp:bot {host} ${HOME} -x={x}"), parse_parameters(texts, whole)
        )
    assert why in str(caught.value)


@pytest.mark.parametrize(
    ("high", "value", "text"),
    [
        (1e-6, 1.23456e-7, "0.0000001235"),
        (1e9, 123456789.1, "123456789"),
        (1, -1e-9, "0"),
        (100, 50, "50"),
    ],
)
def test_a_bot_gets_plain_numbers(high, value, text):
    assert shown(Parameter("x", 0, high, 0), value) == text
