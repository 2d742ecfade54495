"""What a user's game says of one game, and of an action that it would refuse."""

import re
from contextlib import closing

import pytest
from games.external.user_games import pile, says

from bomber import read_replay, run_match, run_series
from bomber.games.registry import find_game
from programs import GOOD, Game

FREE_TEXT = """
    legal_moves = GameState.legal_moves
    def why_illegal(self, seat, action):
        return "take at most\\n3" if int(action) > 3 else None
    def play(self, actions):
        self.taken[0] += sum(map(int, actions.values()))
    """
ENGINE = (
    "frame(); {}; send('settings'); send('turn 1 1', 1); frame(); {};"
    " send('result', 'SCORES 1'); {}"
)


def test_a_python_games_facts_reach_the_result_and_no_bot(tmp_path):
    game = pile(tmp_path, "def facts(self): return {'map': 'ravine', 'moves': self.turn}")
    spy = says("3").replace("do ", f'do echo "$line" >> {tmp_path / "seen"}; ')
    result = run_match(game, [spy, says("3")], move_ms=30_000, replay=tmp_path / "r")
    assert result.facts == read_replay(tmp_path / "r").result.facts == {"map": "ravine", "moves": 3}
    seen = (tmp_path / "seen").read_text()
    assert ("WINNER" in seen, "ravine" in seen) == (True, False)


def test_a_bot_cannot_void_its_loss_by_spoiling_the_facts(tmp_path, caplog):
    game = pile(tmp_path, "def facts(self): return {'share': 1 / (self.taken[1] - 2)}")
    summary = run_series(game, [lambda seen: 3, lambda seen: 1], games=1, out=tmp_path / "out")
    assert summary["wins"] == 1
    assert re.search(r"game 1 has no facts, because .*game.py:18: .*ZeroDivisionError", caplog.text)
    assert read_replay(next(tmp_path.rglob("*.jsonl"))).result.facts == {"facts_unread": 1}
    game = pile(tmp_path, "def facts(self): return {'lead': None}")
    assert run_match(game, ["random"] * 2).facts == {"facts_unread": 1}
    result = run_match(game, [says("7"), "random"], move_ms=30_000)
    assert (result.winner, result.facts) == (2, {})


def test_a_class_with_its_own_values_of_the_new_names_plays_as_before(tmp_path):
    game = pile(tmp_path, "facts = ['a']\noptions = ('b',)\nwhy_illegal = 1")
    assert run_match(game, ["random"] * 2).reason == "scores"


def test_an_engines_facts_may_come_at_any_time(tmp_path):
    frames = "send('facts', 'map two rooms', '', 'n 1')", *["send('facts', 'n 2')"] * 2
    game = Game(tmp_path, GOOD, engine=ENGINE.format(*frames))
    assert game.result["facts"] == {"map": "two rooms", "n": 5}


def test_an_engines_bad_facts_cost_only_the_facts(tmp_path):
    game = Game(tmp_path, GOOD, engine=ENGINE.format("pass", "send('facts', 'seat 1')", "pass"))
    assert (game.exit_code, game.result["facts"]) == (0, {"facts_unread": 1})
    assert "in its `facts` frame, 'seat' cannot name a fact" in game.log


@pytest.mark.parametrize(
    ("more", "action", "why"),
    [
        ("", "7", "'7' is not one of the legal moves: 1 2 3"),
        ("", None, "no move was given, and there is no passing"),
        (FREE_TEXT, "7", "take at most 3"),
        (FREE_TEXT, "x", "the game raised ValueError on its action 'x'"),
    ],
    ids=["unlisted", "none", "refused", "raised"],
)
def test_the_referee_says_why_an_action_would_put_a_seat_out(tmp_path, more, action, why):
    game = pile(tmp_path, more)
    with closing(find_game(game).referee(2, 0)) as referee:
        assert (referee.why_illegal(0, action), referee.why_illegal(0, " 2 ")) == (why, None)
        referee.play(["2"])
        assert referee.view(0).startswith(b"TAKEN [2, 0]")
    assert run_match(game, [says(action or "")] * 2, move_ms=30_000).players[0].fault == why
