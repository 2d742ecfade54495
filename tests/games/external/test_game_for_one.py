"""A user's game with `seats = 1`."""

import pytest
from games.external.user_games import pile, says

from bomber import read_replay, run_match
from bomber.cli.terminal.output import describe
from bomber.games.registry import find_game
from harness import bomber


@pytest.mark.parametrize(
    ("more", "action", "turns", "reason", "score"),
    [
        ("", "2", 5, "scores", 10),
        ("max_turns = 3", "2", 3, "scores", 6),
        ("", "7", 1, "forfeit", None),
        ("score_range = (-5, 11)", "7", 1, "forfeit", -5),
    ],
)
def test_it_is_scored_and_replayed(tmp_path, more, action, turns, reason, score):
    game = pile(tmp_path, f"seats = 1\n{more}")
    result = run_match(game, [says(action)], move_ms=30_000, replay=tmp_path / "r")
    assert (result.turns, result.reason, result.players[0].score) == (turns, reason, score)
    assert read_replay(tmp_path / "r").result == result
    assert f") ends after {turns} turns ({reason})" in describe(result)
    assert find_game(game).ranked_by == "score"


def test_a_bot_is_checked_alone(tmp_path):
    game = pile(tmp_path, "seats = 1")
    done = bomber("check", game, says("1"), "--move-ms", 30_000)
    assert (done.returncode, done.stdout[:14]) == (0, "The bot passes")
