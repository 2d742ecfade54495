"""Games recorded from the original server."""

from bomber._core import Bomberman
from bomber.games.bomberman.moves import MOVE_OF_ACTION
from bomber.games.bomberman.rules import CLASSIC
from harness import json_lines, reference_file

FIELDS = {
    "X": "x",
    "Y": "y",
    "Bombs": "bombs",
    "MaxBomb": "max_bombs",
    "MaxRadius": "radius",
    "Alive": "alive",
}


def test_every_recorded_game_reproduces():
    scenarios = json_lines(reference_file("bomberman-scenarios.jsonl").read_text())
    assert scenarios
    for scenario in scenarios:
        names = sorted(scenario["frames"][0]["players"])
        game = Bomberman.from_map(CLASSIC, len(names), scenario["map"])
        for turn, frame in enumerate(scenario["frames"]):
            if turn:
                sent = scenario["moves"][turn - 1]
                game.step([MOVE_OF_ACTION.get(sent.get(name), 0) for name in names])
            place = scenario["name"], turn
            assert list(game.rows()) == frame["rows"], place
            for seat, name in enumerate(names):
                ours = {key: getattr(game.player(seat), field) for key, field in FIELDS.items()}
                assert ours == {key: frame["players"][name][key] for key in FIELDS}, place
            living = sum(player["Alive"] for player in frame["players"].values())
            assert game.over == (living < 2), place
