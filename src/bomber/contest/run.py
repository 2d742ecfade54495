"""Drives a run: takes each game from the store or has it played, and scores it in order."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing
from itertools import chain
from pathlib import Path

import msgspec

from bomber.contest.evidence import ProgramWatch
from bomber.contest.executors.job import Executor, Job, Played
from bomber.contest.executors.local import fitting_workers, local_executor
from bomber.contest.plan import Fixture, GameRecord, Plan, Series
from bomber.contest.schedules.schedule import batches
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.database import REPLAYS, Store, game_file, writing
from bomber.contest.store.failures import clear_failures, set_failures_aside
from bomber.errors import BomberError, GameError, InputError
from bomber.system.cores import CAN_PIN
from bomber.system.disks import network_file_system
from bomber.system.installation import IS_UNIX, how_to_add
from bomber.system.signals import uninterrupted

FAILURES_IN_A_ROW = 10  # that end a match, whose games all have the same programs


class RunOptions(msgspec.Struct, frozen=True):
    """Where a plan is played and recorded. None of it changes the results."""

    workers: int | None = None  # games at once; None fills the cores, or the cluster's threads
    oversubscribe: bool = False  # whether `workers` holds even if bots must then share cores
    pin: bool | None = None  # whether each game keeps to cores of its own; None is where it can
    scheduler: str | None = None
    out: Path | None = None
    replay_suffix: str | None = ".jsonl"
    allow_changes: bool = False  # whether to go on when a program's files have changed
    reuse: bool = False  # whether programs are kept from game to game, where they can be

    @property
    def pins(self) -> bool:
        """On a cluster, each worker's own system decides whether it can."""
        can_pin = CAN_PIN or bool(self.scheduler)
        return can_pin and self.pin is not False and not (self.workers and self.oversubscribe)


def check_options(options: RunOptions) -> None:
    if options.pin and not CAN_PIN:
        raise InputError("--pin needs Linux or WSL, which can keep a game to its cores")


def run(
    board: Scoreboard,
    options: RunOptions,
    on_game: Callable[[GameRecord], None],
    say: Callable[[str], None],
) -> None:
    """Play the board's plan to its end. `on_game` hears of each game once it is on the board."""
    with ExitStack() as stack:
        store = stack.enter_context(writing(options.out, board.plan, say)) if options.out else None
        if store:
            clear_failures(store.directory)
        watch = ProgramWatch(board.plan, store, options.allow_changes, say)
        if store and (kind := network_file_system(store.directory)):
            say(
                f"warning: {options.out} is on a network disk ({kind}); until the run ends, opening"
                " it from another machine can damage it"
            )
        if store and (stored := store.count()):
            say(
                f"resuming: {options.out} already holds {stored:,} games,"
                " which are not played again"
            )
        with open_executor(board.plan, options, say) as executor:
            source = _Source(executor, store, watch, options, say)
            error = _score(board, source, on_game)
        if error:
            if store:
                set_failures_aside(store, error)
            raise GameError(error)
        if store and board.test_has_ended:
            # Workers may have played past the verdict. The results must not depend on how many.
            store.forget_after(board.played)
        board.finished = True


def open_executor(
    plan: Plan, options: RunOptions, say: Callable[[str], None]
) -> AbstractContextManager[Executor]:
    directory = options.out or Path()
    if not options.scheduler:
        if options.workers and options.oversubscribe:
            return local_executor(plan, directory, options.workers)
        workers = fitting_workers(plan, options.workers, say)
        return local_executor(plan, directory, workers, options.pins)
    if not IS_UNIX:
        raise InputError("--scheduler sends bots to a cluster as Unix files; on Windows, use WSL")
    try:
        from bomber.contest.executors.cluster import Cluster
    except ModuleNotFoundError:
        raise BomberError(f"--scheduler needs Dask; {how_to_add('cluster')}") from None
    return closing(Cluster(plan, directory, options.scheduler, options.workers, say))


def _score(
    board: Scoreboard, source: "_Source", on_game: Callable[[GameRecord], None]
) -> str | None:
    """Returns why the run must be given up, if it must."""
    failures = 0
    with uninterrupted(board.add) as add:  # the board is still summed up after Ctrl-C
        for game in chain.from_iterable(map(source.games, batches(board))):
            add(game)
            on_game(game)
            if board.test_has_ended:
                return None
            failures = failures + 1 if game.error else 0
            if failures == FAILURES_IN_A_ROW and isinstance(board.plan.format, Series):
                return f"stopped because {failures} games in a row failed"
    return None if board.scored else "every game failed"


class _Source:
    """Gives games in schedule order, whatever the order in which they end."""

    def __init__(
        self,
        executor: Executor,
        store: Store | None,
        watch: ProgramWatch,
        options: RunOptions,
        say: Callable[[str], None],
    ) -> None:
        self._executor, self._store, self._watch, self._say = executor, store, watch, say
        self._resumed = store if store and store.count() else None
        self._replay_suffix = options.replay_suffix if store else None
        self._reuse, self._pin = options.reuse, options.pins
        self._ended: dict[int, GameRecord] = {}
        self._next = 1
        self._playing = 0
        if store and options.replay_suffix:
            store.make_folder(REPLAYS)

    def games(self, fixtures: Iterator[Fixture]) -> Iterator[GameRecord]:
        for fixture in fixtures:
            if self._resumed and (game := self._resumed.find(fixture)):
                self._ended[fixture.number] = game
            else:
                suffix = self._replay_suffix
                replay = suffix and game_file(REPLAYS, fixture.number, suffix)
                self._executor.submit(Job(fixture, replay, self._reuse, self._pin))
                self._playing += 1
            yield from self._due()
            while self._playing and not self._executor.has_room():
                self._keep(self._executor.take())
                yield from self._due()
        while self._playing:
            self._keep(self._executor.take())
            yield from self._due()

    def _due(self) -> Iterator[GameRecord]:
        while game := self._ended.pop(self._next, None):
            self._next += 1
            yield game

    def _keep(self, played: Played) -> None:
        game, log, host_failure = played
        number = game.fixture.number
        self._watch.confirm(game.fixture.entrants)
        if host_failure:
            self._say(f"game {number} was played again, because {host_failure}")
        if self._store:
            if log or self._resumed:  # an earlier try at this game may have left one
                self._store.replace_log(number, log)
            self._store.add(game)
        else:
            for line in log:
                self._say(f"game {number}: {line}")
        self._playing -= 1
        self._ended[number] = game
