import math
import random
from collections import defaultdict

import choix
import numpy as np
import pytest
from contest.contests import decided, plan_of

from bomber.contest.plan import Fixture, RoundRobin
from bomber.contest.stats import ratings
from bomber.contest.stats.elo import ELO_PER_LOGIT, Z95
from bomber.contest.stats.ratings import PRIOR_PRECISION, Record, fit_of, ratings_of
from bomber.contest.stats.scoreboard import Scoreboard


def bradley_terry(records):
    return ratings_of(fit_of(records, 2), range(len(records)))


def records_of(count, wins):
    records = [defaultdict(Record) for _ in range(count)]
    for winner, loser in wins:
        records[winner][loser].wins += 1
        records[loser][winner].losses += 1
    return records


def random_wins(strengths, games, dice):
    for _ in range(games):
        one, other = dice.sample(range(len(strengths)), 2)
        won = dice.random() < 1 / (1 + math.exp(strengths[other] - strengths[one]))
        yield (one, other) if won else (other, one)


@pytest.mark.parametrize("games", [15, 600])
def test_bradley_terry_agrees_with_choix(games):
    dice = random.Random(games)
    wins = list(random_wins([dice.gauss(0, 1) for _ in range(12)], games, dice))
    found = bradley_terry(records_of(12, wins))
    expected = choix.opt_pairwise(12, wins, alpha=PRIOR_PRECISION / 2, tol=1e-9)
    assert [rating.value for rating in found] == pytest.approx(expected * ELO_PER_LOGIT, abs=0.01)

    hessian = choix.opt.PairwiseFcts(wins, PRIOR_PRECISION / 2).hessian(expected)
    centre = np.eye(12) - 1 / 12
    errors = Z95 * ELO_PER_LOGIT * np.sqrt(np.diag(centre @ np.linalg.inv(hessian) @ centre))
    assert [rating.error95 for rating in found] == pytest.approx(errors, rel=1e-3)


@pytest.mark.parametrize("exact_up_to", [0, 300])
def test_intervals_hold_the_truth_about_95_times_in_100(monkeypatch, exact_up_to):
    monkeypatch.setattr(ratings, "EXACT_ERRORS_UP_TO", exact_up_to)
    dice = random.Random(2)
    truth = [(step - 99.5) / 70 for step in range(200)]
    found = bradley_terry(records_of(200, random_wins(truth, 10_000, dice)))
    held = sum(
        abs(rating.value - ELO_PER_LOGIT * strength) < rating.error95
        for rating, strength in zip(found, truth, strict=True)
    )
    assert 180 <= held <= 198


def test_a_chain_of_perfect_scores_gives_finite_ratings_in_order():
    found = bradley_terry(records_of(30, [(n, n + 1) for n in range(29)] * 500))
    values = [rating.value for rating in found]
    assert values == sorted(values, reverse=True)
    assert values[0] == pytest.approx(-values[-1])
    assert all(map(math.isfinite, [*values, *(rating.error95 for rating in found)]))


def test_two_draws_count_as_a_win_and_a_loss():
    drawn = bradley_terry([{1: Record(0, 2, 3)}, {0: Record(3, 2, 0)}])
    assert drawn == bradley_terry([{1: Record(1, 0, 4)}, {0: Record(4, 0, 1)}])


def test_games_of_many_seats_give_the_same_ratings_in_any_order():
    dice, plan = random.Random(3), plan_of(RoundRobin(4), 6, seats=4)
    fixtures = [Fixture(n, 1, 0, tuple(dice.sample(range(6), 4))) for n in range(1, 200)]
    games = [decided(f, [each + dice.gauss(0, 2) for each in f.entrants]) for f in fixtures]
    found = []
    for _ in range(2):
        dice.shuffle(games)
        board = Scoreboard(plan)
        for game in games:
            board.add(game)
        found.append([rating.value for rating in board.ratings()])
    assert found[0] == pytest.approx(found[1], abs=1e-6)
    assert found[0] == sorted(found[0])
