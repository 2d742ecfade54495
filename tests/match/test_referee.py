import pytest

from bomber.match.referee import Outcome


@pytest.mark.parametrize(
    ("outcome", "absent", "expected"),
    [
        (Outcome((1, 2), "line"), [False, True], Outcome((1, 2), "line")),
        (Outcome((1, 2), "line"), [True, False], Outcome((2, 1), "forfeit")),
        (Outcome((1, 2), "line"), [True, True], Outcome((1, 1), "forfeit", drawn=True)),
        (Outcome((3, 1, 4, 2), "x"), [False, True, True, False], Outcome((2, 3, 3, 1), "forfeit")),
    ],
)
def test_absent_seats_share_the_last_rank(outcome, absent, expected):
    assert outcome.demoted(absent, absent) == expected


def test_a_replay_may_name_any_number_of_absent_seats():
    half = 200_000
    absent = [True, False] * half
    outcome = Outcome((1,) * 2 * half, "draw", drawn=True).demoted(absent, absent)
    assert outcome.ranks == (half + 1, 1) * half
