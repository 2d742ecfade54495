import functools
import itertools
import math
import random

import pytest
from contest.contests import decided, plan_of
from msgspec.structs import replace

from bomber.contest.plan import Fixture, Series, Sprt
from bomber.contest.schedules.fixtures import batches
from bomber.contest.stats import elo as figures_of
from bomber.contest.stats.elo import ELO_PER_LOGIT
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.sprt import ratio_by_wins, verdict
from bomber.contest.stats.summary import doubts, summarize
from bomber.games.u3t.game import U3tGame
from harness import json_lines, reference_file

MODELS = ["normalized", "logistic"]


def by_score(counts):
    return {step / (len(counts) - 1): count for step, count in enumerate(counts)}


def estimate(counts):
    return figures_of.estimate(by_score(counts))


def log_likelihood_ratio(test, counts):
    return ratio_by_wins(test, by_score(counts), len(counts) // 2)


def test_figures_match_those_of_fastchess_and_fishtest():
    for case in json_lines(reference_file("match-stats.jsonl").read_text()):
        counts = case.get("pentanomial") or [case["losses"], case["draws"], case["wins"]]
        figures = dict(zip(("elo", "error95", "los"), estimate(counts), strict=True))
        figures["llr"] = log_likelihood_ratio(Sprt(*case["sprt"], case["model"]), counts)
        for key in figures.keys() & case.keys():
            digits = len(str(case[key]).partition(".")[2])
            assert round(figures[key], digits) == case[key], (key, case)


def test_three_wins_in_four_is_191_elo():
    elo, error95, los = estimate([25, 0, 75])
    assert elo == pytest.approx(400 * math.log10(3))
    assert error95 == pytest.approx((281.52 - 119.21) / 2, abs=0.01)  # scores of 75% +- 8.487%
    assert los > 0.9999


@pytest.mark.parametrize(
    ("counts", "elo"),
    [([0] * 5, None), ([0, 0, 0, 0, 9], None), ([9, 0, 0, 0, 0], None), ([0, 0, 9, 0, 0], 0)],
)
def test_figures_that_the_games_cannot_give_are_none(counts, elo):
    assert estimate(counts) == (elo, None, None)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("elos", [(0, 5), (-1000, 1000)])
def test_lopsided_counts_give_finite_figures(model, elos):
    for counts in itertools.product((0, 1, 10**7), repeat=5):
        figures = [log_likelihood_ratio(Sprt(*elos, model), counts), *estimate(counts)]
        assert all(figure is None or math.isfinite(figure) for figure in figures), counts


def pair_chances(model, elo):
    """A distribution of pair scores with the given Elo, found by tilting an even one."""

    def tilted(slope):
        return [base * math.exp(slope * step) for step, base in enumerate([1, 4, 6, 4, 1])]

    def elo_of(weights):
        mean, variance = figures_of.moments(by_score(weights))
        if model == "logistic":
            return ELO_PER_LOGIT * math.log(mean / (1 - mean))
        return 2 * ELO_PER_LOGIT * (mean - 0.5) / math.sqrt(2 * variance)

    return min((tilted(step / 1000) for step in range(1000)), key=lambda w: abs(elo_of(w) - elo))


@pytest.mark.parametrize(("model", "elo1"), [("normalized", 110), ("logistic", 65)])
def test_simulated_matches_err_as_often_as_promised(model, elo1):
    test, dice, runs = Sprt(0, elo1, model), random.Random(1), 300
    judge = functools.cache(lambda counts: verdict(test, log_likelihood_ratio(test, counts)))
    for truth, wrong in (test.elo0, "H1"), (test.elo1, "H0"):
        chances, errors = pair_chances(model, truth), 0
        for _ in range(runs):
            counts = [0] * 5
            while not (found := judge(tuple(counts))):
                counts[dice.choices(range(5), chances)[0]] += 1
            errors += found == wrong
        # 5%, give or take two and a half standard deviations of 300 runs.
        assert 0.018 < errors / runs < 0.082


def test_a_game_whose_twin_failed_forms_no_pair():
    board = Scoreboard(plan_of(Series(8), 2))
    for number, strengths in (1, (1, 0)), (4, (0, 1)), (5, (1, 0)), (6, (0, 0)), (7, (0, 1)):
        board.add(decided(Fixture(number, 1, 0, (0, 1) if number % 2 else (1, 0)), strengths))
    assert board.pair_stats.pentanomial == [0, 0, 0, 1, 0]


def match_from_three_openings(test, games, varies_from=math.inf):
    """The first bot wins both games of two openings, and one game of the third."""
    plan = plan_of(Series(games, sprt=test), 2)
    plan = replace(plan, game=U3tGame(openings=("55", "51", "52")))
    board = Scoreboard(plan)
    for fixture in itertools.chain.from_iterable(batches(board)):
        opening = fixture.seed % 3
        game = decided(fixture, [-each for each in fixture.entrants] if opening else [1, 0])
        digest = fixture.number if fixture.number >= varies_from else opening
        board.add(replace(game, digest=digest))
        if board.test_has_ended:
            break
    return summarize(board), " ".join(doubts(board))


def test_openings_that_come_again_and_go_as_before_are_no_evidence():
    once, _ = match_from_three_openings(Sprt(0, 100), 6)
    summary, said = match_from_three_openings(Sprt(0, 100), 1000)
    assert (summary.verdict, summary.games, summary.llr) == (None, 106, once.llr)
    assert (summary.error95, sum(summary.pentanomial)) == (once.error95, 53)
    assert "the 3 openings ran out, and 50 sets" in said


def test_openings_that_come_again_all_count_once_one_goes_another_way():
    late, said = match_from_three_openings(None, 60, varies_from=41)
    early, _ = match_from_three_openings(None, 60, varies_from=1)
    assert (late.elo, late.error95) == pytest.approx((early.elo, early.error95))
    assert "ran out" not in said
    assert match_from_three_openings(Sprt(0, 100), 1000, varies_from=9)[0].verdict == "H1"
