"""The one run loop: it takes fixtures from a schedule, has them played, and records the games."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path

from bomber.contest.executors.job import Executor, Job
from bomber.contest.executors.local import fitting_workers, local_executor
from bomber.contest.executors.postponing import Postponing
from bomber.contest.options import RunOptions
from bomber.contest.plan import Fixture, Plan
from bomber.contest.record import OnGame, Recorder
from bomber.contest.schedules.fixed import FixedSchedule
from bomber.contest.schedules.schedule import Schedule
from bomber.contest.site.practice import PRACTICE
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import Summary, summarize
from bomber.contest.store.database import REPLAYS, game_file
from bomber.contest.store.export import export
from bomber.contest.store.opening import writing
from bomber.contest.store.report import begun_in
from bomber.contest.store.resuming import as_begun
from bomber.errors import BomberError, InputError
from bomber.match.dialect import Dialect
from bomber.match.run import OwnSeats
from bomber.system.installation import IS_UNIX, how_to_add


def new_board(plan: Plan, options: RunOptions, say: Callable[[str], None]) -> Scoreboard:
    begun = begun_in(options.out) if options.out else None
    return Scoreboard(as_begun(plan, begun.plan, say) if begun and begun.games else plan)


def run_plan(
    board: Scoreboard,
    options: RunOptions,
    on_game: OnGame,
    say: Callable[[str], None],
    own_seats: OwnSeats = None,
    schedule: Callable[[Recorder], Schedule] | None = None,
) -> Summary:
    """Play the match or the tournament of a new board to its end."""
    out, allow_changes = options.out, options.allow_changes
    with writing(out, board.plan, say, allow_changes) if out else nullcontext() as store:
        recorder = Recorder(board, store, say, on_game, allow_changes)
        run_contest((schedule or FixedSchedule)(recorder), recorder, options, own_seats)
    summary = summarize(board)
    if out:
        export(summary, board.roster.public_labels, out)
    return summary


def run_contest(
    schedule: Schedule, recorder: Recorder, options: RunOptions, own_seats: OwnSeats = None
) -> None:
    if recorder.store and options.replay_suffix:
        recorder.store.make_folder(REPLAYS)
    dialect = Dialect()
    with recorder.interruptible(), closing(schedule.plans()) as plans:
        for plan in plans:
            with _open_executor(plan, options, recorder.say, own_seats) as executor:
                patient = Postponing(executor, options.outage_s, recorder.say)
                _play(schedule, patient, recorder, options, plan, dialect)


def _play(
    schedule: Schedule,
    executor: Executor,
    recorder: Recorder,
    options: RunOptions,
    plan: Plan,
    dialect: Dialect,
) -> None:
    in_play, suffix, pins = 0, options.replay_suffix, options.pins
    has_dialect = plan.game.dialect is not None
    # The first game is played alone, so that not every worker has to work the dialect out.
    is_alone = plan.game.dialect == dialect == Dialect()
    while True:
        has_room = not in_play or (not is_alone and executor.has_room())
        if has_room and (fixture := schedule.next_fixture()):
            known = dialect.for_bots(plan.names(fixture)) if has_dialect else None
            reuse = options.reuse and not fixture.is_practice
            values = spsa.values(fixture) if (spsa := recorder.board.spsa) else ()
            executor.submit(Job(fixture, _replay_of(fixture, suffix), reuse, pins, known, values))
            in_play += 1
        elif in_play and not schedule.is_decided:
            game, log, host_failure, alerts, found, _ = executor.take()
            in_play, is_alone = in_play - 1, False
            if found:
                said = dialect.for_bots(found.numbered).notes()
                dialect.learn(found)
                for note in found.notes() if recorder.store else ():
                    if note not in said:
                        recorder.say(note)
            if host_failure:
                recorder.say(f"{_named(game.fixture)} was played again, because {host_failure}")
            for alert in alerts if recorder.store else ():  # without one, the whole log is shown
                recorder.say(f"{_named(game.fixture)} {alert}")
            recorder.keep(game, log)
            schedule.learn(game)
        else:
            return


def _replay_of(fixture: Fixture, suffix: str | None) -> str | None:
    if fixture.is_practice:  # It is played only to be watched.
        return game_file(f"{PRACTICE}/{REPLAYS}", fixture.number, suffix or ".jsonl")
    return suffix and game_file(REPLAYS, fixture.number, suffix)


def _named(fixture: Fixture) -> str:
    return f"{'practice ' * fixture.is_practice}game {fixture.number}"


def _open_executor(
    plan: Plan, options: RunOptions, say: Callable[[str], None], own_seats: OwnSeats
) -> AbstractContextManager[Executor]:
    directory = options.out or Path()
    if not options.scheduler:
        if options.workers and options.oversubscribe:
            return local_executor(plan, directory, options.workers, own_seats=own_seats)
        workers = fitting_workers(plan, options.workers, say)
        return local_executor(plan, directory, workers, options.pins, own_seats)
    if not IS_UNIX:
        raise InputError("--scheduler sends bots to a cluster as Unix files; on Windows, use WSL")
    try:
        from bomber.contest.executors.cluster import Cluster
    except ModuleNotFoundError:
        raise BomberError(f"--scheduler needs Dask; {how_to_add('cluster')}") from None
    return closing(Cluster(plan, directory, options.scheduler, options.workers, say))
