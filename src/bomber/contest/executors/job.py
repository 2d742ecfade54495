"""Plays one fixture. Every way of running games ends in this call."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import partial
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from msgspec.msgpack import Encoder

from bomber.contest.plan import Fixture, GameRecord, Plan, Values
from bomber.errors import GameError, HostError, OutageError
from bomber.match.blame import host_failures, why_unscored
from bomber.match.dialect import Dialect
from bomber.match.facts import Numbers
from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.run import Isolation, OwnSeats, run_match
from bomber.match.seat import Seat
from bomber.replay.writer import recording_to
from bomber.system.alarm import pause
from bomber.system.warm import REFEREE, Owner, WarmPrograms
from bomber.text import printable

_T = TypeVar("_T")

_PAUSES = 0.25, 0.75, 2.0, 5.0  # seconds, before each new try after a failure of the host
_BATCH_TURNS = 256

_encode = Encoder().encode


class NotPlayedError(HostError):
    """The host failed in every try at a game."""


class UnfitEntrantError(HostError):
    """One entrant cannot be played where the games are, though the others can."""

    def __init__(self, entrant: int, why: str) -> None:
        super().__init__(why)
        self.entrant = entrant


class Job(NamedTuple):
    fixture: Fixture
    replay: str | None  # where to record it, relative to the run's directory
    reuse: bool = False  # whether programs may be kept from game to game
    pin: bool = False  # whether its worker has cores that no other game uses
    dialect: Dialect | None = None  # as the run knows it
    values: Values = ()  # for the placeholders in each seat's command
    pause: float = 0.0  # seconds before it starts, for a service to come back
    spent: Sequence[Numbers] = ()  # by seat, in the tries that an outage broke off


class Played(NamedTuple):
    game: GameRecord
    log: list[str]  # what the game's programs wrote to stderr, and reports of their faults
    host_failure: str | None = None  # why an earlier try at it did not count
    alerts: Sequence[str] = ()  # how the game failed, though it is scored
    dialect: Dialect | None = None  # as it is known after this game
    outage: OutageError | None = None  # if that broke the game off, so that it must not be kept


class Executor(Protocol):
    """Plays jobs in any order, and gives each back exactly once."""

    def has_room(self) -> bool:
        """Whether one more job would keep it busier."""

    def submit(self, job: Job) -> None: ...

    def take(self) -> Played:
        """Wait for a submitted job to end."""


def play(
    plan: Plan, job: Job, directory: Path, warm: WarmPrograms, own_seats: OwnSeats = None
) -> Played:
    """HostError says why this machine could not play it, even after some pauses."""
    if job.pause:
        warm.close()  # Nobody would watch the kept programs.
        pause(job.pause)
    work = partial(_play_once, plan, job, directory, own_seats)
    if (dialect := plan.game.dialect) and job.dialect:
        dialect.learn(job.dialect)
    played = play_retrying(job, partial(_play_warm, work, warm) if job.reuse else work)
    if dialect:
        return played._replace(dialect=dialect.for_bots(plan.names(job.fixture)))
    return played


def play_retrying(job: Job, play_once: Callable[[], Played]) -> Played:
    """Call `play_once` again while the host fails, and note such a failure in the result."""
    try:
        played, failure = retried(play_once)
    except NotPlayedError:
        raise
    except HostError as error:
        raise NotPlayedError(f"game {job.fixture.number} was not played: {error}") from None
    return played._replace(host_failure=failure) if failure else played


def retried(work: Callable[[], _T]) -> tuple[_T, str | None]:
    """What `work` returns, and the last failure of the host that made it be tried again."""
    failure, pauses = None, iter(_PAUSES)
    while True:
        try:
            with host_failures():
                return work(), failure
        except HostError as error:
            if isinstance(error, NotPlayedError) or not (seconds := next(pauses, None)):
                raise
            failure = str(error)
        pause(seconds)


def _play_warm(play_once: Callable[[WarmPrograms], Played], warm: WarmPrograms) -> Played:
    """A program that fails when it is reused may only have failed to start anew."""
    warm.reused.clear()
    first = play_once(warm)
    faults = _faults(first.game)
    if first.outage or not (suspects := faults.keys() & warm.reused):
        return first
    warm.close()
    second = play_once(warm)
    if second.outage or not (unfit := suspects - _faults(second.game).keys()):
        return second
    warm.refused |= unfit
    warm.close()
    why = "; ".join(
        printable(f"{owner or 'the engine'} failed when reused, and is kept no more: ")
        + printable(faults[owner].partition("\n")[0])
        for owner in sorted(unfit, key=str)
    )
    log = [f"first try: {line}" for line in first.log] + second.log
    return second._replace(log=log, host_failure=why)


def _faults(game: GameRecord) -> dict[Owner, str]:
    if not game.result:
        return {REFEREE: game.error or ""}
    faults: dict[Owner, str] = {}
    for player in game.result.players:
        if player.status != "ok":
            faults[player.name] = player.fault or player.status
        if player.status == "illegal":  # on the word of a referee, which may be the one at fault
            faults[REFEREE] = f"it put {player.name} out"
    return faults


def _play_once(
    plan: Plan, job: Job, directory: Path, own_seats: OwnSeats, warm: WarmPrograms | None = None
) -> Played:
    fixture, log, digest = job.fixture, list[str](), _GameDigest(plan, job.fixture)
    spec, alerts = plan.spec(fixture.entrants, fixture.seed, job.values), list[str]()
    replay = job.replay and f"{directory}/{job.replay}"  # a Path would slow quick games
    try:
        result = run_match(
            spec,
            audiences=recording_to(replay),
            log=log.append,
            alert=alerts.append,
            listeners=(digest.add_turn,),
            warm=warm,
            isolation=Isolation(_private.of(plan, directory), job.pin),
            own_seats=own_seats,
            spent=job.spent,
        )
        if plan.cuts_fail and result.reason == "max_turns" and result.winner is None:
            raise GameError(
                f"the game was not over after {plan.max_turns:,} turns, a limit that nobody chose;"
                " set max_turns in the game, or give --max-turns"
            )
    except OutageError as outage:
        if replay:
            Path(replay).unlink(missing_ok=True)
        return Played(GameRecord(fixture, None, str(outage)), log, outage=outage)
    except GameError as failure:
        recorded = job.replay if replay and os.path.exists(replay) else None
        return Played(GameRecord(fixture, None, str(failure), recorded), log)
    error = why_unscored(result)
    game = GameRecord(fixture, result, error, job.replay, digest.finish(result))
    return Played(game, log, None, alerts)


class _PrivatePaths(threading.local):
    """Works `Plan.private_paths` out once for all of a plan's games."""

    _plan: Plan | None = None
    _paths: frozenset[Path] = frozenset()

    def of(self, plan: Plan, directory: Path) -> frozenset[Path]:
        if plan is not self._plan:
            self._plan, self._paths = plan, plan.private_paths(directory)
        return self._paths


_private = _PrivatePaths()


class _GameDigest:
    """How a game went: its first and last states, every action, and who came where."""

    def __init__(self, plan: Plan, fixture: Fixture) -> None:
        self._entrants = fixture.entrants
        self._begin()
        # A program's actions may be large. Those of built-in bots are short, and come quickly.
        has_programs = any(not plan.entrants[each].is_builtin for each in fixture.entrants)
        self._batch = 1 if has_programs else _BATCH_TURNS

    def _begin(self) -> None:
        self._hash = blake2b(digest_size=7)  # so that it fits an SQLite integer
        self._referee: Referee | None = None
        self._unhashed: list[object] = [self._entrants]

    def add_turn(
        self, turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        if self._referee and referee is not self._referee:
            self._begin()  # the game has started again
        self._unhashed.append(actions)
        if turn % self._batch == 0 or turn == 1:
            if self._referee is None:
                self._referee = referee
                self._unhashed.append(referee.record())
            self._hash.update(_encode(self._unhashed))
            self._unhashed.clear()

    def finish(self, result: Result) -> int:
        ranks = [(player.rank, player.score) for player in result.players]
        last = self._referee and self._referee.record()
        self._hash.update(_encode((self._unhashed, last, ranks)))
        return int.from_bytes(self._hash.digest())
