import random

import pytest

from bomber.contest.executors.placement import Placement
from bomber.contest.plan import Fixture, GameRecord
from bomber.errors import HostError
from bomber.match.result import PlayerResult, Result


def played(placement, entrants, workers, crashes, rng):
    """The statuses that count. A bot has no moves if its rival crashed first."""
    tries = {}
    while tries is not None:
        worker = rng.choice(sorted(placement.choices(entrants, workers, tries)))
        first, second = (crashes(entrant, worker) for entrant in entrants)
        players = (
            PlayerResult(1, "", 1, "crashed" if first else "ok", 0, int(not first)),
            PlayerResult(
                2,
                "",
                1,
                "crashed" if second and not first else "ok",
                0,
                int(not first and not second),
            ),
        )
        game = GameRecord(Fixture(1, 1, 0, entrants), Result(None, 1, "", 0, players))
        tries = placement.review(game, worker, workers, tries)
    return [player.status for player in players]


@pytest.mark.parametrize("seed", range(30))
def test_only_a_programs_own_crashes_count_and_only_bad_workers_are_named(seed):
    rng, said = random.Random(seed), []
    placement = Placement(
        ["sound", "needy", "broken", "also broken"], said.append, lambda fixture: None
    )

    def crashes(entrant, worker):
        return entrant >= 2 or (entrant == 1 and worker != "good")

    for _ in range(40):
        entrants = tuple(rng.sample(range(4), 2))
        statuses = played(placement, entrants, ["bad", "good", "worse"], crashes, rng)
        assert all(
            status == "ok"
            for entrant, status in zip(entrants, statuses, strict=True)
            if entrant < 2
        )
    barred = sorted(line.partition(",")[0] for line in said if "gets no games" in line)
    assert barred == [f"worker {name} gets no games of needy" for name in ("bad", "worse")]


def test_a_crash_on_a_barred_worker_never_counts():
    rng, placement = (
        random.Random(1),
        Placement(["needy", "sound"], lambda line: None, lambda fixture: None),
    )

    def crashes(entrant, worker):
        return (entrant, worker) == (0, "bad")

    for _ in range(20):
        played(placement, (0, 1), ["bad", "good"], crashes, rng)
    with pytest.raises(HostError, match="no worker that is there can run"):
        played(placement, (0, 1), ["bad"], crashes, rng)


@pytest.mark.parametrize("seed", range(30))
def test_bots_that_crash_by_chance_seldom_get_a_second_try_and_stop_nothing(seed):
    rng, placement = (
        random.Random(seed),
        Placement(["a", "b"], lambda line: None, lambda fixture: None),
    )
    for worker in "vw":
        played(placement, (0, 1), [worker], lambda *_: False, rng)
    firsts = [
        played(placement, (0, 1), ["v", "w"], lambda *_: rng.random() < 0.3, rng)[0]
        for _ in range(400)
    ]
    assert 90 < firsts.count("crashed") < 150
