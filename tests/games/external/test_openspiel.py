"""OpenSpiel's games. The contract test runs on every one that can be played."""

import pytest
from contest.contests import summary_of

from bomber import run_match
from bomber.errors import InputError
from bomber.games.registry import find_game
from harness import bomber, json_lines

pyspiel = pytest.importorskip("pyspiel")


def test_a_seat_sees_its_own_card_and_the_deal_follows_the_seed(tmp_path):
    def deal(seed):
        result = run_match("openspiel:kuhn_poker", ["random"] * 2, seed=seed, replay=tmp_path / "r")
        assert sum(player.score for player in result.players) == 0
        return tuple(json_lines((tmp_path / "r").read_text())[0]["start"]["views"])

    deals = [deal(seed) for seed in range(40)]
    assert deals[:5] == [deal(seed) for seed in range(5)]
    cards = [(a, b) for a in "012" for b in "012" if a != b]
    assert set(deals) == {(f"{a}\nLEGAL 0 1\n", f"{b}\n") for a, b in cards}


def test_simultaneous_moves_are_scored_as_openspiel_scores_them():
    def throws(action):
        answer = f'printf "START action\\n{action}\\nSTOP action\\n"'
        return f"frames:sh -c 'while read word _; do [ $word = LEGAL ] && {answer}; done'"

    rock, paper = throws(0), throws(1)
    summary = summary_of(
        "match", "OpenSpiel: Matrix_RPS", paper, rock, "--games", 2, "--workers", 1
    )
    assert [row["mean_score"] for row in summary["standings"]] == [1, -1]
    assert summary["wins"] == 2


def test_parameters_reach_the_game_also_in_workers():
    options = "--games", 6, "--workers", 2, "--oversubscribe"
    assert (
        summary_of("match", "openspiel:kuhn_poker(players=3)", *["random"] * 3, *options)["games"]
        == 6
    )


def test_every_other_game_is_refused_by_name_and_reason():
    for kind in pyspiel.registered_games():
        name = kind.short_name
        needs_parameters = not kind.default_loadable and name != "coop_to_1p"
        if needs_parameters or name.startswith(("mfg_", "crossword")):
            reason = "mean-field|list its moves" + "|give it parameters" * needs_parameters
            with pytest.raises(InputError, match=rf"{name}\b.*({reason})"):
                find_game(f"openspiel:{name}")


def test_a_misspelt_name_gets_the_nearest():
    done = bomber("match", "openspiel:tictactoe", "random", "random")
    assert (done.returncode, "it has tic_tac_toe" in done.stderr) == (2, True)


def test_a_crash_in_openspiel_is_the_games_failure():
    done = bomber("match", "openspiel:connect_four(rows=0)", "random", "random", "--games", 2)
    assert (done.returncode, done.stderr.count("is scored for nobody")) == (1, 2)
    assert "it was killed by signal" in done.stderr


def test_a_game_for_one_is_scored_and_hides_the_dealers_card(tmp_path):
    result = run_match("openspiel:blackjack", ["random"], seed=1, replay=tmp_path / "r")
    assert (result.reason, result.players[0].score in (-1, 0, 1)) == ("scores", True)
    assert "Dealer: Cards: ?? " in json_lines((tmp_path / "r").read_text())[0]["start"]["views"][0]


def test_moves_are_shown_and_answered_by_name(tmp_path):
    (tmp_path / "openings").write_text("f3 e5 g4")
    seen, settings = [], {"options": {"move_names": True}, "openings": tmp_path / "openings"}
    bots = lambda turn: seen.extend(turn.legal) or "Qh4#", "random"  # black has the first seat
    assert run_match("openspiel:chess", bots, **settings).winner == 1
    assert {"Nf6", "a5"} < set(seen)


def test_an_option_sets_a_parameter(tmp_path):
    options = {"board_size": 2, "komi": 1}
    run_match("openspiel:go(board_size=5)", ["random"] * 2, options=options, replay=tmp_path / "r")
    view = json_lines((tmp_path / "r").read_text())[0]["start"]["views"][0]
    assert ("komi=1," in view, view.splitlines()[-1]) == (True, "LEGAL 0 1 2 3 4")


def test_search_plays_only_where_nothing_is_hidden():
    assert run_match("openspiel:connect_four", ["search", "random"], nodes=200).winner == 1
    for name in "kuhn_poker", "blackjack", "stones_and_gems", "matrix_rps":
        assert "search" not in find_game(f"openspiel:{name}").bots
