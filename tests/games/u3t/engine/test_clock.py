import random

import pytest

from bomber.games.u3t.engine.clock import make_clock
from bomber.games.u3t.u3tp import parse_command


def clock_for(constraint):
    return make_clock(parse_command(f"setconstraint -time {constraint}").time)


@pytest.mark.parametrize(("time", "limit"), [("100ms", 95), ("6ms", 3), ("0ms", 0.05)])
def test_a_move_is_searched_for_its_time_less_the_overhead(time, limit):
    assert clock_for(f"move {time}").limits(81, 5) == (limit, limit)


def test_the_delay_is_free_and_the_increment_follows_the_move():
    clock = clock_for("total 1s+10ms-30ms")
    clock.charge(20)
    assert clock.remaining == 1010
    clock.charge(130)
    assert clock.remaining == 920


@pytest.mark.parametrize(
    ("stages", "remaining"),
    [("2/1s,500ms+7ms", [900, 1300, 1207, 1114]), ("2/1s", [900, 1800, 1700, 2600])],
)
def test_a_stage_adds_its_time_to_what_is_left_and_the_last_repeats(stages, remaining):
    clock = clock_for(f"custom {stages}")
    for expected in remaining:
        clock.charge(100)
        assert clock.remaining == expected


@pytest.mark.parametrize(
    "constraint",
    [
        "total 1s",
        "total 1s+10ms",
        "total 20ms+1s",
        "total 0ms-50ms",
        "custom 1/20ms",
        "custom 9/1s",
    ],
)
def test_the_flag_stands_even_if_every_search_runs_to_its_hard_limit(constraint):
    clock = clock_for(constraint)
    delay = parse_command(f"setconstraint -time {constraint}").time.stages[0].delay_ms
    for empty_cells in range(81, 0, -2):
        soft, hard = clock.limits(empty_cells, 5)
        assert 0 < soft <= hard
        assert hard + 1 < clock.remaining + delay
        clock.charge(hard + 1)


def test_most_of_the_time_is_used_before_the_endgame():
    clock = clock_for("total 60s")
    for empty_cells in range(81, 35, -2):
        soft, _ = clock.limits(empty_cells, 5)
        clock.charge(1.5 * soft)
    assert 3000 < clock.remaining < 20_000


def test_a_forced_move_saves_time_only_where_it_can_be_kept():
    total, move = clock_for("total 60s"), clock_for("move 1s")
    assert total.limits(81, 5, is_forced=True)[1] < total.limits(81, 5)[0] / 10
    assert move.limits(81, 5, is_forced=True) == move.limits(81, 5)


def test_a_limit_is_never_the_zero_that_means_none():
    rng = random.Random(1)
    for _ in range(1000):
        clock = clock_for(f"total {rng.randrange(3)}ms+{rng.randrange(3)}ms")
        clock.charge(rng.randrange(5))
        assert min(clock.limits(rng.randrange(1, 82), rng.choice([0, 5, 10_000]))) > 0
