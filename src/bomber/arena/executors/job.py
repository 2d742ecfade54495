"""Plays one fixture. Every way of running games ends in this call."""

from pathlib import Path
from typing import NamedTuple, Protocol

from bomber.arena.plan import Fixture, GameRecord, Plan
from bomber.errors import BomberError, GameError
from bomber.match.blame import why_unscored
from bomber.runner.run import run_match


class Job(NamedTuple):
    fixture: Fixture
    replay: str | None  # where to record it, relative to the run's directory


class Played(NamedTuple):
    game: GameRecord
    log: list[str]  # what the game's programs wrote to stderr, and reports of their faults


class Executor(Protocol):
    """Plays jobs in any order, and gives each back exactly once."""

    def has_room(self) -> bool:
        """Whether one more job would keep it busier."""

    def submit(self, job: Job) -> None: ...

    def take(self) -> Played:
        """Wait for a submitted job to end."""


def play(plan: Plan, job: Job, directory: Path) -> Played:
    fixture, log = job.fixture, list[str]()
    spec = plan.spec(fixture.entrants, fixture.seed)
    replay = directory / job.replay if job.replay else None
    try:
        result = run_match(spec, replay=replay, log=log.append)
    except GameError as error:
        recorded = job.replay if replay and replay.exists() else None
        return Played(GameRecord(fixture, None, str(error), recorded), log)
    except OSError as error:
        raise BomberError(f"game {fixture.number}: {error}") from None
    return Played(GameRecord(fixture, result, why_unscored(result), job.replay), log)
